package budget

import (
	"cmp"
	"slices"
)

// A grant is a path or a host.
type grant interface {
	comparable
	String() string
}

// A scope is a list of grants that can be searched without going through them
// all. Of a grant that it repeats, a search finds only the first.
type scope[G grant] interface {
	// all returns the grants in order. The nil scope of an unscoped effect has none.
	all() []G
	// covering returns the positions of the grants that cover g.
	covering(g G) []int
	// overlaps returns what g has in common with each grant whose path or host,
	// ports aside, is as wide as its own.
	overlaps(g G) []overlap[G]
}

// An overlap is what the grant at a position has in common with another.
type overlap[G grant] struct {
	position int
	common   G
}

// firstCovering spells the first grant of s that covers one of wanted, if any does.
func firstCovering[G grant](s scope[G], wanted ...G) (spelling string, ok bool) {
	positions := slices.Concat(each(wanted, s.covering)...)
	if len(positions) == 0 {
		return "", false
	}
	return s.all()[slices.Min(positions)].String(), true
}

// firstUncovered spells the first grant of a that c does not cover, or returns
// "". Both are scopes of effect.
func firstUncovered[G grant](effect string, a, c scope[G]) string {
	switch {
	case c.all() == nil:
		return ""
	case a.all() == nil:
		return effect
	}
	for _, g := range a.all() {
		if c.covering(g) == nil {
			return g.String()
		}
	}
	return ""
}

// meetScopes pairs each grant of a, in order, with each of b, in order, and
// returns what each pair has in common, without repeats. It reports false if
// that leaves nothing of the effect.
//
// Of two grants that overlap, one has the wider path or host. So searching each
// scope for the other's grants finds those pairs, and tries no others.
func meetScopes[G grant](a, b scope[G]) (grants []G, ok bool) {
	if a.all() == nil || b.all() == nil {
		return slices.Concat(a.all(), b.all()), true
	}
	type pair struct {
		inA, inB int
		common   G
	}
	var pairs []pair
	for g, inA := range firstPositions(a.all()) {
		for _, o := range b.overlaps(g) {
			pairs = append(pairs, pair{inA, o.position, o.common})
		}
	}
	for g, inB := range firstPositions(b.all()) {
		for _, o := range a.overlaps(g) {
			pairs = append(pairs, pair{o.position, inB, o.common})
		}
	}
	slices.SortFunc(pairs, func(x, y pair) int { return cmp.Or(x.inA-y.inA, x.inB-y.inB) })
	seen := map[G]bool{}
	for _, p := range pairs {
		if !seen[p.common] {
			grants = append(grants, p.common)
			seen[p.common] = true
		}
	}
	return grants, grants != nil
}

// firstPositions returns where each grant first stands.
func firstPositions[G grant](grants []G) map[G]int {
	first := make(map[G]int, len(grants))
	for position, g := range slices.Backward(grants) {
		first[g] = position
	}
	return first
}
