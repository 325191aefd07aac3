package injections

import (
	"slices"
	"strings"
	"testing"

	"lockstep/corpus"
	"lockstep/gate"
)

// The places that a fault can be in.
const (
	inReference = "reference"
	inFastrt    = "fastrt"
	inBoth      = "both runtimes" // or in code that they share
)

// placeOf says whose behaviour a fault changes.
func placeOf(f Fault) string {
	for _, runtime := range []string{inReference, inFastrt} {
		if !slices.ContainsFunc(f.Edits, func(e Edit) bool { return !strings.HasPrefix(e.File, runtime+"/") }) {
			return runtime
		}
	}
	return inBoth
}

func TestTheCatalogueTriesEveryStageOnEachRuntime(t *testing.T) {
	faults, err := Load(builtInPair(t))
	if err != nil {
		t.Fatal(err)
	}
	type cell struct {
		stage gate.Stage
		place string
	}
	tried, places, breakdowns := map[cell]bool{}, map[string]int{}, map[string]int{}
	for _, f := range faults {
		tried[cell{f.Stage, placeOf(f)}] = true
		places[placeOf(f)]++
		breakdowns[f.Breakdown]++
	}
	for _, stage := range corpus.Stages() {
		wanted := []string{inReference, inFastrt}
		if stage == "expectations" || stage == "laws" {
			wanted = []string{inBoth} // which is what no comparison can see
		}
		for _, place := range wanted {
			if !tried[cell{stage, place}] {
				t.Errorf("no fault in %s is for the stage %s", place, stage)
			}
		}
	}
	for place, least := range map[string]int{inReference: 36, inFastrt: 36, inBoth: 8} {
		if places[place] < least {
			t.Errorf("%d faults are in %s, want at least %d", places[place], place, least)
		}
	}
	for _, breakdown := range []string{"crash", "timeout"} {
		if breakdowns[breakdown] == 0 {
			t.Errorf("no fault shows as a %s", breakdown)
		}
	}
}
