package gate

import (
	"fmt"
	"slices"
)

// An Acceptance is a known difference. While the sides write exactly this, it
// is counted apart and does not turn the gate red. If they write anything else,
// even the same thing as each other, it does.
type Acceptance struct {
	Case  string `json:"case"`
	Trial string `json:"trial"`
	Output
	Reason string `json:"reason"`
}

// Accept returns the acceptance that would cover f.
func (f Finding) Accept(reason string) (Acceptance, error) {
	switch {
	case f.Kind != Difference && f.Kind != Breached && f.Kind != Breakdown:
		return Acceptance{}, fmt.Errorf("finding %s is %s, and only a steady difference can be accepted", f.ID, f.Kind)
	case f.Cause != nil || len(f.Outputs) == 0:
		return Acceptance{}, fmt.Errorf("finding %s is not from a check; check its case, and accept what that finds", f.ID)
	}
	return Acceptance{Case: f.Case, Trial: f.Trial, Output: f.Outputs[0], Reason: reason}, nil
}

// Stale returns the finding that a's difference is no longer there.
func (a Acceptance) Stale(why string) Finding {
	f := Finding{
		Kind: Stale, Case: a.Case, Trial: a.Trial, Stage: a.Stage,
		Summary: "an accepted difference has gone: " + why, Outputs: []Output{a.Output}, Outdates: &a,
	}
	f.At, f.Left, f.Right = FirstDifference([]byte(a.Left), []byte(a.Right))
	f.ID = findingID(f)
	return f
}

// accept takes from findings those that are accepted, and counts their
// comparisons as such. It returns the rest.
func (j *judgement) accept(trial string, comparisons []comparison, findings []Finding) []Finding {
	return slices.DeleteFunc(findings, func(f Finding) bool {
		now, err := f.Accept("")
		i := slices.IndexFunc(j.unmet, func(a Acceptance) bool { return a.Trial == trial && a.Output == now.Output })
		if err != nil || i < 0 {
			return false
		}
		j.accepted, j.unmet = append(j.accepted, j.unmet[i]), slices.Delete(j.unmet, i, i+1)
		for k, c := range comparisons {
			if c.outcome == differed && (c.stage == f.Stage || f.Kind == Breakdown) {
				comparisons[k].outcome = accepted
				if f.Kind != Breakdown {
					break
				}
			}
		}
		return true
	})
}

// outdated accounts for the acceptances of a case that nothing met. Each is
// either marked on the finding that has taken its place, or returned as stale.
func (j *judgement) outdated(judges func(Stage) bool) (stale []Finding) {
	for _, a := range j.unmet {
		replaces := func(f Finding) bool { return f.Trial == a.Trial && f.Outputs[0].Stage == a.Stage && f.Outdates == nil }
		if i := slices.IndexFunc(j.findings, replaces); i >= 0 {
			j.findings[i].Outdates = &a
		} else if judges(a.Stage) && !j.partial {
			stale = append(stale, a.Stale("the sides agree there"))
		}
	}
	return stale
}
