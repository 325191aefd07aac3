// Package flow finds where a variable that has more than one type is read as
// the wrong one.
//
// The checker describes a function as a [Path], and [FirstConflict] follows it.
package flow

import (
	"cmp"

	"lockstep/reference/internal/types"
)

// A Path is what a stretch of a function does to its variables, in order.
type Path []Step

// A Step is one of the types below.
type Step interface{ step() }

// The steps.
type (
	// Bind gives a variable a value of a type.
	Bind struct {
		Name string
		Type types.Type
	}

	// Read uses a variable as a type.
	Read struct {
		Name string
		Type types.Type
		Line int
	}

	// Either takes one of two paths.
	Either struct{ A, B Path }

	// Repeat takes a path any number of times, or not at all.
	Repeat struct{ Turn Path }

	// Leave ends the call.
	Leave struct{}
)

func (Bind) step()   {}
func (Read) step()   {}
func (Either) step() {}
func (Repeat) step() {}
func (Leave) step()  {}

// FirstConflict returns a read on path that a value of another type can reach,
// or nil. Of several it picks by line, then name, then the type's spelling.
func FirstConflict(path Path) *Read {
	var a analysis
	a.path(path)
	return a.first
}

// An analysis sums up each stretch of a path once, from the inside out, and
// notes the conflicts that arise as it joins two summaries.
//
// A join costs time for the smaller summary only, and uses both up. So n steps
// take O(n log n), however many variables there are and however loops nest.
type analysis struct {
	first *Read
}

// A summary is what a stretch looks like from outside.
type summary struct {
	// wants holds the reads that a value from before the stretch can reach.
	wants map[string]reads
	// gives holds what the stretch binds that can reach its end.
	gives map[string]types.Type
	// hides holds the variables that it binds on every way to its end.
	hides map[string]bool
	// untested holds the variables whose gives have not yet been held against
	// their wants. They meet only if the stretch is repeated.
	untested map[string]bool
	// leaves is set if there is no way to its end.
	leaves bool
}

// reads gives the lowest line at which a variable is read as each type.
type reads map[types.Type]int

// mixed, the zero Type, stands for values of two types or more.
var mixed types.Type

func (a *analysis) path(path Path) summary {
	var s summary
	for _, step := range path {
		if s.leaves {
			break
		}
		s = a.sequence(s, a.step(step))
	}
	return s
}

func (a *analysis) step(step Step) summary {
	switch step := step.(type) {
	case Bind:
		return summary{gives: map[string]types.Type{step.Name: step.Type}, hides: map[string]bool{step.Name: true}}
	case Read:
		return summary{wants: map[string]reads{step.Name: {step.Type: step.Line}}}
	case Either:
		return either(a.path(step.A), a.path(step.B))
	case Repeat:
		return a.repeat(a.path(step.Turn))
	}
	return summary{leaves: true}
}

// sequence sums up x, which can reach its end, followed by y.
func (a *analysis) sequence(x, y summary) summary {
	for name := range shared(x.gives, y.wants) {
		a.noteConflicts(name, x.gives[name], y.wants[name])
	}
	for name := range shared(x.hides, y.wants) {
		delete(y.wants, name)
	}
	if y.leaves {
		return summary{wants: union(x.wants, y.wants, bothReads), leaves: true}
	}
	for name := range shared(x.gives, y.hides) {
		delete(x.gives, name)
	}
	s := combine(x, y)
	s.hides = union(x.hides, y.hides, present)
	return s
}

// either sums up a choice between x and y.
func either(x, y summary) summary {
	s := combine(x, y)
	switch {
	case x.leaves:
		s.hides, s.leaves = y.hides, y.leaves
	case y.leaves:
		s.hides = x.hides
	default:
		s.hides = map[string]bool{}
		for name := range shared(x.hides, y.hides) {
			s.hides[name] = true
		}
	}
	return s
}

// repeat sums up any number of turns.
func (a *analysis) repeat(turn summary) summary {
	for name := range turn.untested {
		if given, ok := turn.gives[name]; ok {
			a.noteConflicts(name, given, turn.wants[name])
		}
	}
	return summary{wants: turn.wants, gives: turn.gives}
}

// combine sums up all that x and y want and give.
func combine(x, y summary) summary {
	crossed := map[string]bool{}
	for name := range shared(x.wants, y.gives) {
		crossed[name] = true
	}
	for name := range shared(x.gives, y.wants) {
		crossed[name] = true
	}
	return summary{
		wants:    union(x.wants, y.wants, bothReads),
		gives:    union(x.gives, y.gives, bothTypes),
		untested: union(union(x.untested, y.untested, present), crossed, present),
	}
}

// noteConflicts notes the conflicts when a value of the given type reaches some reads of
// a variable. It drops those reads, which have nothing more to tell.
func (a *analysis) noteConflicts(name string, given types.Type, wanted reads) {
	for t, line := range wanted {
		if t == given {
			continue
		}
		delete(wanted, t)
		if read := (&Read{name, t, line}); a.first == nil || read.before(a.first) {
			a.first = read
		}
	}
}

func (r *Read) before(other *Read) bool {
	if order := cmp.Or(cmp.Compare(r.Line, other.Line), cmp.Compare(r.Name, other.Name)); order != 0 {
		return order < 0
	}
	return r.Type.String() < other.Type.String()
}

func bothReads(a, b reads) reads { return union(a, b, func(x, y int) int { return min(x, y) }) }

func bothTypes(a, b types.Type) types.Type {
	if a != b {
		return mixed
	}
	return a
}
