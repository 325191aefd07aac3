package budget

import "slices"

// Meet returns the widest budget that both a and b cover. Its paths and hosts
// are in the order of a's.
func Meet(a, b *Budget) *Budget {
	var grants []Grant
	for _, effect := range effects {
		switch {
		case a.has(Plain(effect)):
			grants = append(grants, b.grantsOf(effect)...)
		case b.has(Plain(effect)):
			grants = append(grants, a.grantsOf(effect)...)
		case effect == "tool":
			for _, tool := range namedTools(a, b) {
				grants = append(grants, meetTool(a, b, tool)...)
			}
		default:
			grants = append(grants, overlaps(a.grantsOf(effect), b.grantsOf(effect))...)
		}
	}
	return newBudget(grants, slices.Concat(a.counts, b.counts))
}

// overlaps pairs each of some modules, paths or hosts with each of some others,
// and returns what the pairs have in common, without repeats.
func overlaps(some, others []Grant) (common []Grant) {
	for _, g := range some {
		for _, h := range others {
			both := narrowed(g, h)
			if g.covers(both) && h.covers(both) && !slices.Contains(common, both) {
				common = append(common, both)
			}
		}
	}
	return common
}

// narrowed returns g with the path, the host and the port of h, wherever h's is
// the narrower.
func narrowed(g, h Grant) Grant {
	if pathCovers(g.Path, h.Path) {
		g.Path = h.Path
	}
	if hostCovers(g.Host, h.Host) {
		g.Host = h.Host
	}
	if portCovers(g.Port, h.Port) {
		g.Port = h.Port
	}
	return g
}

// meetTool returns the grants of one tool in the meet, or nil if it is dropped.
func meetTool(a, b *Budget, tool string) (grants []Grant) {
	if !a.GrantsTool(tool) || !b.GrantsTool(tool) {
		return nil
	}
	held := slices.Concat(a.HeldArguments(tool), b.HeldArguments(tool))
	if len(held) == 0 {
		return []Grant{Tool(tool)}
	}
	for _, argument := range held {
		patterns := meetPatterns(a.Patterns(tool, argument), b.Patterns(tool, argument))
		if len(patterns) == 0 {
			return nil
		}
		for _, pattern := range patterns {
			grants = append(grants, Hold(tool, argument, pattern))
		}
	}
	return grants
}

// meetPatterns returns the patterns that two holds of an argument share, where
// nil leaves the argument free.
func meetPatterns(some, others []string) []string {
	switch {
	case some == nil:
		return others
	case others == nil:
		return some
	}
	return slices.DeleteFunc(some, func(pattern string) bool { return !slices.Contains(others, pattern) })
}
