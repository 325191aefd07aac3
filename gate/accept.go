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
	// Sides names the sides that write Left and Right. It says nothing of any other,
	// and is passed over in a check that lacks either. Zero means the first two.
	Sides [2]string `json:"sides,omitzero"`
	// BeforeCrash, if set, is what the side that crashes must write before it does.
	BeforeCrash string `json:"before_crash,omitzero"`
	// Also says that the case has several known outputs. The acceptance is then not
	// stale while any other of its case is met.
	Also bool `json:"also,omitzero"`
}

// A Dissent is a difference between two named sides.
type Dissent struct {
	Sides [2]string `json:"sides"`
	Output
	BeforeCrash string `json:"before_crash,omitzero"`
}

// Acceptances returns the acceptances that would together cover f: one for each
// of its Dissents, or else the one that [Finding.Accept] gives.
func (f Finding) Acceptances(reason string) ([]Acceptance, error) {
	a, err := f.Accept(reason)
	if err != nil {
		return nil, err
	}
	if len(f.Dissents) == 0 {
		return []Acceptance{a}, nil
	}
	var all []Acceptance
	for _, d := range f.Dissents {
		a.Sides = d.Sides
		a.Output = d.Output
		a.BeforeCrash = d.BeforeCrash
		all = append(all, a)
	}
	return all, nil
}

// Accept returns the acceptance that would cover f.
func (f Finding) Accept(reason string) (Acceptance, error) {
	switch {
	case f.Kind != Difference && f.Kind != Breached && f.Kind != Breakdown:
		return Acceptance{}, fmt.Errorf("finding %s is %s, and only a steady difference can be accepted", f.ID, f.Kind)
	case f.Cause != nil || len(f.Outputs) == 0:
		return Acceptance{}, fmt.Errorf("finding %s is not from a check; check its case, and accept what that finds", f.ID)
	}
	return Acceptance{Case: f.Case, Trial: f.Trial, Output: f.Outputs[0], Reason: reason, Sides: f.Between, BeforeCrash: f.BeforeCrash}, nil
}

// Stale returns the finding that a's difference is no longer there.
func (a Acceptance) Stale(why string) Finding {
	f := Finding{
		Kind: Stale, Case: a.Case, Trial: a.Trial, Stage: a.Stage,
		Summary: "an accepted difference has gone: " + why, Outputs: []Output{a.Output}, Outdates: &a,
		Between: a.Sides,
	}
	f.At, f.Left, f.Right = FirstDifference([]byte(a.Left), []byte(a.Right))
	f.ID = findingID(f)
	return f
}

// accept takes from disputes the dissents that are accepted. It counts the
// comparisons of a dispute that has no other as accepted, and returns the rest.
func (j *judgement) accept(sides roster, trial string, comparisons []comparison, disputes []dispute) (rest []dispute) {
	for _, d := range disputes {
		if d.kind != Inconclusive {
			d.dissents = slices.DeleteFunc(d.dissents, func(each dissent) bool { return j.meet(sides, trial, each) })
		}
		if len(d.dissents) > 0 {
			rest = append(rest, d)
			continue
		}
		for _, i := range d.covers {
			comparisons[i].outcome = accepted
		}
	}
	return rest
}

// meet looks for an acceptance of d among those not yet met, and marks it met.
func (j *judgement) meet(sides roster, trial string, d dissent) bool {
	i := slices.IndexFunc(j.unmet, func(a Acceptance) bool {
		pair, here := sides.pairOf(a)
		pinned := a.BeforeCrash == "" || a.BeforeCrash == d.beforeCrash
		return here && pair == d.sides && a.Trial == trial && a.Output == d.output && pinned
	})
	if i < 0 {
		return false
	}
	j.accepted = append(j.accepted, j.unmet[i])
	j.unmet = slices.Delete(j.unmet, i, i+1)
	return true
}

// outdated accounts for the acceptances of a case that nothing met. Each is
// either marked on the finding that has taken its place, or returned as stale,
// unless the check was in no position to meet it.
func (j *judgement) outdated(sides roster, judges func(Stage) bool) (stale []Finding) {
	for _, a := range j.unmet {
		pair, here := sides.pairOf(a)
		if !here || slices.Contains(j.absent, pair[0]) || slices.Contains(j.absent, pair[1]) {
			continue
		}
		i := slices.IndexFunc(j.findings, func(f Finding) bool { return f.replaces(a, sides.namesOfPair(pair)) })
		switch {
		case i >= 0 && j.findings[i].Outdates == nil:
			j.findings[i].Outdates = &a
		case i >= 0:
			j.findings[i].AlsoOutdates = append(j.findings[i].AlsoOutdates, a)
		case a.Also && len(j.accepted) > 0:
			// The case has given another of its known outputs.
		case judges(a.Stage) && !j.partial:
			stale = append(stale, a.Stale("the sides agree there"))
		}
	}
	return stale
}

// replaces reports whether f is what two sides now write in a's place. Several
// laws may share a stage, so a finding takes the place of only one acceptance for
// each two sides, but for those that are alternatives.
func (f Finding) replaces(a Acceptance, sides [2]string) bool {
	ofSides := len(f.Dissents) == 0 || slices.ContainsFunc(f.Dissents, func(d Dissent) bool { return d.Sides == sides })
	free := f.Outdates == nil || f.Outdates.Sides != a.Sides || a.Also
	return f.Trial == a.Trial && f.Outputs[0].Stage == a.Stage && ofSides && free
}
