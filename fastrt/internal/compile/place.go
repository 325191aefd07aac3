package compile

import (
	"fmt"
	"slices"

	"lockstep/fastrt/internal/ir"
)

// A place is a way from an object to a part of it, at any depth. The empty place
// is the object itself.
type place []*step

// A step leads to a field of a record, or to an item of a list or a map.
type step struct {
	field int // from 1, or 0 for an item
	// key spells the expression that gives an item's position or key, or is "".
	// Two that are spelt alike are equal while none of inputs is written.
	key    string
	inputs []reg
}

// anyItem is a step to an item of which nothing is known.
var anyItem = new(step)

func (s *step) surelyIs(other *step) bool {
	return s.field == other.field && s.key == other.key && (s.field != 0 || s.key != "")
}

// mayLeadTo reports whether q may be p, or be inside it.
func (p place) mayLeadTo(q place) bool {
	return len(p) <= len(q) && slices.EqualFunc(p, q[:len(p)], func(a, b *step) bool { return a.field == b.field })
}

// surelyLeadsTo reports whether q is p, or is inside it.
func (p place) surelyLeadsTo(q place) bool {
	return len(p) <= len(q) && slices.EqualFunc(p, q[:len(p)], (*step).surelyIs)
}

func (p place) then(s *step) place { return append(slices.Clip(p), s) }

// dependsOn reports whether writing r may change what a key of p stands for.
func (p place) dependsOn(r reg) bool {
	return slices.ContainsFunc(p, func(s *step) bool { return slices.Contains(s.inputs, r) })
}

// forgetting returns p without what it knows of the keys that depend on r.
func (p place) forgetting(r reg) place {
	p = slices.Clone(p)
	for i, s := range p {
		if slices.Contains(s.inputs, r) {
			p[i] = anyItem
		}
	}
	return p
}

// maxKeySpelling bounds the work of telling that two keys are the same.
const maxKeySpelling = 200

// itemAt returns the step to the item whose position or key is e.
func (f *function) itemAt(e ir.Expr) *step {
	s := new(step)
	if !f.spell(s, e) {
		return anyItem
	}
	return s
}

// spell adds e to the key of s. It reports whether e is short, and has a value
// that depends on its variables alone.
func (f *function) spell(s *step, e ir.Expr) bool {
	apply := func(name string, operands ...ir.Expr) bool {
		s.key += name + "("
		for _, x := range operands {
			if len(s.key) > maxKeySpelling || !f.spell(s, x) {
				return false
			}
		}
		s.key += ")"
		return true
	}
	input := func(r reg) bool {
		s.inputs = append(s.inputs, r)
		return apply(fmt.Sprint("r", r))
	}
	switch e := e.(type) {
	case *ir.Number:
		return apply(fmt.Sprint(e.Type().Name, e.Bits))
	case *ir.Text:
		return apply(fmt.Sprint("text", f.text(e.Value)))
	case *ir.Read:
		return input(f.homes[e.Var.Slot])
	case *ir.Select:
		if home, ok := f.fieldHome(e); ok {
			return input(home)
		}
		return apply(fmt.Sprint(".", e.Field), e.X)
	case *ir.Binary:
		return apply(e.Op, e.X, e.Y)
	case *ir.Builtin:
		return e.Builtin.Effect == "" && apply(e.Builtin.Name, e.Args...)
	}
	return false
}
