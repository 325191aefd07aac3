package injections

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"lockstep/corpus"
	"lockstep/gate"
)

func TestEveryFaultStillApplies(t *testing.T) {
	faults, err := Load(builtInPair(t))
	if err != nil || len(faults) < 10 {
		t.Fatalf("got %d faults, %v", len(faults), err)
	}
	for _, fault := range faults {
		if _, err := fault.Patch(os.DirFS("..")); err != nil {
			t.Errorf("%s: %v", fault.Name, err)
		}
	}
}

const sample = `schema = "lockstep.fault/1"
fault = "A sum is a difference."
stage = "runs"
[[edit]]
file = "a.go"
old = '''a +
a'''
new = "a -\na"
`

func TestAPatchMustFitExactlyOnce(t *testing.T) {
	// Saved as on Windows, which must not put carriage returns into the patch.
	fault, err := parseFault("sum", []byte("\uFEFF"+strings.ReplaceAll(sample, "\n", "\r\n")), corpus.Stages())
	if err != nil {
		t.Fatal(err)
	}
	for source, want := range map[string]string{
		"(a +\na)":       "(a -\na)",
		"(a +\r\na)":     "(a -\r\na)",
		"a * a":          "does not hold",
		"a +\na, a +\na": "more than once",
		"a +\na +\na":    "more than once",
	} {
		patched, err := fault.Patch(fstest.MapFS{"a.go": {Data: []byte(source)}})
		got := string(patched["a.go"])
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("patching %q gave %q, want %q", source, got, want)
		}
	}
}

func TestABadFaultNamesTheCause(t *testing.T) {
	for _, tt := range []struct{ old, new, cause string }{
		{"fault/1", "fault/9", "schema must be"},
		{`"runs"`, `"walks"`, "stage must be one of"},
		{"stage", "stag", `line 3: unknown key "stag"`},
		{"stage", "breakdown = 'fire'\nstage", "breakdown must be"},
		{`"a.go"`, `"../a.go"`, "inside the project"},
	} {
		_, err := parseFault("sum", []byte(strings.Replace(sample, tt.old, tt.new, 1)), corpus.Stages())
		if err == nil || !strings.Contains(err.Error(), tt.cause) {
			t.Errorf("with %s: got %v, want %s", tt.new, err, tt.cause)
		}
	}
}

func TestWhatCountsAsACatch(t *testing.T) {
	hang := gate.Finding{Kind: gate.Breakdown, Failure: gate.Hung, Left: "answered", Right: "timed out after 1s"}
	for _, tt := range []struct {
		finding  gate.Finding
		declared string
		want     gate.Fate
	}{
		{gate.Finding{Kind: gate.Difference, Right: "timed out"}, "", gate.Caught},
		{gate.Finding{Kind: gate.Breached}, "", gate.Caught},
		{gate.Finding{Kind: gate.Stale}, "", gate.Caught},
		{gate.Finding{Kind: gate.Flaky}, crash, gate.Misjudged},
		{gate.Finding{Kind: gate.Inconclusive}, "", gate.Misjudged},
		{gate.Finding{Kind: gate.Inconclusive}, crash, gate.Caught},
		{gate.Finding{Kind: gate.Breakdown}, timeout, gate.Misjudged},
		{hang, crash, gate.TimedOut},
		{hang, timeout, gate.Caught},
	} {
		result := &gate.Result{Verdict: gate.Red, Findings: []gate.Finding{tt.finding}}
		if got := (Fault{Breakdown: tt.declared}).outcomeOf(result); got.fate != tt.want {
			t.Errorf("%+v, declaring %q: got %s, want %s", tt.finding, tt.declared, got.fate, tt.want)
		}
	}
}
