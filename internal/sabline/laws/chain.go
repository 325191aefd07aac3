package laws

import (
	"slices"

	"lockstep/gate"
	"lockstep/internal/sabline/observed"
	"lockstep/internal/sabline/side"
	"lockstep/internal/sabline/stage"
)

// ChainTrial is the run of t again, asking for the chain of calls of its errors. It
// is a trial of its own, since a side that does not offer that is excused from it.
func ChainTrial(t side.Trial) side.Trial {
	req := t.Request
	req.Calls = true
	return side.Trial{Name: t.Name + " with its chain of calls", Request: req, Stages: []gate.Stage{stage.OfOp(req.Op)}, Optional: true}
}

// chainTrials returns what follows from a run in which the program met an error.
func chainTrials(t side.Trial, first *observed.Run) []side.Trial {
	began := first.StepsUsed != nil && *first.StepsUsed > 0
	aTestErred := slices.ContainsFunc(first.Verdicts, func(v observed.Verdict) bool { return v.Error != nil })
	if !aTestErred && (first.Document.Error == nil || !began) {
		return nil
	}
	chain := ChainTrial(t)
	chain.Laws = []gate.Law{OfRun(stage.Laws, "asking for the chain of calls changes nothing else", func(r *observed.Run, _ gate.Observation) *gate.Breach {
		return wentAs(first, r)
	})}
	return []side.Trial{chain}
}
