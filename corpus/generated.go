package corpus

import (
	"fmt"
	"slices"

	"lockstep/gate"
	"lockstep/internal/sabline/gen"
	"lockstep/internal/sabline/laws"
	"lockstep/internal/sabline/seeded"
	"lockstep/internal/sabline/side"
	"lockstep/internal/sabline/stage"
)

// Generated returns the case that has the given index in the campaign of seed.
//
// Every one is run or has its tests run, which parses and checks it too, and a
// budget of its own is settled. The other requests and laws take turns, because a
// new program finds more than another look at an old one.
func Generated(id string, seed, index uint64) Case {
	return generated(id, seed, index, stage.All())
}

// generated is [Generated], or an empty case if that can have none of the wanted stages.
func generated(id string, seed, index uint64, wanted []gate.Stage) Case {
	r := seeded.New(fmt.Sprint(seed, index))
	turn := r.IntN(16)
	spoiled := turn < 2
	checked := turn < 3
	tested := r.IntN(12) == 0
	generate, possible := gen.Generate, []gate.Stage{stage.Runs, stage.Calls, stage.Receipts, stage.Streams}
	if tested {
		generate, possible = gen.GenerateTests, []gate.Stage{stage.Tests}
	}
	possible = append(possible, stage.Files, stage.Budgets, stage.Ceilings, stage.Policies, stage.Laws)
	if checked {
		possible = append(possible, stage.Parsers, stage.Checks, stage.Audits)
	}
	if !slices.ContainsFunc(wanted, func(s gate.Stage) bool { return slices.Contains(possible, s) }) {
		return Case{ID: id}
	}
	choices := gen.FromSeed(seed, index)
	sample := generate(choices)
	if spoiled {
		gen.Spoil(choices, sample)
	}
	in := side.FromSample(sample)
	run := laws.RunTrial(in)
	trials := []side.Trial{laws.WithStop(run)}
	switch {
	case checked:
		trials = append([]side.Trial{laws.ParseTrial(in), laws.CheckTrial(in), run}, laws.OfCeilings(*in)...)
	case sample.Steps != 0 && turn == 3: // it has scale, so each further run is costly
		trials[0] = laws.WithFewReruns(run)
	case sample.Steps != 0:
		trials[0] = run
	case turn == 3:
		trials[0] = laws.WithReruns(run)
	case turn == 4:
		trials[0] = laws.WithRewrites(in, run, seeded.Pick(r, gen.Rewrites()))
	}
	return in.Case(id, append(trials, laws.BudgetTrials(in)...)...)
}
