package check

import (
	"maps"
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
	if result := s.instances[key]; result != nil {
		return result
	}
	u := unifier{bound: make([]*types.Type, len(fn.variables))}
	for i, arg := range args {
		u.fresh = u.fresh[:0]
		switch param := fn.Type.Args[i]; {
		case u.unify(param, arg):
		case u.metUnit:
			panic(faultAt(c.Line, lang.NoValue(c.place(i))))
		default:
			panic(faultAt(c.Line, lang.DoesNotUnify(c.place(i), param.String(), arg.String(), u.earlier(fn))))
		}
	}
	if pending != nil {
		panic(pending)
	}
	s.instances[key] = s.types.Substitute(fn.Type.Last(), u.bound)
	return s.instances[key]
}

// A unifier binds a callee's type variables. Those of the caller are met only
// in arguments, so the two sets stay apart even in a recursive call.
type unifier struct {
	bound   []*types.Type // by index
	fresh   []int         // those that the current argument has bound
	metUnit bool          // whether a variable would have been bound to Unit
}

func (u *unifier) unify(param, arg *types.Type) bool {
	switch {
	case !param.Mentions(types.KindVar):
		return param == arg
	case param.Kind != types.KindVar:
		return param.Kind == arg.Kind && slices.EqualFunc(param.Args, arg.Args, u.unify)
	case u.bound[param.Index] != nil:
		return u.bound[param.Index] == arg
	}
	u.bound[param.Index], u.fresh = arg, append(u.fresh, param.Index)
	u.metUnit = arg == types.Unit
	return !u.metUnit
}

// earlier undoes the current argument's bindings, and returns the rest by name.
func (u *unifier) earlier(fn *function) []lang.Binding {
	for _, i := range u.fresh {
		u.bound[i] = nil
	}
	var bindings []lang.Binding
	for _, name := range slices.Sorted(maps.Keys(fn.variables)) {
		if t := u.bound[fn.variables[name].Index]; t != nil {
			bindings = append(bindings, lang.Binding{Name: name, Value: t.String()})
		}
	}
	return bindings
}
