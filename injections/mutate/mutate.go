// Package mutate measures how much the gate would notice. [Run] makes small
// mechanical changes to the two runtimes, one at a time and in a scratch copy
// of the source, and counts those that turn the gate red.
package mutate

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"time"

	"lockstep/corpus"
	"lockstep/gate"
	"lockstep/injections/internal/builtin"
	"lockstep/internal/pairs"
	"lockstep/internal/sabline/kind"
	"lockstep/internal/workbench/mutation"
	"lockstep/internal/workbench/mutator"
	"lockstep/internal/workbench/project"
	"lockstep/internal/workbench/settings"
	"lockstep/internal/workbench/worktree"
)

// Options say which mutants are judged, and how.
type Options struct {
	// Checkout is the root of Lockstep's source.
	Checkout string
	// Paths, if any, are the only files and directories to mutate. They are
	// slash-separated, from the root.
	Paths []string
	// Since, if set, is a git ref. Only lines that have changed since then are mutated.
	Since string
	// Sample mutants are chosen by Seed, unless IDs names them.
	Sample int
	Seed   uint64
	IDs    []string
	Shard  gate.Shard
	// Least is the score, in per cent, below which the verdict is red.
	Least float64
	// SizeSample and SizeLeast are as Sample and Least, for the mutants that show only
	// past a size.
	SizeSample int
	SizeLeast  float64

	// Cases are the corpus; nil means the built-in one.
	Cases []corpus.Case
	// EveryCase puts to a mutant even the cases that never run the changed code.
	EveryCase bool
	// Jobs and Timeout are as in a gate.Config.
	Jobs    int
	Timeout time.Duration

	// Surveyed, if set, is called after each case of the baseline, and Judged
	// after each mutant; from one goroutine at a time.
	Surveyed func(done, total int)
	Judged   func(m gate.Mutant, done, total int)
}

// Run judges mutants. The gate must first be green with none, and the counts of
// comparisons in the result are of that check. A run that is cut short is
// broken, and has the mutants that it finished. Nothing in the checkout is written.
func Run(ctx context.Context, opts Options) *gate.Result {
	opts.Jobs = cmp.Or(opts.Jobs, runtime.GOMAXPROCS(0))
	opts.Timeout = cmp.Or(opts.Timeout, gate.DefaultTimeout)
	r := &run{Options: opts}
	plan := mutation.Plan{
		Paths: opts.Paths, Since: opts.Since, Seed: opts.Seed, IDs: opts.IDs, Shard: opts.Shard,
		Sample: opts.Sample, Least: opts.Least, SizeSample: opts.SizeSample, SizeLeast: opts.SizeLeast,
	}
	return plan.Carry(ctx, func(result *gate.Result) error { return r.fill(ctx, plan, result) })
}

// A run is one call of Run.
type run struct {
	Options
	bench  *builtin.Bench
	survey *builtin.Survey
}

func (r *run) config(sides [2]gate.Side[corpus.Request]) gate.Config[corpus.Request] {
	return gate.Config[corpus.Request]{Left: sides[0], Right: sides[1], Masks: corpus.Masks(), Stages: corpus.Stages(), Timeout: r.Timeout}
}

func (r *run) fill(ctx context.Context, plan mutation.Plan, result *gate.Result) error {
	checkout, err := builtin.ReadCheckout(ctx, r.Checkout, builtin.Runtimes[:]...)
	if err != nil {
		return err
	}
	sources := maps.Clone(checkout.Files)
	maps.DeleteFunc(sources, func(name string, _ []byte) bool {
		dir, _, _ := strings.Cut(name, "/")
		return !strings.HasSuffix(name, ".go") || !slices.Contains(builtin.Runtimes[:], dir)
	})
	mutants, err := plan.Choose(ctx, mutation.Sources{Dir: r.Checkout, Files: sources, Name: "the source of reference or fastrt"}, result)
	if err != nil {
		return err
	}
	if r.Cases == nil {
		if r.Cases, err = corpus.Builtin(); err != nil {
			return err
		}
	}
	r.Cases = made(r.Cases)
	if r.bench, err = checkout.Bench(ctx, r.Jobs); err != nil {
		return err
	}
	defer r.bench.Remove()
	var places []mutator.Place
	for _, m := range mutants {
		places = append(places, m.Place())
	}
	p := pairs.Of(settings.Default(r.Checkout))
	p.Timeout = r.Timeout
	suite := project.NewSuite(kind.Sabline{}, r.Cases)
	if r.survey, err = r.bench.Survey(ctx, p, suite, places, project.Options{Progress: r.Surveyed}); err != nil {
		return err
	}
	result.Include(r.survey.Baseline)
	result.Sides = r.survey.Baseline.Sides
	result.Mutation.Mutants, err = r.judge(ctx, mutants)
	return err
}

// made returns the cases in full, since they will be searched many times.
func made(cases []corpus.Case) []corpus.Case {
	full := make([]corpus.Case, len(cases))
	for i, c := range cases {
		full[i] = c.Made()
	}
	return full
}

// searchOrder returns the indexes of the cases, in the order to put them to a mutant.
// The large cases cost most, so they go last, unless it is a size mutant.
func (r *run) searchOrder(m gate.Mutant) []int {
	var small, large []int
	for _, i := range worktree.Interleave(project.NewSuite(kind.Sabline{}, r.Cases).IDs()) {
		if strings.HasPrefix(r.Cases[i].ID, "scale/") {
			large = append(large, i)
		} else {
			small = append(small, i)
		}
	}
	if mutator.IsSizeKind(m.Kind) {
		return append(large, small...)
	}
	return append(small, large...)
}

// judge returns the mutants that were given a fate, in their order.
func (r *run) judge(ctx context.Context, mutants []mutator.Mutant) ([]gate.Mutant, error) {
	return worktree.Gather(ctx, r.Jobs, len(mutants), r.Judged, func(ctx context.Context, job, i int) (gate.Mutant, error) {
		m, err := r.try(ctx, r.bench.Trees[job], mutants[i], r.survey.Reaches[i])
		if err != nil {
			err = fmt.Errorf("judging mutant %s: %w", m.ID, err)
		}
		return m, err
	})
}
