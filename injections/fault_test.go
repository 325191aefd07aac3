package injections

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"lockstep/gate"
)

func TestEveryFaultStillApplies(t *testing.T) {
	faults, err := Load("..")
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
b'''
new = "a - b"
`

func TestAPatchMustFitExactlyOnce(t *testing.T) {
	// Saved as on Windows, which must not put carriage returns into the patch.
	fault, err := parseFault("sum", []byte("\uFEFF"+strings.ReplaceAll(sample, "\n", "\r\n")))
	if err != nil {
		t.Fatal(err)
	}
	for source, want := range map[string]string{"(a +\nb)": "(a - b)", "a * b": "0 times", "a +\nb, a +\nb": "2 times"} {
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
		{`"a.go"`, `"../a.go"`, "inside the checkout"},
	} {
		_, err := parseFault("sum", []byte(strings.Replace(sample, tt.old, tt.new, 1)))
		if err == nil || !strings.Contains(err.Error(), tt.cause) {
			t.Errorf("with %s: got %v, want %s", tt.new, err, tt.cause)
		}
	}
}

func TestOnlyAChangeInBehaviourIsACatch(t *testing.T) {
	red := func(kind gate.Kind) *gate.Result {
		return &gate.Result{Verdict: gate.Red, Findings: []gate.Finding{{Kind: kind}}}
	}
	for result, caught := range map[*gate.Result]bool{
		red(gate.Difference): true, red(gate.Breached): true,
		red(gate.Breakdown): false, red(gate.Inconclusive): false, red(gate.Flaky): false,
		{Verdict: gate.Green}: false, {Verdict: gate.Broken}: false,
	} {
		if _, err := new(Options).catch(result); (err == nil) != caught {
			t.Errorf("%+v: got %v, want caught to be %v", result, err, caught)
		}
	}
}
