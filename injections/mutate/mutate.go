// Package mutate measures how much the gate would notice. [Run] makes small
// mechanical changes to the two runtimes, one at a time and in a scratch copy
// of the source, and counts those that turn the gate red.
package mutate

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"time"

	"lockstep/corpus"
	"lockstep/gate"
	"lockstep/injections/internal/scratch"
	"lockstep/internal/pairs"
	"lockstep/internal/sabline/kind"
	"lockstep/internal/workbench/project"
	"lockstep/internal/workbench/settings"
)

// Options say which mutants are judged, and how.
type Options struct {
	// Checkout is the root of Lockstep's source.
	Checkout string
	// Paths, if any, are the only files and directories to mutate. They are
	// slash-separated, from the root.
	Paths []string
	// Sample mutants are chosen by Seed, unless IDs names them.
	Sample int
	Seed   uint64
	IDs    []string
	Shard  gate.Shard
	// Least is the score, in per cent, below which the verdict is red.
	Least float64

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
	result := &gate.Result{Command: "mutate", Shard: opts.Shard, Mutation: &gate.Mutation{Least: opts.Least}}
	if len(opts.IDs) == 0 {
		result.Seed = &opts.Seed
	}
	err := r.fill(ctx, result)
	switch m := result.Mutation; {
	case ctx.Err() != nil:
		result.Verdict, result.Reason = gate.Broken, "interrupted"
	case err != nil:
		result.Verdict, result.Reason = gate.Broken, err.Error()
	case m.Count(gate.Unbuilt) == len(m.Mutants):
		result.Verdict, result.Reason = gate.Broken, "no mutant built"
		result.Complete = true
	case m.Score() < m.Least:
		result.Verdict, result.Complete = gate.Red, true
	default:
		result.Verdict, result.Complete = gate.Green, true
	}
	return result
}

// A run is one call of Run.
type run struct {
	Options
	bench  *scratch.Bench
	survey *scratch.Survey
}

func (r *run) config(sides [2]gate.Side[corpus.Request]) gate.Config[corpus.Request] {
	return gate.Config[corpus.Request]{Left: sides[0], Right: sides[1], Masks: corpus.Masks(), Stages: corpus.Stages(), Timeout: r.Timeout}
}

func (r *run) fill(ctx context.Context, result *gate.Result) error {
	checkout, err := scratch.ReadCheckout(ctx, r.Checkout, scratch.Runtimes[:]...)
	if err != nil {
		return err
	}
	all, err := population(checkout.Files, r.Paths)
	if err != nil {
		return err
	}
	mutants, err := r.choose(all)
	if err != nil {
		return err
	}
	result.Mutation.Population = len(all)
	result.Work = workOf(mutants)
	if mutants = scratch.Share(mutants, r.Shard); len(mutants) == 0 {
		return errors.New("there are no mutants to judge")
	}
	if r.Cases == nil {
		if r.Cases, err = corpus.Builtin(); err != nil {
			return err
		}
	}
	r.Cases = interleaved(r.Cases)
	if r.bench, err = checkout.Bench(ctx, r.Jobs); err != nil {
		return err
	}
	defer r.bench.Remove()
	var places []scratch.Place
	for _, m := range mutants {
		places = append(places, scratch.Place{File: m.file, Offset: m.from})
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

// interleaved returns the cases in the order to search them. All are made in full,
// since they will be searched many times.
func interleaved(cases []corpus.Case) (ordered []corpus.Case) {
	for _, i := range scratch.Interleave(project.NewSuite(kind.Sabline{}, cases).IDs()) {
		ordered = append(ordered, cases[i].Made())
	}
	return ordered
}

// population returns every mutant of the runtimes' own files, or of those under paths.
func population(files scratch.Patch, paths []string) (all []mutant, err error) {
	holds := func(dirs []string, name string) bool {
		return slices.ContainsFunc(dirs, func(dir string) bool { return dir == "." || strings.HasPrefix(name+"/", dir+"/") })
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool {
		return !strings.HasSuffix(name, ".go") || !holds(scratch.Runtimes[:], name) || len(paths) > 0 && !holds(paths, name)
	})
	for _, path := range paths {
		if !slices.ContainsFunc(names, func(name string) bool { return holds([]string{path}, name) }) {
			return nil, fmt.Errorf("%s holds none of the source of reference or fastrt", path)
		}
	}
	for _, name := range names {
		mutants, err := mutantsOf(name, files[name])
		if err != nil {
			return nil, err
		}
		all = append(all, mutants...)
	}
	return all, nil
}

func (o Options) choose(all []mutant) ([]mutant, error) {
	if len(o.IDs) == 0 {
		return sample(all, o.Sample, o.Seed), nil
	}
	named := slices.DeleteFunc(slices.Clone(all), func(m mutant) bool { return !slices.Contains(o.IDs, m.id) })
	gone := slices.DeleteFunc(slices.Clone(o.IDs), func(id string) bool {
		return slices.ContainsFunc(named, func(m mutant) bool { return m.id == id })
	})
	if len(gone) > 0 {
		return nil, fmt.Errorf("there is no mutant %s; an id lapses when its line is edited", strings.Join(gone, ", "))
	}
	return named, nil
}

// workOf names a run of these mutants, so that only its own shards merge.
func workOf(mutants []mutant) string {
	h := sha256.New()
	for _, m := range mutants {
		fmt.Fprintln(h, m.id)
	}
	return fmt.Sprintf("mutate %.6x", h.Sum(nil))
}

// judge returns the mutants that were given a fate, in their order.
func (r *run) judge(ctx context.Context, mutants []mutant) ([]gate.Mutant, error) {
	return scratch.Gather(ctx, r.Jobs, len(mutants), r.Judged, func(ctx context.Context, job, i int) (gate.Mutant, error) {
		m, err := r.try(ctx, r.bench.Trees[job], mutants[i], r.survey.Reaches[i])
		if err != nil {
			err = fmt.Errorf("judging mutant %s: %w", m.ID, err)
		}
		return m, err
	})
}
