package types

import "errors"

// Why a type does not fit a pattern.
var (
	ErrMismatch  = errors.New("the type does not fit the pattern")
	ErrBindsUnit = errors.New("a type variable would stand for Unit")
)

// Bindings gives a callee's type variables their types for one call.
type Bindings map[Type]Type

// Unify fits t to pattern from left to right. A variable of the pattern takes
// the first type that it meets, and must meet the same one afterwards. The
// variables in t are the caller's, and are as opaque as any other type.
func (b Bindings) Unify(pattern, t Type) error {
	// Looping on the right keeps a long run of parameters off the stack.
	for {
		p, n := pattern.node.Value(), t.node.Value()
		switch {
		case !p.generic:
			return same(pattern, t)
		case p.kind == VariableKind:
			return b.bind(pattern, t)
		case p.kind != n.kind || p.arity != n.arity:
			return ErrMismatch
		}
		if err := b.Unify(p.left, n.left); err != nil {
			return err
		}
		pattern, t = p.right, n.right
	}
}

func (b Bindings) bind(variable, t Type) error {
	if bound, ok := b[variable]; ok {
		return same(bound, t)
	}
	if t == Unit {
		return ErrBindsUnit
	}
	b[variable] = t
	return nil
}

func same(a, b Type) error {
	if a != b {
		return ErrMismatch
	}
	return nil
}

// Apply returns pattern with each bound variable replaced by its type.
func (b Bindings) Apply(pattern Type) Type {
	switch p := pattern.node.Value(); {
	case !p.generic:
		return pattern
	case p.kind == VariableKind:
		if bound, ok := b[pattern]; ok {
			return bound
		}
		return pattern
	case p.kind == SecretKind:
		return Secret(b.Apply(p.right))
	case p.kind == FuncKind:
		params := make([]Type, pattern.Arity())
		for i, param := range pattern.Params() {
			params[i] = b.Apply(param)
		}
		return Func(params, b.Apply(p.right))
	default:
		return pair(p.kind, b.Apply(p.left), b.Apply(p.right))
	}
}
