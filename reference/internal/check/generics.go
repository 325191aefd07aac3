package check

import (
	"cmp"
	"slices"

	"lockstep/lang"
	"lockstep/reference/internal/problem"
	"lockstep/reference/internal/types"
)

// An instance is what a generic function makes of the types of some arguments.
type instance struct {
	result types.Type
	misfit *lang.Message // about the first argument that does not unify
}

// generic checks a call of a generic function. An argument that does not unify
// is reported before any problem inside a later one.
func (s *site) generic() types.Type {
	s.needHandler(s.canFail)
	s.count(len(s.function.params))
	inArgument := problem.Catch(func() {
		for i := range s.call.Args {
			s.arg(i)
		}
	})
	instance := s.instance()
	switch {
	case instance.misfit != nil:
		panic(s.problem(*instance.misfit))
	case inArgument != nil:
		panic(inArgument)
	}
	return s.in.inferred(s.call, instance.result)
}

// instance unifies the arguments typed so far. It does so once for each
// sequence of types, since a short call may have a very long signature.
func (s *site) instance() instance {
	key := instanceKey{s.function, types.Func(s.args, types.Unit)}
	known, ok := s.in.instances[key]
	if !ok {
		known = s.unify()
		s.in.instances[key] = known
	}
	return known
}

type instanceKey struct {
	function *function
	args     types.Type // as the parameters of a function type
}

func (s *site) unify() instance {
	bindings := types.Bindings{}
	for i, arg := range s.args {
		switch param := s.function.params[i]; bindings.Unify(param, arg) {
		case types.ErrBindsUnit:
			return instance{misfit: new(lang.NoValue(s.place(i)))}
		case types.ErrMismatch:
			return instance{misfit: new(lang.DoesNotUnify(s.place(i), param.String(), arg.String(), s.boundBefore(i)))}
		}
	}
	return instance{result: bindings.Apply(s.function.result)}
}

// boundBefore returns the type variables that the first n arguments fixed, by name.
func (s *site) boundBefore(n int) (bound []lang.Binding) {
	bindings := types.Bindings{}
	for i, arg := range s.args[:n] {
		_ = bindings.Unify(s.function.params[i], arg) // it did before
	}
	for variable, t := range bindings {
		bound = append(bound, lang.Binding{Name: variable.Name(), Value: t.String()})
	}
	slices.SortFunc(bound, func(a, b lang.Binding) int { return cmp.Compare(a.Name, b.Name) })
	return bound
}
