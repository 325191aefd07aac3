package check

import (
	"slices"
	"sort"

	"lockstep/fastrt/internal/ir"
	"lockstep/fastrt/internal/types"
)

// A flow is the shape of a function's control flow, as a tree of regions, and
// the reads and bindings within it in text order.
type flow struct {
	regions []*region // parents first
	open    []*region // outermost first
	events  []event
}

// A region is a stretch of a function with one way in.
type region struct {
	form        form
	parent      *region
	arms        [2]*region // of a fork
	id, depth   int
	open        bool
	ends        bool // whether every path through it returns or fails
	unreachable bool

	// These sum up the path from the root; see [flow.summarise].
	endings, detours int
	loopDepth        int
}

type form uint8

const (
	sequence form = iota // a function's body, or an arm
	fork                 // two arms, of which one runs
	loopBody             // a sequence that runs any number of times
)

// An event is a read or a binding.
type event struct {
	name   *name
	typ    *types.Type
	read   *ir.Read // nil for a binding
	called bool     // whether the read is of a callee
	in     *region  // nil if no path comes here
	meet   *region  // the innermost that also holds the name's previous event
}

func (f *flow) current() *region { return f.open[len(f.open)-1] }

func (f *flow) enter(form form) *region {
	r := &region{form: form, id: len(f.regions), depth: len(f.open), open: true}
	if r.depth > 0 {
		r.parent = f.current()
		r.unreachable = r.parent.unreachable || r.parent.ends
	}
	f.regions = append(f.regions, r)
	f.open = append(f.open, r)
	return r
}

func (f *flow) leave() {
	f.current().open = false
	f.open = f.open[:len(f.open)-1]
}

// abandon returns to the function's top level.
func (f *flow) abandon() {
	for len(f.open) > 1 {
		f.leave()
	}
}

// end notes a "return" or a "fail".
func (f *flow) end() { f.current().ends = true }

// either notes a choice between the arms that first and second check.
func (f *flow) either(first, second func()) {
	r := f.enter(fork)
	for i, check := range [...]func(){first, second} {
		r.arms[i] = f.enter(sequence)
		check()
		f.leave()
	}
	f.leave()
	if r.ends = r.arms[0].ends && r.arms[1].ends; r.ends {
		f.end()
	}
}

// repeat notes a loop whose body is checked by body. The events since from are
// the reads that come before each turn. The same values reach those as reach
// the end of the loop, so they are noted again there.
func (f *flow) repeat(from int, body func()) {
	head := f.events[from:]
	f.enter(loopBody)
	body()
	f.leave()
	for _, e := range head {
		f.record(e)
	}
}

func (f *flow) record(e event) {
	if r := f.current(); !r.ends && !r.unreachable {
		e.in, e.meet = r, f.open[0]
		if previous := e.name.lastIn; previous != nil {
			// An open region holds every region that was entered after it.
			e.meet = f.open[sort.Search(len(f.open), func(i int) bool { return f.open[i].id > previous.id })-1]
		}
		e.name.lastIn = r
	}
	f.events = append(f.events, e)
}

// prune drops what is no longer needed of the events since from, which are those of
// a whole top-level statement. Only a name that may get another type keeps them.
func (f *flow) prune(from int) {
	kept := slices.DeleteFunc(f.events[from:], func(e event) bool { return !e.name.mayRetype })
	f.events = f.events[:from+len(kept)]
}
