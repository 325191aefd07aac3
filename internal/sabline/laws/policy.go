package laws

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"lockstep/gate"
	"lockstep/internal/sabline/observed"
	"lockstep/internal/sabline/ospolicy"
	"lockstep/internal/sabline/stage"
	"lockstep/internal/sys/jsonspan"
	"lockstep/protocol"
)

// policyFollowsGrants is the law that a budget's reply has the policy of its own grants.
func policyFollowsGrants(s gate.Stage) gate.Law {
	return gate.Law{Stage: stage.Laws, Name: "the OS policy follows from the grants", Check: func(seen gate.Observation) *gate.Breach {
		var grants *protocol.Grants
		text := jsonspan.Value(seen[s], "end", "grants")
		if text == nil {
			return DifferText("the policy of an invalid budget", nil, seen[stage.Policies])
		}
		if err := observed.Unmarshal(text, &grants); err != nil {
			return Unreadable(err)
		}
		want := ospolicy.Of(cmp.Or(grants, new(protocol.Grants)), true)
		var got protocol.OSPolicy
		if observed.Unmarshal(seen[stage.Policies], &got) == nil {
			placeRootAs(want.FSRead, got.FSRead)
			placeRootAs(want.FSWrite, got.FSWrite)
		}
		return DifferText("the policy", ospolicy.Encode(want), bytes.TrimSpace(seen[stage.Policies]))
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

// digestFollowsBudget is the law that a run with confinement turned off records
// the digest of its budget's policy.
func digestFollowsBudget() gate.Law {
	return gate.Law{Stage: stage.Laws, Name: "a receipt has the digest of its budget's OS policy", Check: func(seen gate.Observation) *gate.Breach {
		budget, ok := observed.RecordedBudget(seen[stage.Receipts])
		if !ok {
			return nil // whether there should be a receipt is for recordsTally
		}
		got := jsonspan.Value(seen[stage.Receipts], "predicate", "run_parameters", "os_policy_sha256")
		return Differ("os_policy_sha256", string(ospolicy.Digest(budget)), string(got))
	}}
}
