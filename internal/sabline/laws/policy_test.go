package laws

import (
	"fmt"
	"strings"
	"testing"

	"lockstep/gate"
	"lockstep/internal/sabline/ospolicy"
	"lockstep/internal/sabline/side"
	"lockstep/internal/sabline/stage"
)

func TestAPolicyIsHeldToItsGrants(t *testing.T) {
	const (
		reply = `{"end":{"grants":{"counts":{},"effects":["fs","net"],"fs":[{"direction":"read","path":"/z"},
			{"direction":"read","path":"{ROOT}/b"},{"direction":"read","path":"/a"},{"direction":"read","path":"{ROOT}/a"},
			{"direction":"read","path":"/a"},{"direction":"write","path":"/a"},{"direction":"write","path":null}],"net":"any"}}}`
		policy = `{"enforced":true,"fs_read":["/a","{ROOT}/a","{ROOT}/b","/z"],"fs_write":null,` +
			`"net":"none","relayed":["net"],"schema":"lockstep.os-policy/1","spawn":false}`
	)
	for _, row := range []struct {
		old, new string
		holds    bool
	}{
		{"", "", true},
		{`"{ROOT}/a","{ROOT}/b","/z"`, `"/z","{ROOT}/a","{ROOT}/b"`, true}, // as in another directory
		{`"{ROOT}/a","{ROOT}/b"`, `"{ROOT}/b","{ROOT}/a"`, false},
		{`"/a","{ROOT}/a","{ROOT}/b","/z"`, `"/z","{ROOT}/a","{ROOT}/b","/a"`, false},
		{`"/a",`, `"/a","/a",`, false},
		{`,"/z"`, ``, false},
		{`null`, `["/a"]`, false},
		{`["net"]`, `[]`, false},
		{`true`, `false`, false},
		{policy, "", false},
	} {
		changed := strings.Replace(policy, row.old, row.new, 1)
		if breach := policyFollowsGrants(stage.Budgets).Check(gate.Observation{stage.Budgets: []byte(reply), stage.Policies: []byte(changed)}); (breach == nil) != row.holds {
			t.Errorf("the breach of %s is %v", changed, breach)
		}
	}
}

func TestOnlyTheRightDigestIsMarked(t *testing.T) {
	const dir = "/scratch/1"
	for digested, holds := range map[string]bool{"fs:read:" + dir + "/in": true, "fs:read:" + dir: false, "fs:write:" + dir + "/in": false} {
		receipt := fmt.Appendf(nil, `{"predicate":{"budget":"fs:read:{ROOT}/in@2,io","run_parameters":{"os_policy_sha256":%s}}}`, ospolicy.Digest(digested))
		seen := gate.Observation{stage.Receipts: receipt}
		new(side.Request).Mark(seen, dir)
		if breach := digestFollowsBudget().Check(seen); (breach == nil) != holds {
			t.Errorf("with the digest of %s, the breach is %v", digested, breach)
		}
	}
}
