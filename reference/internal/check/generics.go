package check

import (
	"cmp"
	"maps"
	"slices"

	"lockstep/lang"
	"lockstep/reference/internal/problem"
	"lockstep/reference/internal/types"
)

// An instance is what a generic function makes of the types of some arguments.
type instance struct {
	result     types.Type
	unifyError *lang.Message // about the first argument that does not unify
	leak       *lang.Message // about the first variable that would carry a secret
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
	case instance.unifyError != nil:
		panic(s.problem(*instance.unifyError))
	case inArgument != nil:
		panic(inArgument)
	case instance.leak != nil:
		panic(s.problem(*instance.leak))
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
		switch bindings.Unify(s.function.params[i], arg) {
		case types.ErrBindsUnit:
			return instance{unifyError: new(lang.NoValue(s.place(i)))}
		case types.ErrMismatch:
			return instance{unifyError: new(s.unifyError(i))}
		}
	}
	for _, variable := range byName(bindings) {
		if t := bindings[variable]; s.in.carriesSecret(t) {
			return instance{leak: new(lang.SecretInTypeVariable(s.name, variable.Name(), t.String()))}
		}
	}
	return instance{result: bindings.Apply(s.function.result)}
}

// unifyError words argument n, which does not unify, given what those before it fixed.
func (s *site) unifyError(n int) lang.Message {
	bindings := types.Bindings{}
	for i, arg := range s.args[:n] {
		_ = bindings.Unify(s.function.params[i], arg) // it did before
	}
	param, arg := s.function.params[n], s.args[n]
	if wanted := bindings.Apply(param); types.OnlyCurrencyDiffers(wanted, arg) {
		return mismatch(s.place(n), wanted, arg)
	}
	var bound []lang.Binding
	for _, variable := range byName(bindings) {
		bound = append(bound, lang.Binding{Name: variable.Name(), Value: bindings[variable].String()})
	}
	return lang.DoesNotUnify(s.place(n), param.String(), arg.String(), bound)
}

// byName returns the variables that are bound, sorted.
func byName(bindings types.Bindings) []types.Type {
	return slices.SortedFunc(maps.Keys(bindings), func(a, b types.Type) int { return cmp.Compare(a.Name(), b.Name()) })
}
