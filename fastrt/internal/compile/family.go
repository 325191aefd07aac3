package compile

import (
	"cmp"
	"slices"

	"lockstep/fastrt/internal/optimisation"
	"lockstep/fastrt/internal/vm"
)

// A family is an object in a register, the root, with the views of it. A view is
// a part that has been extracted into another register without being marked.
//
// The machine marks a part as it extracts it from a shared object. So a view
// that is not marked belongs to the root alone, and may be updated in place if
// its place is dead: if nothing reads that place before it is replaced. In
//
//	put(m, k, push(get_or(m, k, none), x))
//
// the only access to m after the push replaces the very item that was pushed onto.
//
// That holds only while what the view is in stays where it is. A view that
// outlives a change to that is marked as it is extracted, and leaves the family.
type family struct {
	*sharing
	root    reg
	visits  map[int32][]visit // by position
	depths  map[int32]int     // by position: that of the first view extracted there
	takings []visit
	pending []visit   // the extractions whose views are still to be followed, outermost first
	alive   positions // where the root or one of its views is live
}

// A visit is an access by a member of the family, with the place that it holds.
type visit struct {
	*access
	place place
	// lent says that something else may hold what the place is in, and not have
	// marked the place itself. It may be read, but not taken.
	lent bool
}

// maxPlace is the depth of the deepest view.
const maxPlace = 16

// markFamily marks what the rule demands of the objects that originate in root.
func (s *sharing) markFamily(root reg) {
	live := s.liveAt(root)
	f := &family{sharing: s, root: root, visits: map[int32][]visit{}, depths: map[int32]int{}, alive: slices.Clone(live)}
	borrowed := int(root) < len(s.owns) && !s.owns[root].owned
	f.join(root, nil, borrowed, slices.Collect(s.walk(root, live, s.registers[root].origins...)))
	for i := 0; i < len(f.pending) && !s.exhausted(); i++ {
		f.follow(f.pending[i])
	}
	for _, v := range f.takings {
		if v.lent || f.reachedAfter(v) {
			s.mark(v.access)
		}
	}
}

// join adds the accesses that r makes in its life, during which it holds p.
func (f *family) join(r reg, p place, lent bool, life []int32) {
	accesses := f.registers[r].accesses
	for _, pc := range life {
		f.alive.add(pc)
		i, _ := slices.BinarySearchFunc(accesses, pc, func(a *access, pc int32) int { return cmp.Compare(a.pc, pc) })
		for ; i < len(accesses) && accesses[i].pc == pc; i++ {
			v := visit{accesses[i], p, lent}
			f.visits[pc] = append(f.visits[pc], v)
			if v.manner == extract {
				f.pending = append(f.pending, v)
			} else if v.manner.takes() {
				f.takings = append(f.takings, v)
			}
		}
	}
}

// follow makes a view of what an extraction gives, or else has it marked. The
// visits to all shallower places are known by now.
func (f *family) follow(from visit) {
	r := f.code[from.pc].A
	p := from.place.then(from.part)
	lent := from.lent
	live := f.liveAt(r)
	life := slices.Collect(f.walk(r, live, from.pc+1))
	f.depths[from.pc] = cmp.Or(f.depths[from.pc], len(p))
	descends := f.depths[from.pc] < len(p) // as a loop that goes down a tree does
	detached := r == f.root || descends || len(p) > maxPlace || f.Off.Has(optimisation.NestedUpdates)
	known := p.forgetting(r)
	for _, pc := range life {
		if !slices.ContainsFunc(f.appendNext(nil, pc, r), live.has) {
			continue // the view ends here
		}
		written := f.written(pc)
		detached = detached || written == f.root
		if known.dependsOn(written) {
			known = known.forgetting(written)
		}
		for _, v := range f.visitsAt(pc) {
			if len(v.place) < len(p) && v.place.mayLeadTo(p) {
				detached = detached || v.manner == hand || v.manner == update
				lent = lent || v.manner == retain
			}
		}
	}
	if detached {
		f.mark(from.access)
		f.visits[from.pc] = append(f.visits[from.pc], visit{access: &access{pc: from.pc, manner: retain}, place: p})
		return
	}
	f.join(r, known, lent, life)
}

func (f *family) visitsAt(pc int32) []visit {
	f.effort -= len(f.visits[pc])
	return f.visits[pc]
}

// reachedAfter reports whether what t takes may be reached by another visit, at
// the same instruction or a later one.
func (f *family) reachedAfter(t visit) bool {
	for _, v := range f.visitsAt(t.pc) {
		// An instruction is done with the parts of an object before it changes it.
		if part := t.manner != hand && len(v.place) > len(t.place); v.access != t.access && !part && v.reaches(t.place) {
			return true
		}
	}
	next := f.appendNext(nil, t.pc, f.root)
	if _, canFail := f.detour(t.pc); canFail && f.code[t.pc].Op != vm.OpCall {
		next = next[1:] // one that fails has taken nothing
	}
	keysChanged := t.place.dependsOn(f.written(t.pc))
	var later []visit
	for pc := range f.walk(f.root, f.alive, next...) {
		keysChanged = keysChanged || t.place.dependsOn(f.written(pc)) && f.written(pc) != f.root
		for _, v := range f.visitsAt(pc) {
			if v.reaches(t.place) {
				return true
			}
			later = append(later, v)
		}
	}
	// Without its keys, a replacement is no longer known to be of the same item.
	return f.exhausted() || keysChanged && slices.ContainsFunc(later, func(v visit) bool { return v.manner == update && v.place.mayLeadTo(t.place) })
}

// reaches reports whether v may see a change to the object at p.
func (v visit) reaches(p place) bool {
	switch {
	case p.mayLeadTo(v.place):
		return true
	case v.manner == glance, v.manner == extract, v.manner == reuse:
		return false
	case v.manner == update && v.part != nil && v.place.then(v.part).surelyLeadsTo(p):
		return false
	}
	return v.place.mayLeadTo(p)
}
