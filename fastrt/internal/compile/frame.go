package compile

import (
	"cmp"
	"slices"
	"sort"

	"lockstep/fastrt/internal/ir"
	"lockstep/fastrt/internal/optimisation"
)

// fewVariables is the most variables that are simply given a register each.
const fewVariables = 32

// allocate gives a home to each variable from slot first on, and a register to
// each flag. In a function with many variables, those that are never needed at
// the same time have the same home.
func (f *function) allocate(first int) {
	compact := len(f.ir.Vars) > fewVariables && !f.Off.Has(optimisation.CompactFrames)
	locals := len(f.ir.Type.Params()) + f.ir.Captures
	var movable []*ir.Var
	for slot := first; slot < len(f.ir.Vars); slot++ {
		switch v := f.ir.Vars[slot]; {
		case slot >= locals && f.unpacks(v):
			f.unpacked[slot] = true
			f.homes[slot] = f.variables(len(v.Type.Fields))
		case slot >= locals && compact && !v.Flagged && v != f.ir.Result:
			movable = append(movable, v)
		default:
			f.homes[slot] = f.variables(1)
		}
	}
	if len(movable) > 0 {
		f.overlay(movable)
	}
	for slot, v := range f.ir.Vars {
		f.flags[slot] = -1
		if v.Flagged {
			f.flags[slot] = f.variables(1)
		}
	}
}

// overlay gives homes to vars by linear scan: each takes one that is free where
// its span starts.
func (f *function) overlay(vars []*ir.Var) {
	spans := spans(f.ir)
	slices.SortStableFunc(vars, func(a, b *ir.Var) int { return cmp.Compare(spans[a.Slot].first, spans[b.Slot].first) })
	ending := slices.Clone(vars)
	slices.SortStableFunc(ending, func(a, b *ir.Var) int { return cmp.Compare(spans[a.Slot].end(), spans[b.Slot].end()) })
	var free []reg
	for _, v := range vars {
		for ; spans[ending[0].Slot].end() < spans[v.Slot].first; ending = ending[1:] {
			free = append(free, f.homes[ending[0].Slot])
		}
		if len(free) == 0 {
			free = append(free, f.variables(1))
		}
		f.homes[v.Slot] = free[len(free)-1]
		free = free[:len(free)-1]
	}
}

// A span is a run of statements, which are numbered from 1 in the order of the source.
type span struct {
	first, last int32
	loop        *span // a loop to whose end it goes on, if any
}

func (s span) end() int32 {
	if s.loop != nil {
		return s.loop.last
	}
	return s.last
}

// spans returns, by slot, where each variable that is not flagged is needed. That
// is from its first mention to its last, and to the end of any loop that it comes
// into. It is bound before each read, so it comes round no other loop.
func spans(fn *ir.Func) []span {
	spans := make([]span, len(fn.Vars))
	var now int32
	var loops []*span // those that are open, outermost first
	mention := func(v *ir.Var) {
		s := &spans[v.Slot]
		s.first = cmp.Or(s.first, now)
		s.last = now
		s.loop = nil
		if i := sort.Search(len(loops), func(i int) bool { return loops[i].first > s.first }); i < len(loops) {
			s.loop = loops[i]
		}
	}
	var v ir.Visitor
	v.Expr = func(e ir.Expr) bool {
		if variable, ok := e.(*ir.Read); ok {
			mention(variable.Var)
		}
		return true
	}
	v.Stmt = func(s ir.Stmt) bool {
		now++
		switch s := s.(type) {
		case *ir.Bind:
			mention(s.Var)
		case *ir.Check:
			mention(s.Reason)
			if s.Value != nil {
				mention(s.Value)
			}
		case *ir.While:
			loop := &span{first: now}
			loops = append(loops, loop)
			v.Parts(s)
			loops = loops[:len(loops)-1]
			loop.last = now
			return false
		}
		return true
	}
	v.Func(fn)
	return spans
}
