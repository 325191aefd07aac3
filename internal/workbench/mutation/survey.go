package mutation

import (
	"cmp"
	"context"
	"slices"
	"time"

	"lockstep/gate"
	"lockstep/internal/workbench/worktree"
)

// maxBatches bounds how often the sides are started for the survey.
const maxBatches = 256

// A batch is some cases that were put to newly started sides, and what that showed.
// A side that stays running may carry something from one case to the next, so
// nothing finer would be sound. In a small suite, each case is a batch.
type batch struct {
	cases []int // indexes into the suite
	took  time.Duration
	// reaches says, for each mutant, whether these cases might notice it.
	reaches []bool
}

// survey makes a copy for each job, and there times the cases and sees what they run.
func (r *run) survey(ctx context.Context, sources Sources) error {
	jobs := min(r.Jobs, len(r.mutants))
	r.copies = make([]*worktree.Built, jobs)
	coverages := make([]*coverage, jobs)
	err := worktree.Each(ctx, jobs, jobs, func(ctx context.Context, _, i int) (err error) {
		if r.copies[i], err = worktree.Build(ctx, r.project); err != nil {
			return err
		}
		r.copies[i].ForgetVersions()
		coverages[i], err = watch(ctx, r.copies[i], sources, r.mutants)
		return err
	})
	if err != nil {
		return err
	}

	order := worktree.Interleave(r.cases.IDs())
	shares := slices.Collect(slices.Chunk(order, (len(order)+maxBatches-1)/maxBatches))
	progress := func(_ batch, done, total int) {
		if r.Surveyed != nil {
			r.Surveyed(len(order)*done/total, len(order))
		}
	}
	r.batches, err = worktree.Gather(ctx, jobs, len(shares), progress, func(ctx context.Context, job, i int) (batch, error) {
		start := time.Now()
		result, err := r.check(ctx, r.copies[job], shares[i], nil)
		if err != nil {
			return batch{}, err
		}
		b := batch{took: time.Since(start), cases: r.unskipped(shares[i], result)}
		b.reaches, err = coverages[job].take()
		if !passed(result) { // so some of its code may not have run this time
			b.reaches = slices.Repeat([]bool{true}, len(r.mutants))
		}
		return b, err
	})
	// By limit and not by time, so that the order seldom changes from run to run.
	slices.SortStableFunc(r.batches, func(a, b batch) int { return cmp.Compare(limitFor(a.took), limitFor(b.took)) })
	return err
}

// unskipped returns those of some cases that a check of them did not skip.
func (r *run) unskipped(cases []int, check *gate.Result) []int {
	ids := r.cases.IDs()
	return slices.DeleteFunc(slices.Clone(cases), func(c int) bool {
		return slices.ContainsFunc(check.Skipped, func(s gate.Skip) bool { return s.Case == ids[c] })
	})
}
