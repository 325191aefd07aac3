package budget

import (
	"cmp"
	"slices"

	"lockstep/lang"
)

// Excess returns the first way in which b goes past c, or nil if c covers it.
func (b *Budget) Excess(c *Budget) *lang.Excess {
	for _, effect := range effects {
		if b.granted[effect] && !c.granted[effect] {
			return uncovered(b.grantsOf(effect)[0])
		}
	}
	for _, effect := range effects {
		if excess := b.excessOf(effect, c); excess != nil {
			return excess
		}
	}
	return nil
}

func (b *Budget) excessOf(effect string, c *Budget) *lang.Excess {
	switch {
	case !b.granted[effect]:
	case effect == "ffi":
		return b.moduleExcess(c)
	case effect == "fs":
		return cmp.Or(b.countExcess(effect, c), uncovered(firstUncovered(effect, b.paths, c.paths)))
	case effect == "net":
		return cmp.Or(b.countExcess(effect, c), uncovered(firstUncovered(effect, b.hosts, c.hosts)))
	case effect == "tool":
		return b.toolExcess(c)
	}
	return nil
}

// uncovered returns the excess of a grant that is too wide, or nil for "".
func uncovered(grant string) *lang.Excess {
	if grant == "" {
		return nil
	}
	return &lang.Excess{Effect: effectOf(grant), Grant: grant}
}

func (b *Budget) countExcess(counted string, c *Budget) *lang.Excess {
	if limit := c.counts[counted]; exceeds(b.counts[counted], limit) {
		return &lang.Excess{Effect: effectOf(counted), Grant: counted, Limit: limit.String()}
	}
	return nil
}

func (b *Budget) moduleExcess(c *Budget) *lang.Excess {
	if b.modules == nil && c.modules != nil {
		return uncovered("ffi")
	}
	for _, module := range b.modules {
		if !c.GrantsModule(module) {
			return uncovered(ModuleGrant(module))
		}
	}
	return nil
}

func (b *Budget) toolExcess(c *Budget) *lang.Excess {
	if b.tools == nil && c.tools != nil {
		return uncovered("tool")
	}
	if excess := b.countExcess("tool", c); excess != nil {
		return excess
	}
	for _, name := range sortedSet(slices.Concat(b.toolNames(), c.toolNames())) {
		holds, granted := b.Tool(name)
		if !granted {
			continue
		}
		bounds, granted := c.Tool(name)
		if !granted {
			return uncovered(ToolGrant(name))
		}
		if excess := cmp.Or(holdExcess(name, holds, bounds), b.countExcess(ToolGrant(name), c)); excess != nil {
			return excess
		}
	}
	return nil
}

// holdExcess returns the first way in which holds lets more through than bounds does.
func holdExcess(tool string, holds, bounds Holds) *lang.Excess {
	for _, argument := range bounds.Arguments() {
		patterns, held := holds[argument]
		if !held {
			return uncovered(ToolGrant(tool))
		}
		for _, pattern := range patterns.All {
			if !bounds[argument].has(pattern) {
				return uncovered(HoldGrant(tool, argument, escapePattern(pattern)))
			}
		}
	}
	return nil
}
