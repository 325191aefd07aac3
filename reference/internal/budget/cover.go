package budget

import (
	"cmp"
	"slices"

	"lockstep/lang"
)

// Excess returns the first way in which b goes past c, or nil if c covers it.
func (b *Budget) Excess(c *Budget) *lang.Excess {
	return cmp.Or(
		b.extraEffect(c),
		b.widerScope(c, "ffi"),
		b.largerCount(c, Plain("fs")),
		b.widerScope(c, "fs"),
		b.largerCount(c, Plain("net")),
		b.widerScope(c, "net"),
		b.everyTool(c),
		b.largerCount(c, Plain("tool")),
		b.widerTool(c),
	)
}

// uncovered blames a grant.
func uncovered(g Grant) *lang.Excess { return &lang.Excess{Effect: g.Effect, Grant: g.String()} }

// extraEffect finds the first grant of an effect that c lacks.
func (b *Budget) extraEffect(c *Budget) *lang.Excess {
	for _, g := range b.grants {
		if !c.Grants(g.Effect) {
			g.Argument, g.Pattern = "", "" // a tool is blamed as a whole
			return uncovered(g)
		}
	}
	return nil
}

// widerScope finds the first grant of ffi, fs or net that no grant of c covers.
func (b *Budget) widerScope(c *Budget, effect string) *lang.Excess {
	for _, g := range b.grantsOf(effect) {
		if _, ok := c.Permit(g); !ok {
			return uncovered(g)
		}
	}
	return nil
}

// largerCount finds a count of c that b lacks or passes, if b grants the effect.
func (b *Budget) largerCount(c *Budget, of Grant) *lang.Excess {
	asked, allowed := b.limit(of), c.limit(of)
	if !b.Grants(of.Effect) || allowed == nil || asked != nil && asked.Cmp(allowed) <= 0 {
		return nil
	}
	return &lang.Excess{Effect: of.Effect, Grant: of.String(), Limit: allowed.String()}
}

// everyTool finds that b grants every tool, and c does not.
func (b *Budget) everyTool(c *Budget) *lang.Excess {
	if b.has(Plain("tool")) && !c.has(Plain("tool")) {
		return uncovered(Plain("tool"))
	}
	return nil
}

// widerTool finds the first tool of which b grants more than c does.
func (b *Budget) widerTool(c *Budget) *lang.Excess {
	for _, tool := range namedTools(b, c) {
		if !b.GrantsTool(tool) {
			continue
		}
		if !c.GrantsTool(tool) {
			return uncovered(Tool(tool))
		}
		if excess := cmp.Or(b.looserHold(c, tool), b.largerCount(c, Tool(tool))); excess != nil {
			return excess
		}
	}
	return nil
}

// looserHold finds the first argument of a tool that c holds, and that b leaves
// free or holds to some other pattern.
func (b *Budget) looserHold(c *Budget, tool string) *lang.Excess {
	for _, argument := range c.HeldArguments(tool) {
		asked, allowed := b.Patterns(tool, argument), c.Patterns(tool, argument)
		if asked == nil {
			return uncovered(Tool(tool))
		}
		for _, pattern := range asked {
			if !slices.Contains(allowed, pattern) {
				return uncovered(Hold(tool, argument, pattern))
			}
		}
	}
	return nil
}
