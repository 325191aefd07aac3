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
	// Sample mutants are chosen by Seed, unless IDs names them.
	Sample int
	Seed   uint64
	IDs    []string
	Shard  gate.Shard
	// Least is the score, in per cent, below which the verdict is red.
	Least float64
}

// Carry carries out a plan. judge is to call [Plan.Choose], and add the baseline and
// the mutants' fates to the result. Carry then gives the verdict.
func (p Plan) Carry(ctx context.Context, judge func(*gate.Result) error) *gate.Result {
	m := &gate.Mutation{Least: p.Least}
	result := &gate.Result{Command: "mutate", Shard: p.Shard, Mutation: m}
	if len(p.IDs) == 0 {
		result.Seed = &p.Seed
	}
	err := judge(result)
	result.Complete = err == nil && ctx.Err() == nil
	switch {
	case ctx.Err() != nil:
		result.Verdict, result.Reason = gate.Broken, "interrupted"
	case err != nil:
		result.Verdict, result.Reason = gate.Broken, err.Error()
	case m.Count(gate.Unbuilt) == len(m.Mutants):
		result.Verdict, result.Reason = gate.Broken, "no mutant built"
	case m.Score() < m.Least:
		result.Verdict = gate.Red
	default:
		result.Verdict = gate.Green
	}
	return result
}

// Choose returns the mutants of the plan's shard, and notes in result what they were
// chosen from.
func (p Plan) Choose(ctx context.Context, sources Sources, result *gate.Result) ([]mutator.Mutant, error) {
	all, err := sources.mutants(p.Paths)
	if err != nil {
		return nil, err
	}
	if p.Since != "" {
		changes, err := history.ChangesSince(ctx, sources.Dir, p.Since)
		if err != nil {
			return nil, err
		}
		all = slices.DeleteFunc(all, func(m mutator.Mutant) bool { return !changes.Touch(m.File, m.Line, m.LastLine()) })
		if len(all) == 0 {
			return nil, fmt.Errorf("there is no mutant in the lines that have changed since %s", p.Since)
		}
	}
	chosen, err := named(all, p.IDs)
	if err != nil {
		return nil, err
	}
	if len(p.IDs) == 0 {
		chosen = mutator.Sample(all, p.Sample, p.Seed)
	}
	result.Mutation.Population = len(all)
	result.Work = workOf(chosen)
	chosen = worktree.Share(chosen, p.Shard)
	if len(chosen) == 0 {
		return nil, errors.New("there are no mutants to judge")
	}
	return chosen, nil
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
