package laws

import (
	"slices"

	"lockstep/gate"
	"lockstep/internal/sabline/gen"
	"lockstep/internal/sabline/observed"
	"lockstep/internal/sabline/side"
	"lockstep/internal/sabline/stage"
	"lockstep/protocol"
)

// ParseTrial parses in's entry file.
func ParseTrial(in *side.Input) side.Trial {
	req := protocol.Request{Op: protocol.OpParse, Path: in.Entry, Sources: in.Sources}
	return side.Trial{Name: "parse", Request: side.Request{Request: req}, Stages: []gate.Stage{stage.Parsers}}
}

// CheckTrial checks and audits in's program.
func CheckTrial(in *side.Input) side.Trial {
	req := protocol.Request{Op: protocol.OpCheck, Path: in.Entry, Sources: in.Sources, ImportRoot: in.ImportRoot, Strict: in.Strict, Audit: true}
	return side.Trial{Name: "check", Request: side.Request{Request: req}, Stages: []gate.Stage{stage.Checks, stage.Audits}}
}

// BudgetTrial settles in's budget. The reply is in the trial's first stage.
func BudgetTrial(in *side.Input) side.Trial {
	req := in.BudgetRequest()
	s := stage.OfReply(&req.Request)
	return side.Trial{Name: "budget", Request: req, Stages: []gate.Stage{s, stage.Policies}, Laws: []gate.Law{policyFollowsGrants(s)}}
}

// RunTrial is the run, or the test request, that says how a program ends.
func RunTrial(in *side.Input) side.Trial {
	req := in.RunRequest()
	if in.Test {
		return side.Trial{Name: "test", Request: req, Stages: []gate.Stage{stage.Tests, stage.Files}, Laws: []gate.Law{verdictsTally()}, Ending: observed.TestsEnding}
	}
	t := side.Trial{
		Name: "run", Request: req,
		Stages: []gate.Stage{stage.Runs, stage.Calls, stage.Files, stage.Receipts, stage.Streams},
		Laws:   []gate.Law{recordsTally()},
		Ending: observed.RunEnding,
	}
	if !in.OmitConfine {
		t.Laws = append(t.Laws, digestFollowsBudget())
	}
	return t
}

// Case returns the case that holds in to agreement and to every law. An input
// with no entry file is a budget.
func Case(in *side.Input, id string) side.Case {
	if in.File(in.Entry).Fault != "" {
		return in.Case(id, RoundTrip(*in))
	}
	trials := []side.Trial{ParseTrial(in), CheckTrial(in), WithRewrites(in, WithReruns(RunTrial(in)), gen.Rewrites()...)}
	return in.Case(id, slices.Concat(trials, OfCeilings(*in), BudgetTrials(in))...)
}

// BudgetTrials asks about a program's budget, unless it is the usual one and has
// no ceiling.
func BudgetTrials(in *side.Input) []side.Trial {
	if !in.HasOwnBudget() && len(in.Ceilings) == 0 {
		return nil
	}
	return []side.Trial{BudgetTrial(in)}
}
