package injections

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"lockstep/gate"
)

// patience is how many findings that are no catch a search goes past. A fault may
// crash a side in one case and show plainly in the next.
const patience = 20

// search puts cases to sides that have a fault in them, in its stage alone, until
// one catches it. If none does, it looks for the stage that would have.
func search[R any](ctx context.Context, f Fault, cfg gate.Config[R], cases []gate.Case[R]) outcome {
	others := slices.DeleteFunc(slices.Clone(cfg.Stages), func(s gate.Stage) bool { return s == f.Stage })
	if cfg.Policies[f.Stage] == gate.Ignored {
		return outcome{fate: gate.Survived, detail: fmt.Sprintf("the gate ignores the %s", f.Stage)}
	}
	// The baseline has shown that the sides do real work.
	cfg.Stages, cfg.Lively, cfg.Progress = []gate.Stage{f.Stage}, nil, nil
	var findings []gate.Finding
	cfg.Triage = func(_ *gate.Case[R], found []gate.Finding) (accepted bool, err error) {
		if findings = append(findings, found...); slices.ContainsFunc(found, f.caughtBy) || len(findings) >= patience {
			return false, errors.New("enough")
		}
		return false, nil
	}
	result := gate.Check(ctx, cfg, cases)
	result.Findings = findings
	o := f.outcomeOf(result)
	if o.fate == gate.Survived {
		cfg.Stages, cfg.Triage, cfg.MaxFindings = others, nil, 1
		if found := gate.Check(ctx, cfg, cases).Findings; len(found) > 0 {
			o.fate, o.at = gate.Misjudged, found[0].Case
			o.detail = fmt.Sprintf("the gate is green in the %s, and red in the %s, at %s", f.Stage, found[0].Stage, o.at)
		}
	}
	return o
}

// outcomeOf says what a check of f's stage made of it.
func (f Fault) outcomeOf(result *gate.Result) outcome {
	if i := slices.IndexFunc(result.Findings, f.caughtBy); i >= 0 {
		o := outcome{fate: gate.Caught, at: result.Findings[i].Case}
		if breakdownIn(result.Findings[i]) != "" {
			o.detail = result.Findings[i].Summary + ", as declared"
		}
		return o
	}
	if len(result.Findings) > 0 {
		first := result.Findings[0]
		o := outcome{fate: gate.Misjudged, at: first.Case, detail: fmt.Sprintf("the gate is red only because %s, at %s", first.Summary, first.Case)}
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
	case strings.HasPrefix(f.Left, "timed out") || strings.HasPrefix(f.Right, "timed out"):
		return timeout
	}
	return crash
}
