package policy

import (
	"slices"

	"lockstep/protocol"
	"lockstep/reference/internal/budget"
)

// relayedEffects holds the effects whose work the host does, sorted.
var relayedEffects = []string{"ffi", "net", "tool"}

// OS returns what the kernel is to hold a run to, if the policy is enforced.
func (p *Policy) OS(enforced bool) protocol.OSPolicy {
	return protocol.OSPolicy{
		Schema:   protocol.OSPolicySchema,
		Enforced: enforced,
		FSRead:   reachable(p.Budget, budget.Read),
		FSWrite:  reachable(p.Budget, budget.Write),
		Net:      "none",
		Relayed:  slices.DeleteFunc(slices.Clone(relayedEffects), func(effect string) bool { return !p.Budget.Grants(effect) }),
	}
}

// reachable returns the paths that b grants in a direction, sorted and unique,
// or nil if it grants any path.
func reachable(b *budget.Budget, direction budget.Direction) *[]string {
	if b.Grants("fs") && b.Paths() == nil {
		return nil
	}
	paths := []string{}
	for _, grant := range b.Paths() {
		if grant.Direction != direction {
			continue
		}
		if grant.Path == "" {
			return nil
		}
		paths = append(paths, grant.Path)
	}
	slices.Sort(paths)
	return new(slices.Compact(paths))
}
