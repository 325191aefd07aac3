package budget

import (
	"cmp"
	"slices"
)

// Meet returns the widest budget that both b and c cover.
func (b *Budget) Meet(c *Budget) *Budget {
	m := &Budget{
		paths:    cmp.Or(b.paths, c.paths),
		hosts:    cmp.Or(b.hosts, c.hosts),
		fsCount:  b.fsCount.min(c.fsCount),
		netCount: b.netCount.min(c.netCount),
		tools:    b.tools.meet(&c.tools),
	}
	for i := range effects {
		m.granted[i] = b.granted[i] && c.granted[i]
	}
	keepIf := func(effect string, scopeLeft bool) { m.set(effect, scopeLeft && m.Grants(effect)) }
	var left bool
	m.modules, left = shared(b.modules, c.modules)
	keepIf("ffi", left)
	if b.paths != nil && c.paths != nil && m.Grants("fs") {
		m.paths = newPathScope(pairUp(b.paths, c.paths, (*pathScope).overlaps))
		keepIf("fs", m.paths != nil)
	}
	if b.hosts != nil && c.hosts != nil && m.Grants("net") {
		m.hosts = newHostScope(pairUp(b.hosts, c.hosts, (*hostScope).overlaps))
		keepIf("net", m.hosts != nil)
	}
	keepIf("tool", m.tools.all || len(m.tools.named) > 0)
	return m
}

// shared returns the meet of two sorted sets, of which nil is everything, and
// whether it holds anything.
func shared(a, b []string) (both []string, left bool) {
	switch {
	case a == nil:
		return b, true
	case b == nil:
		return a, true
	}
	both = slices.DeleteFunc(slices.Clone(a), func(item string) bool { return !has(b, item) })
	return both, len(both) > 0
}

// pairUp returns what each grant of a has in common with each of b, in that
// order and without repeats. Asking each scope's index about the other's grants
// finds the pairs that overlap without trying the rest.
func pairUp[Scope any, Grant comparable](a, b Scope, overlaps func(s, wider Scope, yield func(i, j int, common Grant))) []Grant {
	type pair struct{ i, j int }
	compare := func(p, q pair) int { return cmp.Or(p.i-q.i, p.j-q.j) }
	var grants []Grant
	first := map[Grant]pair{}
	note := func(i, j int, common Grant) {
		earlier, seen := first[common]
		if !seen {
			grants = append(grants, common)
		}
		if !seen || compare(pair{i, j}, earlier) < 0 {
			first[common] = pair{i, j}
		}
	}
	overlaps(a, b, note)
	overlaps(b, a, func(j, i int, common Grant) { note(i, j, common) })
	slices.SortFunc(grants, func(g, h Grant) int { return compare(first[g], first[h]) })
	return grants
}

func (s *toolScope) meet(c *toolScope) toolScope {
	m := toolScope{all: s.all && c.all, total: s.total.min(c.total), named: map[string]Tool{}}
	for _, name := range sortedSet(append(s.names(), c.names()...)) {
		mine, asked := s.lookup(name)
		theirs, granted := c.lookup(name)
		if t, left := mine.meet(theirs); asked && granted && left {
			m.named[name] = t
		}
	}
	return m
}

// meet also reports whether every argument has a pattern left.
func (t Tool) meet(u Tool) (m Tool, left bool) {
	m.Count = t.Count.min(u.Count)
	for _, argument := range sortedSet(convert(slices.Concat(t.Holds, u.Holds), func(h Hold) string { return h.Argument })) {
		patterns, left := shared(t.hold(argument).Patterns, u.hold(argument).Patterns)
		if !left {
			return m, false
		}
		m.Holds = append(m.Holds, newHold(argument, patterns))
	}
	return m, true
}
