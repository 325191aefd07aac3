package project

import (
	"slices"
	"testing"

	"lockstep/gate"
)

func TestOptionalTrialsCanBeLeftOut(t *testing.T) {
	later := []gate.Trial[int]{{Name: "later"}, {Name: "later and optional", Optional: true}}
	trials := []gate.Trial[int]{
		{Name: "first", Then: func(gate.Observation) []gate.Trial[int] { return later }},
		{Name: "optional", Optional: true},
	}
	for leaveOut, want := range map[bool][]string{
		false: {"first", "optional", "later", "later and optional"},
		true:  {"first", "later"},
	} {
		kept := withoutLaws(trials, "", Options{NoOptionalTrials: leaveOut})
		var names []string
		for _, trial := range slices.Concat(kept, kept[0].Then(nil)) {
			names = append(names, trial.Name)
		}
		if !slices.Equal(names, want) {
			t.Errorf("got %q, want %q", names, want)
		}
	}
}
