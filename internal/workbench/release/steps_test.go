package release

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"lockstep/gate"
)

func TestTheStepsCountTheirCasesOnce(t *testing.T) {
	step := func() *gate.Result {
		return &gate.Result{Verdict: gate.Green, Cases: 2, Skipped: []gate.Skip{{Case: "slow"}}, Endings: &gate.Endings{Cases: 2, Failed: 1}}
	}
	r := run{result: gate.Result{Verdict: gate.Green, Release: new(gate.Release)}}
	for _, name := range []string{"left", "right", "check", "inject"} {
		r.record(name, step())
	}
	r.result.Release = nil
	if diff := cmp.Diff(step(), &r.result); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
