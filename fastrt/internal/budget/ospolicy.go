package budget

import (
	"slices"

	"lockstep/protocol"
)

// relayed are the effects whose work the host does, sorted.
var relayed = [...]string{"ffi", "net", "tool"}

// OSPolicy returns what the kernel is to hold a run under b to.
func (b *Budget) OSPolicy(enforced bool) protocol.OSPolicy {
	p := protocol.OSPolicy{Schema: protocol.OSPolicySchema, Enforced: enforced, Net: "none"}
	p.FSRead, p.FSWrite = b.roots(Read), b.roots(Write)
	for _, effect := range relayed {
		if b.Grants(effect) {
			p.Relayed = append(p.Relayed, effect)
		}
	}
	return p
}

// roots returns the paths that b grants in a direction, sorted and unique, or
// nil if it grants every path.
func (b *Budget) roots(direction Direction) *[]string {
	grants := b.Paths()
	if b.Grants("fs") && grants == nil || slices.Contains(grants, Path{Direction: direction}) {
		return nil
	}
	var roots []string
	for _, g := range grants {
		if g.Direction == direction {
			roots = append(roots, g.Path)
		}
	}
	slices.Sort(roots)
	return new(slices.Compact(roots))
}
