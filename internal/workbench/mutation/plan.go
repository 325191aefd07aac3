package mutation

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"lockstep/gate"
	"lockstep/internal/workbench/history"
	"lockstep/internal/workbench/mutator"
	"lockstep/internal/workbench/worktree"
)

// A Plan says which mutants are judged, and what score is enough.
type Plan struct {
	// Paths, if any, are the only files and directories to mutate. They are
	// slash-separated, from the directory of the sources.
	Paths []string
	// Since, if set, is a git ref. Only lines that have changed since then are mutated.
	Since string
	// Sample mutants and SizeSample size mutants are chosen by Seed, unless IDs names them.
	Sample, SizeSample int
	Seed               uint64
	IDs                []string
	Shard              gate.Shard
	// Least and SizeLeast are the scores, in per cent, below which the verdict is red.
	Least, SizeLeast float64
}

// Carry carries out a plan. judge is to call [Plan.Choose], and add the baseline and
// the mutants' fates to the result. Carry then sets the size mutants apart, and gives the verdict.
func (p Plan) Carry(ctx context.Context, judge func(*gate.Result) error) *gate.Result {
	m := &gate.Mutation{Least: p.Least}
	result := &gate.Result{Command: "mutate", Shard: p.Shard, Mutation: m}
	if len(p.IDs) == 0 {
		result.Seed = &p.Seed
	}
	err := judge(result)
	result.Complete = err == nil && ctx.Err() == nil
	noneBuilt := m.Count(gate.Unbuilt) == len(m.Mutants)
	setSizesApart(m)
	switch {
	case ctx.Err() != nil:
		result.Verdict, result.Reason = gate.Broken, "interrupted"
	case err != nil:
		result.Verdict, result.Reason = gate.Broken, err.Error()
	case noneBuilt:
		result.Verdict, result.Reason = gate.Broken, "no mutant built"
	case m.FallsShort():
		result.Verdict = gate.Red
	default:
		result.Verdict = gate.Green
	}
	return result
}

func setSizesApart(m *gate.Mutation) {
	all := m.Mutants
	m.Mutants = nil
	for _, mutant := range all {
		sample := m
		if mutator.IsSizeKind(mutant.Kind) {
			sample = m.Sizes
		}
		sample.Mutants = append(sample.Mutants, mutant)
	}
}

// Choose returns the mutants of the plan's shard, and notes in result what they were
// chosen from.
func (p Plan) Choose(ctx context.Context, sources Sources, result *gate.Result) ([]mutator.Mutant, error) {
	ordinary, sizes, err := p.populations(ctx, sources)
	if err != nil {
		return nil, err
	}
	chosen, err := named(slices.Concat(ordinary, sizes), p.IDs)
	if err != nil {
		return nil, err
	}
	if len(p.IDs) == 0 {
		chosen = slices.Concat(mutator.Sample(ordinary, p.Sample, p.Seed), mutator.Sample(sizes, p.SizeSample, p.Seed))
	}
	result.Mutation.Population = len(ordinary)
	if p.SizeSample > 0 || slices.ContainsFunc(chosen, func(m mutator.Mutant) bool { return mutator.IsSizeKind(m.Kind) }) {
		result.Mutation.Sizes = &gate.Mutation{Population: len(sizes), Least: p.SizeLeast}
	}
	result.Work = workOf(chosen)
	chosen = worktree.Share(chosen, p.Shard)
	if len(chosen) == 0 {
		return nil, errors.New("there are no mutants to judge")
	}
	return chosen, nil
}

// populations returns the mutants that the plan may choose from.
func (p Plan) populations(ctx context.Context, sources Sources) (ordinary, sizes []mutator.Mutant, err error) {
	if ordinary, err = sources.mutants(p.Paths); err != nil {
		return nil, nil, err
	}
	if p.SizeSample > 0 || len(p.IDs) > 0 {
		if sizes, err = sources.sizeMutants(p.Paths); err != nil {
			return nil, nil, err
		}
	}
	if p.SizeSample > 0 && len(sizes) == 0 {
		return nil, nil, errors.New("these files have no size mutants, which are made only of Go")
	}
	if p.Since == "" {
		return ordinary, sizes, nil
	}
	changes, err := history.ChangesSince(ctx, sources.Dir, p.Since)
	if err != nil {
		return nil, nil, err
	}
	unchanged := func(m mutator.Mutant) bool { return !changes.Touch(m.File, m.Line, m.LastLine()) }
	ordinary = slices.DeleteFunc(ordinary, unchanged)
	sizes = slices.DeleteFunc(sizes, unchanged)
	if len(ordinary)+len(sizes) == 0 {
		return nil, nil, fmt.Errorf("there is no mutant in the lines that have changed since %s", p.Since)
	}
	return ordinary, sizes, nil
}

// named returns the mutants that have some ids.
func named(all []mutator.Mutant, ids []string) ([]mutator.Mutant, error) {
	found := slices.DeleteFunc(slices.Clone(all), func(m mutator.Mutant) bool { return !slices.Contains(ids, m.ID) })
	gone := slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
		return slices.ContainsFunc(found, func(m mutator.Mutant) bool { return m.ID == id })
	})
	if len(gone) > 0 {
		return nil, fmt.Errorf("there is no mutant %s; an id lapses when its line is edited", strings.Join(gone, ", "))
	}
	return found, nil
}

// workOf names a run of these mutants, so that only its own shards merge.
func workOf(mutants []mutator.Mutant) string {
	h := sha256.New()
	for _, m := range mutants {
		fmt.Fprintln(h, m.ID)
	}
	return fmt.Sprintf("mutate %.6x", h.Sum(nil))
}
