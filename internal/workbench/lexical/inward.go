package lexical

import "slices"

// Inward returns programs that each skip one step of a computation, so that a value
// which went into that step comes out instead: a call is replaced by one of its
// arguments, an operation by an operand, or a pipeline by its earlier stages.
// It leaves alone a call that is a whole statement, which may be what prints.
func Inward(program []byte) (programs [][]byte) {
	if !IsSmall(program) {
		return nil
	}
	s := newSource(program)
	statements := s.callStatements()
	for _, at := range s.slotsFromTheEnd() {
		if slices.ContainsFunc(statements, func(c call) bool { return c.span == at.span }) {
			continue
		}
		for _, inner := range s.ingredients(at) {
			programs = append(programs, s.replace(at.span, s.text(inner)))
		}
	}
	for i := range s.lexemes {
		if s.is(i, "|") {
			end := i
			for !s.is(end, "\n", ";") && s.class(end) != closer {
				end = s.next(end)
			}
			programs = append(programs, s.replace(span{i, end}, ""))
		}
	}
	return programs
}

// slotsFromTheEnd returns the slots that end last first, and so the outer before the inner.
func (s source) slotsFromTheEnd() []slot {
	slots := s.slots()
	slices.SortStableFunc(slots, func(a, b slot) int { return b.to - a.to })
	return slots
}

// ingredients returns the arguments of a call, or the operands of an operation.
func (s source) ingredients(at slot) (found []span) {
	last := at.to - 1
	switch at.place.kind {
	case termKind:
		if s.is(last, ")") && s.partner[last] > at.from {
			return s.split(s.inside(s.partner[last]), ",", ";")
		}
	case itemKind:
		for i := at.from; i < at.to; {
			if !s.beginsTerm(i) {
				i = s.next(i)
				continue
			}
			term := span{i, s.termEnd(i, at.to)}
			if term != at.span {
				found = append(found, term)
			}
			i = term.to
		}
	}
	return found
}
