package kind

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"strings"

	"lockstep/fuzz"
	"lockstep/fuzz/guided"
	"lockstep/fuzz/target"
	"lockstep/gate"
	"lockstep/internal/sabline/gen"
	"lockstep/internal/sabline/laws"
	"lockstep/internal/sabline/side"
	"lockstep/internal/workbench/project"
)

// A steering is a guided campaign.
type steering struct {
	project.FuzzOptions
}

// feed lets go-fuzz look for crashers, and puts each to the ordinary gate. It ends
// by doing the same for some of the inputs that go-fuzz kept, since the gate also
// holds them to the laws.
func (s steering) feed(ctx context.Context, campaign *fuzz.Campaign[side.Request]) *gate.Result {
	checkout, err := project.FindCheckout(".")
	if err != nil {
		return project.Broken(errors.New("--guided builds the runtimes from source, so run it inside a Lockstep checkout"))
	}
	fuzzing, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	dir := filepath.Join(s.Out, "guided")
	tell := func(stats guided.Stats, done bool) {
		s.Steered(project.Steering{Executions: stats.Executions, Kept: stats.Corpus, Counters: stats.Coverage, Findings: len(campaign.Findings()), Done: done})
	}
	s.Say("building the targets for go-fuzz")
	stats, err := guided.Run(fuzzing, guided.Options{
		Checkout: checkout, Dir: dir, Time: s.Plan.Time, Jobs: cmp.Or(s.Jobs, runtime.GOMAXPROCS(0)),
		Seeds:    s.seeds,
		Progress: func(stats guided.Stats) { tell(stats, false) },
		Crashed: func(c guided.Crasher) {
			if err := campaign.Suspect(ctx, caseOf(c.Target, c.Data), c.Output); err != nil {
				stop(err)
			}
		},
	})
	var kept []side.Case
	if err == nil {
		tell(stats, true)
		kept, err = s.someKept(dir)
	}
	if err != nil {
		result := project.Broken(cmp.Or(context.Cause(fuzzing), err))
		result.Findings = campaign.Findings()
		return result
	}
	result := campaign.Try(ctx, gate.Each(kept))
	result.Executions = stats.Executions
	return result
}

// someKept returns the cases of up to a few hundred inputs of each target.
func (s steering) someKept(dir string) (cases []side.Case, err error) {
	const each = 300
	for _, name := range []string{"program", "source", "budget"} {
		inputs, err := guided.Corpus(dir, name)
		if err != nil {
			return nil, err
		}
		for _, i := range s.random().Perm(len(inputs))[:min(len(inputs), each)] {
			cases = append(cases, caseOf(name, inputs[i]))
		}
	}
	return cases, nil
}

func (s steering) random() *rand.Rand {
	return rand.New(rand.NewPCG(s.Plan.Seed, uint64(s.Plan.Shard.Index)))
}

// caseOf returns the case that a target makes of its bytes.
func caseOf(name string, data []byte) side.Case {
	id := fmt.Sprintf("guided/%s-%.6x", name, sha256.Sum256(data))
	switch name {
	case "program":
		return laws.Case(side.FromSample(target.Program(data)), id)
	case "budget":
		return laws.Case(side.Budget(target.Budgets(data)), id)
	}
	return caseOfSource(id, data)
}

// seeds returns a target's first inputs, which the campaign's seed decides.
func (s steering) seeds(name string) [][]byte {
	var inputs [][]byte
	r := s.random()
	for range 100 {
		sample := gen.Generate(gen.FromSeed(s.Plan.Seed, r.Uint64()))
		switch name {
		case "program":
			choices := make([]byte, r.IntN(2048))
			for i := range choices {
				choices[i] = byte(r.Uint32())
			}
			inputs = append(inputs, choices)
		case "source":
			inputs = append(inputs, []byte(sample.Sources[0].Text))
		default:
			other := gen.Generate(gen.FromSeed(s.Plan.Seed, r.Uint64()))
			a, b := *cmp.Or(sample.Allow, new("io")), *cmp.Or(other.Allow, new("all"))
			inputs = append(inputs, []byte(strings.Join([]string{a, a + "," + b, b}, "\n")))
		}
	}
	return inputs
}
