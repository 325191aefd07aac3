package gate

import (
	"cmp"
	"slices"
)

// A Cause is a guess at why there is a finding, made from its reduced case:
// whatever is left of the program is what the fault needs.
type Cause struct {
	// Place is where the finding is, without what varies from case to case.
	Place string `json:"place"`
	// Telling says that the place all but names the fault, as a field of a record
	// does. A program's output does not: any fault can show there.
	Telling bool `json:"telling"`
	// Features are the operations that the reduced program still has, sorted.
	Features []string `json:"features"`
}

// Same reports whether two findings seem to have one cause. They do if one
// needs all that the other does, since a fault can show in many places. At one
// place, they do if it is telling, or if nothing in their features parts them.
func (c *Cause) Same(other *Cause) bool {
	shared := 0
	for _, feature := range c.Features {
		if slices.Contains(other.Features, feature) {
			shared++
		}
	}
	fewest := min(len(c.Features), len(other.Features))
	if c.Place == other.Place {
		return c.Telling || shared > 0 || fewest == 0
	}
	return shared > 0 && shared == fewest
}

// Groups keeps one finding for each cause. The zero Groups is empty.
type Groups struct {
	groups []group
}

type group struct {
	Finding          // the one with the smallest program, under the first one's id
	causes  []*Cause // of its members, up to maxCauses of them
}

const maxCauses = 64

// Add puts f, which has a cause, with the findings that share it. It may show
// that several groups were one. It returns the finding that now stands for them
// all, and the ids of the groups that are gone.
func (g *Groups) Add(f Finding) (leader Finding, absorbed []string) {
	joined, at := group{f, []*Cause{f.Cause}}, len(g.groups)
	for i, other := range slices.Backward(g.groups) {
		if slices.ContainsFunc(other.causes, f.Cause.Same) {
			if at < len(g.groups) {
				absorbed = append(absorbed, joined.ID)
				g.groups = slices.Delete(g.groups, at, at+1)
			}
			joined, at = other.with(joined), i
		}
	}
	if at == len(g.groups) {
		g.groups = append(g.groups, joined)
	}
	g.groups[at] = joined
	return joined.Finding, absorbed
}

// with returns g joined by a later group.
func (g group) with(later group) group {
	id, hits := g.ID, g.Hits+later.Hits
	if cmp.Or(later.Lines()-g.Lines(), len(later.Program)-len(g.Program)) < 0 {
		g.Finding = later.Finding
	}
	g.ID, g.Hits = id, hits
	for _, cause := range later.causes {
		known := func(c *Cause) bool { return c.Place == cause.Place && slices.Equal(c.Features, cause.Features) }
		if len(g.causes) < maxCauses && !slices.ContainsFunc(g.causes, known) {
			g.causes = append(g.causes, cause)
		}
	}
	return g
}

// Replace makes f the finding of the group that has its id.
func (g *Groups) Replace(f Finding) {
	for i := range g.groups {
		if g.groups[i].ID == f.ID {
			g.groups[i].Finding = f
		}
	}
}

// Hit counts one more case for the group that has a cause.
func (g *Groups) Hit(cause *Cause) {
	if i := slices.IndexFunc(g.groups, func(g group) bool { return slices.ContainsFunc(g.causes, cause.Same) }); i >= 0 {
		g.groups[i].Hits++
	}
}

// Findings returns a finding for each group, in the order that they began.
func (g *Groups) Findings() []Finding {
	var findings []Finding
	for _, group := range g.groups {
		findings = append(findings, group.Finding)
	}
	return findings
}
