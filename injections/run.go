package injections

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"lockstep/gate"
	"lockstep/internal/sys/printable"
	"lockstep/internal/workbench/project"
	"lockstep/internal/workbench/worktree"
)

// Options say how faults are looked for.
type Options struct {
	// Shard is the share of the faults to try.
	Shard gate.Shard
	// Jobs and Accepted are as in a gate.Config.
	Jobs     int
	Accepted map[string][]gate.Acceptance
	// FuzzCases, if positive, looks with that many cases of "gate fuzz" in the place
	// of "gate check". A fault is then caught only if it is reported once, in a
	// program of at most 15 lines. It is for the built-in pair.
	FuzzCases int

	// Checked, if set, is called after each case of the baseline, and Judged after
	// each fault; from one goroutine at a time.
	Checked func(done, total int)
	Judged  func(i gate.Injection, done, total int)
}

// Run tries faults on a pair, whose sides need not have been built. The gate must
// first be green with none, and the counts of comparisons in the result are of
// that check. It is red if any fault is not caught. A run that is cut short is
// broken, and has the faults that it finished. Nothing in the project is written.
func Run(ctx context.Context, p *Project, faults []Fault, opts Options) *gate.Result {
	opts.Jobs = cmp.Or(opts.Jobs, runtime.GOMAXPROCS(0))
	result := &gate.Result{Command: "inject", Work: workOf(faults, opts.FuzzCases), Shard: opts.Shard}
	r := &run{opts, p, worktree.Share(faults, opts.Shard), result}
	var err error
	switch {
	case len(r.faults) == 0:
		err = errors.New("there are no faults to try")
	case p.BuiltIn():
		err = r.builtin(ctx)
	case opts.FuzzCases > 0:
		err = errors.New("faults are looked for by fuzzing only in the built-in pair")
	default:
		err = r.ownPair(ctx)
	}
	switch {
	case ctx.Err() != nil:
		result.Verdict, result.Reason = gate.Broken, "interrupted"
	case err != nil:
		result.Verdict, result.Reason = gate.Broken, err.Error()
	case slices.ContainsFunc(result.Injections, func(i gate.Injection) bool { return i.Fate != gate.Caught }):
		result.Verdict, result.Complete = gate.Red, true
	default:
		result.Verdict, result.Complete = gate.Green, true
	}
	return result
}

// A run is one call of Run.
type run struct {
	Options
	project *project.Project
	faults  []Fault
	result  *gate.Result
}

// An outcome is what came of one fault.
type outcome struct {
	fate         gate.Fate
	caseID       string
	detail       string
	changedSides []string
}

// begin records a green baseline, and has try judge each fault, by its index.
func (r *run) begin(ctx context.Context, baseline *gate.Result, jobs int, try func(ctx context.Context, job, i int) (outcome, error)) (err error) {
	r.result.Include(baseline)
	r.result.Sides = baseline.Sides
	r.result.Injections, err = worktree.Gather(ctx, jobs, len(r.faults), r.Judged, func(ctx context.Context, job, i int) (gate.Injection, error) {
		f := r.faults[i]
		o, err := try(ctx, job, i)
		if err != nil {
			err = fmt.Errorf("trying %s: %w", f.Name, err)
		}
		return gate.Injection{
			Name: f.Name, Fault: f.Summary, Stage: f.Stage, Sides: o.changedSides,
			Fate: o.fate, Case: o.caseID, Detail: printable.Clip(o.detail, worktree.MaxDetail),
		}, err
	})
	return err
}

// workOf names a run of these faults, so that only its own shards merge.
func workOf(faults []Fault, fuzzCases int) string {
	return fmt.Sprintf("inject %.6x", sha256.Sum256(fmt.Appendf(nil, "%q %d", faults, fuzzCases)))
}
