package corpus

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"lockstep/gate"
	"lockstep/internal/sys/jsonspan"
	"lockstep/protocol"
)

// policyOf returns the OS policy that docs/sabline/spec/protocol.md gives for grants.
func policyOf(grants *protocol.Grants, enforced bool) protocol.OSPolicy {
	p := protocol.OSPolicy{
		Schema: protocol.OSPolicySchema, Enforced: enforced, Net: "none",
		FSRead: pathsOf(grants.FS, "read"), FSWrite: pathsOf(grants.FS, "write"),
	}
	for _, effect := range []string{"ffi", "net", "tool"} {
		if slices.Contains(grants.Effects, effect) {
			p.Relayed = append(p.Relayed, effect)
		}
	}
	return p
}

// pathsOf returns the paths that are granted in a direction, or nil if all are.
func pathsOf(scope *protocol.Scope[protocol.PathGrant], direction string) *[]string {
	var paths []string
	if scope == nil {
		return &paths
	}
	if len(*scope) == 0 {
		return nil
	}
	for _, grant := range *scope {
		switch {
		case grant.Direction != direction:
		case grant.Path == nil:
			return nil
		default:
			paths = append(paths, *grant.Path)
		}
	}
	slices.Sort(paths)
	return new(slices.Compact(paths))
}

// policyFollowsGrants is the law that a budget's reply has the policy of its own grants.
func policyFollowsGrants(stage gate.Stage) gate.Law {
	return gate.Law{Stage: laws, Name: "the OS policy follows from the grants", Check: func(seen gate.Observation) *gate.Breach {
		var grants *protocol.Grants
		text := jsonspan.Value(seen[stage], "end", "grants")
		if text == nil {
			return differText("the policy of an invalid budget", nil, seen[policies])
		}
		if err := unmarshal(text, &grants); err != nil {
			return unreadable(err)
		}
		want := policyOf(cmp.Or(grants, new(protocol.Grants)), true)
		var got protocol.OSPolicy
		if unmarshal(seen[policies], &got) == nil {
			placeRootAs(want.FSRead, got.FSRead)
			placeRootAs(want.FSWrite, got.FSWrite)
		}
		return differText("the policy", encodePolicy(want), bytes.TrimSpace(seen[policies]))
	}}
}

// placeRootAs reorders sorted paths so that those under the trial's directory
// stand where they do in got. A law sees only that directory's mark, and so
// cannot tell where they belong among the rest.
func placeRootAs(sorted, got *[]string) {
	if sorted == nil || got == nil {
		return
	}
	underRoot := func(path string) bool { return strings.HasPrefix(path, gate.RootMark) }
	// The mark sorts after the "/" that starts every other path.
	first, at := slices.IndexFunc(*sorted, underRoot), slices.IndexFunc(*got, underRoot)
	if paths := *sorted; 0 <= at && at < first {
		*sorted = slices.Concat(paths[:at], paths[first:], paths[at:first])
	}
}

func encodePolicy(p protocol.OSPolicy) []byte {
	text, _ := protocol.Marshal(p) // its types can all be written
	return text
}

// digestFollowsBudget is the law that a run with confinement turned off records
// the digest of its budget's policy.
func digestFollowsBudget() gate.Law {
	return gate.Law{Stage: laws, Name: "a receipt has the digest of its budget's OS policy", Check: func(seen gate.Observation) *gate.Breach {
		budget, ok := recordedBudget(seen[receipts])
		if !ok {
			return nil // whether there should be a receipt is for recordsTally
		}
		got := jsonspan.Value(seen[receipts], "predicate", "run_parameters", "os_policy_sha256")
		return differ("os_policy_sha256", string(policyDigest(budget)), string(got))
	}}
}

func recordedBudget(receipt []byte) (canonical string, ok bool) {
	ok = unmarshal(jsonspan.Value(receipt, "predicate", "budget"), &canonical) == nil
	return canonical, ok
}

// policyDigest returns, as a JSON string, the digest of the unenforced policy of
// a budget's canonical text.
func policyDigest(canonical string) []byte {
	return fmt.Appendf(nil, `"%x"`, sha256.Sum256(encodePolicy(policyOf(grantsOf(canonical), false))))
}

var unescapePath = strings.NewReplacer("%2C", ",", "%40", "@", "%5B", "[", "%5D", "]", "%25", "%")

// grantsOf reads as much of a canonical text as a policy depends on.
func grantsOf(canonical string) *protocol.Grants {
	grants := new(protocol.Grants)
	for item := range strings.SplitSeq(canonical, ",") {
		item, _, _ = strings.Cut(item, "@")
		effect, scope, _ := strings.Cut(item, ":")
		if grants.Effects = append(grants.Effects, effect); effect != "fs" {
			continue
		}
		grants.FS = cmp.Or(grants.FS, new(protocol.Scope[protocol.PathGrant]))
		switch direction, path, scoped := strings.Cut(scope, ":"); {
		case scoped:
			*grants.FS = append(*grants.FS, protocol.PathGrant{Direction: direction, Path: new(unescapePath.Replace(path))})
		case direction != "":
			*grants.FS = append(*grants.FS, protocol.PathGrant{Direction: direction})
		}
	}
	return grants
}

// Mark implements [gate.Marker]. The right digest of a policy that has dir in it
// becomes that of the policy with the mark. A wrong one is left as it is.
func (*Request) Mark(seen gate.Observation, dir string) {
	if !bytes.Contains(seen[receipts], []byte(gate.RootMark)) {
		return
	}
	if budget, ok := recordedBudget(seen[receipts]); ok {
		written, marked := policyDigest(strings.ReplaceAll(budget, gate.RootMark, dir)), policyDigest(budget)
		for _, stage := range []gate.Stage{receipts, streams} {
			seen[stage] = bytes.ReplaceAll(seen[stage], written, marked)
		}
	}
}
