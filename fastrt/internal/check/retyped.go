package check

import (
	"cmp"
	"slices"

	"lockstep/fastrt/internal/ir"
	"lockstep/fastrt/internal/types"
)

// This file finds the reads that a value of another type can reach.
//
// Following every name through every region would take time in their product.
// So each name gets a tree of its own, with only the regions in which it has an
// event or its events part ways. What the regions left out do to a value on its
// way through is read off the sums that [flow.summarise] makes.

// firstRetypedRead returns the offending read that is to be reported, if any.
func (f *flow) firstRetypedRead() *ir.Read {
	byName := map[*name][]*event{}
	for i := range f.events {
		if e := &f.events[i]; e.name.retyped && e.in != nil {
			byName[e.name] = append(byName[e.name], e)
		}
	}
	if len(byName) == 0 {
		return nil
	}
	f.summarise()
	var bad []*ir.Read
	for _, events := range byName {
		bad = treeOf(f.regions[0], events).badReads(bad, typeSet{})
	}
	if len(bad) == 0 {
		return nil
	}
	return slices.MinFunc(bad, func(a, b *ir.Read) int {
		if order := cmp.Or(cmp.Compare(a.Line(), b.Line()), cmp.Compare(a.Var.Name, b.Var.Name)); order != 0 {
			return order
		}
		return cmp.Compare(a.Type().String(), b.Type().String())
	})
}

// summarise gives each region, for the path from the root down to it:
//
//   - endings, the number of regions that no path leaves;
//   - detours, the number that control can go round;
//   - loopDepth, the depth of the nearest loop that its end leads back to, or 0.
func (f *flow) summarise() {
	for _, r := range f.regions[1:] {
		p := r.parent
		r.endings, r.detours, r.loopDepth = p.endings, p.detours, p.loopDepth
		switch {
		case r.form == loopBody:
			r.detours++
			r.loopDepth = r.depth
		case slices.ContainsFunc(p.arms[:], func(arm *region) bool { return arm != nil && arm != r && !arm.ends }):
			r.detours++
		}
		if r.ends {
			r.endings++
			r.loopDepth = 0
		}
	}
}

// A typeSet says which types a name may hold: none, one, or several.
type typeSet struct {
	typ     *types.Type
	several bool
}

func (a typeSet) or(b typeSet) typeSet {
	if a.typ == nil {
		return b
	}
	return typeSet{a.typ, a.several || b.several || b.typ != nil && b.typ != a.typ}
}

// A transfer is what some code does to a name: it may bind it, and may let its
// earlier value through.
type transfer struct {
	binds  typeSet
	passes bool
}

func (t transfer) apply(in typeSet) typeSet {
	if t.passes {
		return in.or(t.binds)
	}
	return t.binds
}

// A tree is one name's events in a region, or is a single event.
type tree struct {
	region *region
	event  *event
	parts  []*tree  // for a fork, one in each arm
	inside transfer // from the start of the region to its end
	around transfer // the same, with the regions left out above it
}

// treeOf arranges one name's events, which are in text order.
func treeOf(root *region, events []*event) *tree {
	stack := []*tree{newTree(root)}
	top := func() *tree { return stack[len(stack)-1] }
	riseTo := func(r *region) {
		for top().region.depth > r.depth {
			part := top()
			stack = stack[:len(stack)-1]
			if top().region.depth < r.depth {
				stack = append(stack, newTree(r))
			}
			top().add(part)
		}
	}
	for _, e := range events {
		riseTo(e.meet)
		if top().region != e.in {
			stack = append(stack, newTree(e.in))
		}
		leaf := &tree{region: e.in, event: e, inside: transfer{passes: true}}
		if e.read == nil {
			leaf.inside = transfer{binds: typeSet{typ: e.typ}}
		}
		top().add(leaf)
	}
	riseTo(root)
	return top()
}

func newTree(r *region) *tree { return &tree{region: r, inside: transfer{passes: r.form != fork}} }

// add appends a finished part to t.
func (t *tree) add(part *tree) {
	above := t.region
	if above.form == fork {
		above = above.arms[len(t.parts)]
	}
	t.parts = append(t.parts, part)
	part.around = transfer{passes: true} // what it binds never comes out
	if part.region.endings == above.endings {
		part.around = transfer{part.inside.binds, part.inside.passes || part.region.detours > above.detours}
	}
	switch {
	case t.region.form != fork:
		t.inside = transfer{part.around.apply(t.inside.binds), t.inside.passes && part.around.passes}
	case !above.ends:
		t.inside = transfer{t.inside.binds.or(part.around.binds), t.inside.passes || part.around.passes}
	}
}

// badReads appends the offending reads in t, given what reaches its start.
func (t *tree) badReads(bad []*ir.Read, in typeSet) []*ir.Read {
	if e := t.event; e != nil && e.read != nil && in.or(typeSet{typ: e.typ}).several {
		return append(bad, e.read)
	}
	for _, part := range t.parts {
		entry := in
		if part.region.loopDepth > t.region.depth {
			entry = in.or(part.inside.binds)
		}
		bad = part.badReads(bad, entry)
		if t.region.form != fork {
			in = part.around.apply(in)
		}
	}
	return bad
}
