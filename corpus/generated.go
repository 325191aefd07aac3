package corpus

import (
	"fmt"
	"io/fs"
	"math/big"
	"slices"
	"strings"

	"lockstep/gate"
	"lockstep/internal/sabline/gen"
	"lockstep/protocol"
)

// Generated returns the case that has the given index in the campaign of seed.
//
// Every one is run or has its tests run, which parses and checks it too, and a
// budget of its own is settled. The other requests and laws take turns, because a
// new program finds more than another look at an old one.
func Generated(id string, seed, index uint64) Case { return generated(id, seed, index, Stages()) }

// generated is [Generated], or an empty case if that can have none of the wanted stages.
func generated(id string, seed, index uint64, wanted []gate.Stage) Case {
	r := seeded(fmt.Sprint(seed, index))
	turn := r.IntN(16)
	spoiled, checked, tested := turn < 2, turn < 3, r.IntN(12) == 0
	generate, possible := gen.Generate, []gate.Stage{runs, calls, receipts, streams}
	if tested {
		generate, possible = gen.GenerateTests, []gate.Stage{tests}
	}
	if possible = append(possible, files, budgets, ceilings, policies, laws); checked {
		possible = append(possible, parsers, checks, audits)
	}
	if !slices.ContainsFunc(wanted, func(s gate.Stage) bool { return slices.Contains(possible, s) }) {
		return Case{ID: id}
	}
	choices := gen.FromSeed(seed, index)
	sample := generate(choices)
	if spoiled {
		gen.Spoil(choices, sample)
	}
	g := FromSample(sample)
	run := g.runTrial()
	trials := []trial{withStop(run)}
	switch {
	case checked:
		trials = append([]trial{g.parseTrial(), g.checkTrial(), run}, ceilingLaws(*g)...)
	case turn == 3:
		trials[0] = withReruns(run)
	case turn == 4:
		trials[0] = g.withRewrites(run, pick(r, gen.Rewrites()))
	}
	return g.gateCase(id, append(trials, g.budgetTrials()...)...)
}

// FromSample returns the input of a generator's sample.
func FromSample(s *gen.Sample) *Input {
	g := defaults()
	g.Entry, g.Allow, g.Deny, g.Profile = gen.Entry, s.Allow, s.Deny, s.Profile
	g.Args, g.Stdin, g.Env, g.Seed = s.Args, s.Input, s.Env, new(big.Int).SetUint64(s.Seed)
	g.Size, g.Test = gen.SizeLimit, s.Test
	for _, f := range s.Sources {
		g.addSource(f.Name, f.Text)
	}
	for i, text := range s.Ceilings {
		g.Ceilings = append(g.Ceilings, fmt.Sprintf("ceiling%d.json", i+1))
		g.addSource(g.Ceilings[i], text)
	}
	if s.Manifest != "" {
		g.Manifest = "manifest.json"
		g.addSource(g.Manifest, s.Manifest)
	}
	for _, f := range s.Data {
		file := gate.File{Name: f.Name, Data: []byte(f.Text)}
		if dir, ok := strings.CutSuffix(f.Name, "/"); ok {
			file = gate.File{Name: dir, Type: fs.ModeDir}
		} else if f.Link {
			file.Type = fs.ModeSymlink
		}
		g.Files = append(g.Files, file)
	}
	for _, a := range s.Answers {
		answer := protocol.Answer{Text: a.Text, Fail: a.Fail}
		if a.HandleID != 0 {
			answer = protocol.Answer{Handle: &protocol.Handle{ID: a.HandleID, Type: a.Text}}
		}
		g.Answers = append(g.Answers, answer)
	}
	return &g
}
