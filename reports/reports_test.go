package reports

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/google/go-cmp/cmp"

	"lockstep/gate"
)

func redResult() *gate.Result {
	tally := gate.Tally{Comparisons: 3, Agreements: 2, Differences: 1}
	return &gate.Result{
		Verdict: gate.Red, Complete: true, Cases: 3, Totals: tally,
		Sides:    []gate.Identity{{Name: "a", Version: "1", Command: "./a"}, {Name: "b\x1b[2J", Version: "2", Command: "./b"}},
		Programs: gate.Programs{Distinct: 3, OK: 1, Stopped: 1, Refused: 1},
		Stages:   []gate.StageTally{{Stage: "runs", Tally: tally}},
		Masks:    []gate.MaskCount{{Name: "time", Applied: 2}},
		Accepted: []gate.Acceptance{},
		Findings: []gate.Finding{{
			ID: "0123", Kind: gate.Difference, Case: "x.vel", Trial: "run", Stage: "runs", Summary: "the sides differ",
			At: "line 1, out", Left: "1", Right: "2\ngreen", Program: "one\ntwo\a\n", Reproduce: "gate check x.vel",
			Outputs: []gate.Output{{Stage: "runs", Left: "1", Right: "2"}},
		}},
	}
}

func TestTerminal(t *testing.T) {
	const want = `finding 0123: the sides differ
  case:      x.vel
  stage:     runs (run)
  at:        line 1, out
  left:      1
  right:     2
             green
  program:    1 | one
              2 | two\a
  reproduce: gate check x.vel

left:  a 1 (./a)
right: b\x1b[2J 2 (./b)
the runs: 3 compared, 2 agree, 1 differ
masked: time 2 times
programs: 3 distinct; 1 ran to their end, 1 stopped with an error, 1 refused
agreement gate: 3 comparisons, 2 agreements, 1 differences
red: 1 finding
`
	var got strings.Builder
	if err := Terminal(&got, redResult()); err != nil || got.String() != want {
		t.Errorf("got %v and\n%s\nwant\n%s", err, &got, want)
	}
}

func TestTerminalSaysWhatItLeavesOut(t *testing.T) {
	got := written(t, Terminal, crowdedResult())
	for _, want := range []string{"... and 4990 more cases", "5000 cases in 80 groups", "... and 20 more groups"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in\n%s", want, got)
		}
	}
}

func TestJSONHoldsTheWholeResult(t *testing.T) {
	var text strings.Builder
	if err := JSON(&text, redResult()); err != nil {
		t.Fatal(err)
	}
	var got struct {
		Schema string `json:"schema"`
		gate.Result
	}
	if err := json.Unmarshal([]byte(text.String()), &got); err != nil || got.Schema != "lockstep.report/1" {
		t.Fatalf("got %v from\n%s", err, &text)
	}
	if diff := cmp.Diff(redResult(), &got.Result); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	// Programs that read reports depend on these names.
	for name := range strings.FieldsSeq(`verdict complete totals comparisons agreements differences accepted inconclusive
		programs distinct ok own_budget stages sides findings id case stage reproduce`) {
		if !strings.Contains(text.String(), `"`+name+`": `) {
			t.Errorf("the report has no field %q", name)
		}
	}
}
