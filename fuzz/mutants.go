package fuzz

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path"
	"sync"

	"lockstep/gate"
	"lockstep/internal/workbench/lexical"
	"lockstep/internal/workbench/maker"
	"lockstep/plain"
)

// Mutants returns the [Maker] that changes one of the parents a little, in its
// file or its input. cfg should have a Patience, since a change can make a loop
// endless; so should the campaign's.
//
// A Maker is not told how its cases fare. "gate fuzz" is, and does better: it
// carves seeds from the parents, and builds on those that run.
func Mutants(cfg gate.Config[plain.Request], parents []plain.Case) Maker[plain.Request] {
	cfg.Lively, cfg.Progress, cfg.Accepted = plain.Lively, nil, nil
	verdicts := make([]struct {
		sync.Once
		fit bool
	}, len(parents))
	// A case that neither side can run, or finish, would only have children like it.
	fit := func(ctx context.Context, i int) bool {
		verdicts[i].Do(func() { verdicts[i].fit = gate.Check(ctx, cfg, parents[i:i+1]).Verdict != gate.Broken })
		return verdicts[i].fit
	}
	return func(ctx context.Context, seed, index uint64) (plain.Case, error) {
		r := rand.New(rand.NewPCG(seed, index))
		for _, i := range r.Perm(len(parents)) {
			if !fit(ctx, i) {
				continue
			}
			m := lexical.Mutator{Rand: r, Donor: parents[r.IntN(len(parents))].Program}
			parent := parents[i].Made()
			program, stdin := parent.Program, plain.Stdin(parent)
			if len(stdin) > 0 && r.IntN(3) == 0 {
				stdin = m.MutateInput(stdin)
			} else {
				program = m.Mutate(program)
			}
			return plain.Derive(parent, path.Join(maker.ID(seed, index), parent.Trials[0].Request.File), program, stdin), nil
		}
		return plain.Case{}, fmt.Errorf("no case is fit to mutate: in none does a side exit 0 or print anything, within %v", cfg.Patience)
	}
}

// Printed returns the [Maker] of the programs that a generator prints. It is given
// a number below 2^31, which any language can take as a seed.
func Printed[R any](generate func(ctx context.Context, seed int32) ([]byte, error), newCase func(id string, program []byte) gate.Case[R]) Maker[R] {
	return func(ctx context.Context, seed, index uint64) (gate.Case[R], error) {
		program, err := generate(ctx, rand.New(rand.NewPCG(seed, index)).Int32())
		return newCase(maker.ID(seed, index), program), err
	}
}
