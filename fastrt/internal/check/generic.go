package check

import (
	"cmp"
	"slices"

	"lockstep/fastrt/internal/types"
	"lockstep/lang"
)

// An instance is a generic function with the types of a call's arguments.
// Remembering each keeps a long signature from being walked at every call.
type instance struct {
	fn   *function
	args *types.Type // as the parameters of a function type
}

// An outcome is the type of an instance's result, or else why it has none.
type outcome struct {
	result  *types.Type
	problem *lang.Message
}

// instantiate checks the arguments of a call of the generic fn, and returns the
// type of its result.
func (s *scope) instantiate(c *call, fn *function) *types.Type {
	// A fault inside an argument waits until those before it have been unified.
	pending := attempt(func() {
		for i := range c.Kids {
			s.arg(c, i)
		}
	})
	args := make([]*types.Type, len(c.args), len(c.args)+1)
	for i, arg := range c.args {
		args[i] = arg.Type()
	}
	key := instance{fn, s.types.Func(append(args, types.Unit)...)}
	out, known := s.instances[key]
	if !known {
		out = s.unifyAll(c, fn, args)
		s.instances[key] = out
	}
	switch {
	case out.problem != nil:
		panic(faultAt(c.Line, *out.problem))
	case pending != nil:
		panic(pending)
	}
	return out.result
}

// unifyAll unifies args, which may be only the first few, with the parameters of fn.
func (s *scope) unifyAll(c *call, fn *function, args []*types.Type) outcome {
	u := unifier{bound: map[*types.Type]*types.Type{}}
	for i, arg := range args {
		earlier := len(u.order)
		switch param := fn.Type.Args[i]; {
		case u.unify(param, arg):
		case u.metUnit:
			return outcome{problem: new(lang.NoValue(c.place(i)))}
		default:
			u.forget(earlier)
			if wanted := s.types.Substitute(param, u.bound); types.OnlyCurrencyDiffers(wanted, arg) {
				return outcome{problem: new(lang.WrongCurrency(c.place(i), wanted.String(), arg.String()))}
			}
			return outcome{problem: new(lang.DoesNotUnify(c.place(i), param.String(), arg.String(), u.bindings()))}
		}
	}
	for _, v := range u.byName() {
		if t := u.bound[v]; t.Carries() && len(args) == len(fn.params) {
			return outcome{problem: new(lang.SecretInTypeVariable(fn.Name, v.Name, t.String()))}
		}
	}
	return outcome{result: s.types.Substitute(fn.Type.Last(), u.bound)}
}

// A unifier binds a callee's type variables. Those of the caller are met only
// in arguments, so the two sets stay apart even in a recursive call.
type unifier struct {
	bound   map[*types.Type]*types.Type
	order   []*types.Type // the variables, as they were bound
	metUnit bool          // whether a variable would have been bound to Unit
}

func (u *unifier) unify(param, arg *types.Type) bool {
	switch {
	case !param.Mentions(types.KindVar):
		return param == arg
	case param.Kind != types.KindVar:
		return param.Kind == arg.Kind && slices.EqualFunc(param.Args, arg.Args, u.unify)
	case u.bound[param] != nil:
		return u.bound[param] == arg
	}
	u.bound[param] = arg
	u.order = append(u.order, param)
	u.metUnit = arg == types.Unit
	return !u.metUnit
}

// forget undoes all but the first n bindings.
func (u *unifier) forget(n int) {
	for _, v := range u.order[n:] {
		delete(u.bound, v)
	}
	u.order = u.order[:n]
}

// byName returns the variables that are bound, sorted by name.
func (u *unifier) byName() []*types.Type {
	return slices.SortedFunc(slices.Values(u.order), func(a, b *types.Type) int { return cmp.Compare(a.Name, b.Name) })
}

func (u *unifier) bindings() (bindings []lang.Binding) {
	for _, v := range u.byName() {
		bindings = append(bindings, lang.Binding{Name: v.Name, Value: u.bound[v].String()})
	}
	return bindings
}
