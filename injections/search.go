package injections

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"lockstep/gate"
	"lockstep/internal/workbench/project"
)

// maxMisses is how many findings that are no catch a search goes past. A fault may
// crash a side in one case and show plainly in the next.
const maxMisses = 20

// search puts cases to sides that have a fault in them, in its stage alone, until
// one catches it. If none does, it looks for the stage that would have.
func (f Fault) search(ctx context.Context, p *project.Project, cases project.Suite, check project.Options) (outcome, error) {
	if p.Ignores(f.Stage) {
		return outcome{fate: gate.Survived, detail: fmt.Sprintf("the gate ignores the %s", f.Stage)}, nil
	}
	check.KnownLively = true // as the baseline has shown

	var findings []gate.Finding
	inItsStage := check
	inItsStage.Stages = []gate.Stage{f.Stage}
	inItsStage.Triage = func(found []gate.Finding) error {
		findings = append(findings, found...)
		if slices.ContainsFunc(found, f.caughtBy) || len(findings) >= maxMisses {
			return errors.New("enough")
		}
		return nil
	}
	result, err := cases.Check(ctx, p, inItsStage)
	if err != nil {
		return outcome{}, err
	}
	result.Findings = findings
	o := f.outcomeOf(result)
	if o.fate != gate.Survived {
		return o, nil
	}

	check.Stages = slices.DeleteFunc(p.Stages(), func(s gate.Stage) bool { return s == f.Stage })
	check.MaxFindings = 1
	result, err = cases.Check(ctx, p, check)
	if err != nil || len(result.Findings) == 0 {
		return o, err
	}
	found := result.Findings[0]
	return outcome{
		fate: gate.Misjudged, caseID: found.Case,
		detail: fmt.Sprintf("the gate is green in the %s, and red in the %s, at %s", f.Stage, found.Stage, found.Case),
	}, nil
}

// outcomeOf says what a check of f's stage made of it.
func (f Fault) outcomeOf(result *gate.Result) outcome {
	if i := slices.IndexFunc(result.Findings, f.caughtBy); i >= 0 {
		o := outcome{fate: gate.Caught, caseID: result.Findings[i].Case}
		if breakdownIn(result.Findings[i]) != "" {
			o.detail = result.Findings[i].Summary + ", as declared"
		}
		return o
	}
	if len(result.Findings) > 0 {
		first := result.Findings[0]
		o := outcome{fate: gate.Misjudged, caseID: first.Case, detail: fmt.Sprintf("the gate is red only because %s, at %s", first.Summary, first.Case)}
		if breakdownIn(first) == timeout {
			o.fate = gate.TimedOut
		}
		return o
	}
	if result.Verdict != gate.Green {
		return outcome{fate: gate.Misjudged, detail: "the gate could not judge: " + result.Reason}
	}
	return outcome{fate: gate.Survived, detail: "the gate stayed green"}
}

// caughtBy reports whether a finding shows that the gate noticed a change in
// behaviour. A crash proves nothing about the comparison, unless it is the fault.
func (f Fault) caughtBy(finding gate.Finding) bool {
	if breakdown := breakdownIn(finding); breakdown != "" {
		return breakdown == f.Breakdown
	}
	return finding.Kind != gate.Flaky
}

// breakdownIn returns crash or timeout if that is what a finding is about.
func breakdownIn(f gate.Finding) string {
	switch {
	case f.Kind != gate.Breakdown && f.Kind != gate.Inconclusive:
		return ""
	case f.Failure == gate.Hung:
		return timeout
	}
	return crash
}
