package laws

import (
	"cmp"
	"slices"

	"lockstep/gate"
	"lockstep/internal/sabline/observed"
	"lockstep/internal/sabline/side"
	"lockstep/internal/sabline/stage"
	"lockstep/protocol"
)

// A run of fewer steps than this has too few calls and loop turns to be worth
// running again.
const fewestStepsToOptimise = 12

// Without optimisations each update copies its value, and each step may search
// or decode one. So a run is repeated only if the size that it used, which is
// what it would copy, is at most this.
const mostSizeToCopy = 1 << 24

// Without hashing a map literal takes a time of its entries squared, which its size
// does not show. So no source may be longer than this, either.
const longestSourceToRepeat = 512 << 10

// unoptimisedTrials returns the run of t again with every optimisation off, if
// that could matter and would not take long. A side that offers no such switch
// is sent the same request as before.
func unoptimisedTrials(t side.Trial, first *observed.Run) []side.Trial {
	if first.StepsUsed == nil || *first.StepsUsed < fewestStepsToOptimise || first.SizeUsed == nil || *first.SizeUsed > mostSizeToCopy {
		return nil
	}
	req := t.Request
	if slices.ContainsFunc(req.Sources, func(f protocol.File) bool { return len(f.Data) > longestSourceToRepeat }) {
		return nil
	}
	req.Without = []string{protocol.AllOptimisations}
	law := OfRun(stage.Laws, "optimisations change nothing", func(r *observed.Run, _ gate.Observation) *gate.Breach {
		return cmp.Or(
			wentAs(first, r),
			Differ("steps_used", orNull(first.StepsUsed), orNull(r.StepsUsed)),
			Differ("size_used", orNull(first.SizeUsed), orNull(r.SizeUsed)),
		)
	})
	return []side.Trial{{Name: t.Name + " without optimisations", Request: req, Stages: t.Stages, Laws: []gate.Law{law}}}
}
