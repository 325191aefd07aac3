package budget

import (
	"slices"

	"lockstep/lang"
)

// Excess returns the first way in which b goes past c, or nil if c covers it.
func (b *Budget) Excess(c *Budget) *lang.Excess {
	for i, effect := range effects {
		if b.granted[i] && !c.granted[i] {
			return &lang.Excess{Effect: effect, Grant: b.scope(effect)[0]}
		}
	}
	for i, effect := range effects {
		if !b.granted[i] {
			continue
		}
		if grant, limit := b.excessOf(effect, c); grant != "" {
			return &lang.Excess{Effect: effect, Grant: grant, Limit: string(limit)}
		}
	}
	return nil
}

// excessOf returns the grant of an effect by which b goes past c, if any, and
// c's count if that is what it goes past.
func (b *Budget) excessOf(effect string, c *Budget) (grant string, limit Count) {
	switch {
	case effect == "tool" && b.tools.all && !c.tools.all:
		return effect, ""
	case b.Count(effect).exceeds(c.Count(effect)):
		return effect, c.Count(effect)
	case effect == "tool":
		return b.tools.excess(&c.tools)
	}
	if i := b.uncovered(effect, c); i >= 0 {
		return b.scope(effect)[i], ""
	}
	return "", ""
}

// uncovered returns the first position in b's [Budget.scope] that c's does not
// cover, or -1.
func (b *Budget) uncovered(effect string, c *Budget) int {
	switch {
	case effect == "ffi" && c.modules != nil:
		if b.modules != nil {
			return slices.IndexFunc(b.modules, func(module string) bool { return !has(c.modules, module) })
		}
	case effect == "fs" && c.paths != nil:
		if b.paths != nil {
			return slices.IndexFunc(b.paths.grants, func(g Path) bool { return slices.Collect(c.paths.covering(g)) == nil })
		}
	case effect == "net" && c.hosts != nil:
		if b.hosts != nil {
			return slices.IndexFunc(b.hosts.grants, func(g Host) bool { return c.hosts.covering(g) == nil })
		}
	default:
		return -1
	}
	return 0 // b's is unscoped
}

// excess is [Budget.excessOf] for the tools that either scope names.
func (s *toolScope) excess(c *toolScope) (grant string, limit Count) {
	for _, name := range sortedSet(append(s.names(), c.names()...)) {
		mine, asked := s.lookup(name)
		theirs, granted := c.lookup(name)
		grant = "tool:" + name
		switch {
		case !asked:
			continue
		case !granted:
			return grant, ""
		}
		for _, h := range theirs.Holds {
			patterns := mine.hold(h.Argument).Patterns
			if patterns == nil {
				return grant, ""
			}
			if i := slices.IndexFunc(patterns, func(p string) bool { return !has(h.Patterns, p) }); i >= 0 {
				return h.Grant(name, escapePattern(patterns[i])), ""
			}
		}
		if mine.Count.exceeds(theirs.Count) {
			return grant, theirs.Count
		}
	}
	return "", ""
}
