package main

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

	"lockstep/corpus"
	"lockstep/fuzz"
	"lockstep/fuzz/guided"
	"lockstep/fuzz/target"
	"lockstep/gate"
	"lockstep/injections"
	"lockstep/internal/sabline/gen"
)

// runGuided lets go-fuzz look for crashers, and puts each to the ordinary gate.
// It ends by doing the same for some of the inputs that go-fuzz kept, since the
// gate also holds them to the laws.
func (f *fuzzing) runGuided(ctx context.Context, campaign *fuzz.Campaign[corpus.Request], status *status) *gate.Result {
	checkout, err := injections.FindCheckout(".")
	if err != nil {
		return broken(errors.New("--guided builds the runtimes from source, so run it inside a Lockstep checkout"))
	}
	fuzzing, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	dir := filepath.Join(f.out, "guided")
	status.say("building the targets for go-fuzz")
	stats, err := guided.Run(fuzzing, guided.Options{
		Checkout: checkout, Dir: dir, Time: f.Time, Jobs: cmp.Or(f.sides.jobs, runtime.GOMAXPROCS(0)),
		Seeds: f.seeds,
		Progress: func(s guided.Stats) {
			status.show(func() string {
				return status.rate(s.Executions, "executions") + fmt.Sprintf(", %d inputs kept, %d findings", s.Corpus, len(campaign.Findings()))
			})
		},
		Crashed: func(c guided.Crasher) {
			if err := campaign.Suspect(ctx, caseOf(c.Target, c.Data), c.Output); err != nil {
				stop(err)
			}
		},
	})
	var kept []corpus.Case
	if err == nil {
		status.say(status.rate(stats.Executions, "executions") + fmt.Sprintf(", %d inputs kept, %d counters reached", stats.Corpus, stats.Coverage))
		kept, err = f.someKept(dir)
	}
	if err != nil {
		result := broken(cmp.Or(context.Cause(fuzzing), err))
		result.Findings = campaign.Findings()
		return result
	}
	result := campaign.Try(ctx, gate.Each(kept))
	result.Executions = stats.Executions
	return result
}

// someKept returns the cases of up to a few hundred inputs of each target.
func (f *fuzzing) someKept(dir string) (cases []corpus.Case, err error) {
	const each = 300
	for _, name := range []string{"program", "source", "budget"} {
		inputs, err := guided.Corpus(dir, name)
		if err != nil {
			return nil, err
		}
		for _, i := range f.random().Perm(len(inputs))[:min(len(inputs), each)] {
			cases = append(cases, caseOf(name, inputs[i]))
		}
	}
	return cases, nil
}

func (f *fuzzing) random() *rand.Rand { return rand.New(rand.NewPCG(f.Seed, uint64(f.Shard.Index))) }

// caseOf returns the case that a target makes of its bytes.
func caseOf(name string, data []byte) corpus.Case {
	id := fmt.Sprintf("guided/%s-%.6x", name, sha256.Sum256(data))
	switch name {
	case "program":
		return corpus.FromSample(target.Program(data)).Case(id)
	case "budget":
		return corpus.Budget(target.Budgets(data)).Case(id)
	}
	return corpus.FromSample(&gen.Sample{Sources: []gen.File{{Name: gen.Entry, Text: string(data)}}}).Case(id)
}

// seeds returns a target's first inputs, which the campaign's seed decides.
func (f *fuzzing) seeds(name string) [][]byte {
	var inputs [][]byte
	r := f.random()
	for range 100 {
		sample := gen.Generate(gen.FromSeed(f.Seed, r.Uint64()))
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
			other := gen.Generate(gen.FromSeed(f.Seed, r.Uint64()))
			a, b := *cmp.Or(sample.Allow, new("io")), *cmp.Or(other.Allow, new("all"))
			inputs = append(inputs, []byte(strings.Join([]string{a, a + "," + b, b}, "\n")))
		}
	}
	return inputs
}
