// Package mutation measures how much a user's gate would notice, and mends what it
// would not.
//
// [Run] makes small changes to the source of a side, one at a time and in copies of
// the project, and counts those that turn the gate red. [Kill] looks for a case that
// catches one that did not. A [Plan] chooses the mutants, of the built-in pair too.
package mutation

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"time"

	"lockstep/gate"
	"lockstep/internal/workbench/mutator"
	"lockstep/internal/workbench/project"
	"lockstep/internal/workbench/worktree"
)

// Options say how a project's mutants are judged.
type Options struct {
	Plan
	// EveryCase puts to a mutant even the cases that never run the changed code.
	EveryCase bool
	// Jobs is how many mutants are built and judged at once; 0 means one for each CPU.
	Jobs     int
	Accepted map[string][]gate.Acceptance

	// Checked and Surveyed, if set, are told how many cases of the baseline have been
	// checked and then timed. Judged is called after each mutant. They are called from
	// one goroutine at a time.
	Checked, Surveyed func(done, total int)
	Judged            func(m gate.Mutant, done, total int)
}

// Run judges mutants. The gate must first be green with none, and the counts of
// comparisons in the result are of that check. A run that is cut short is broken,
// and has the mutants that it finished. Nothing in the project is written.
func Run(ctx context.Context, p *project.Project, o Options) *gate.Result {
	o.Jobs = cmp.Or(o.Jobs, runtime.GOMAXPROCS(0))
	r := &run{Options: o, project: p}
	defer r.removeCopies()
	return o.Carry(ctx, func(result *gate.Result) error { return r.fill(ctx, result) })
}

// A run is one call of Run.
type run struct {
	Options
	project *project.Project
	cases   project.Suite
	mutants []mutator.Mutant

	clean   *worktree.Built   // which is never patched
	copies  []*worktree.Built // one for each job
	batches []batch           // the quickest first
}

func (r *run) fill(ctx context.Context, result *gate.Result) error {
	sources, err := readSources(r.project)
	if err != nil {
		return err
	}
	if r.cases, err = r.project.Suite(project.Options{}); err != nil {
		return err
	}
	for _, id := range r.cases.IDs() {
		delete(sources.Files, id) // a case may be in the language of the side
	}
	if r.mutants, err = r.Choose(ctx, sources, result); err != nil {
		return err
	}
	baseline, err := r.checkBaseline(ctx)
	if err != nil {
		return err
	}
	result.Include(baseline)
	result.Sides = baseline.Sides
	if err := r.survey(ctx, sources); err != nil {
		return err
	}
	result.Mutation.Mutants, err = worktree.Gather(ctx, len(r.copies), len(r.mutants), r.Judged, r.judge)
	if m := result.Mutation; r.Sample > 0 && m.Count(gate.Survived) >= suspiciouslyMany && m.Score() == 0 {
		result.Remarks = append(result.Remarks, gate.Remark{
			Text: "no mutant was caught; a side runs its mutants only if its command names, by a relative path, what is built from mutate.sources",
		})
	}
	return err
}

// suspiciouslyMany is how many survivors, with none caught, suggest that no mutant ran.
const suspiciouslyMany = 5

// checkBaseline builds the clean copy, and returns its check if that is green.
func (r *run) checkBaseline(ctx context.Context) (baseline *gate.Result, err error) {
	if r.clean, err = worktree.Build(ctx, r.project); err != nil {
		return nil, err
	}
	defer r.clean.ForgetVersions()
	baseline, err = r.cases.Check(ctx, r.clean.Project, project.Options{Jobs: r.Jobs, Accepted: r.Accepted, MaxFindings: 1, Progress: r.Checked})
	if err != nil {
		return nil, err
	}
	if err = worktree.Green(baseline); len(baseline.Findings) > 0 {
		return nil, fmt.Errorf("%w; mend it, or accept it with gate accept", err)
	}
	return baseline, err
}

// check puts some of the cases to the sides of a copy, one at a time, until there is a finding.
func (r *run) check(ctx context.Context, copied *worktree.Built, cases []int, limit func(string, time.Duration) time.Duration) (*gate.Result, error) {
	o := project.Options{Jobs: 1, Accepted: r.Accepted, MaxFindings: 1, KnownLively: true, TimeLimit: limit}
	result, err := r.cases.Pick(cases).Check(ctx, copied.Project, o)
	return result, cmp.Or(ctx.Err(), err)
}

// passed reports whether a check judged all its cases and found nothing. Its verdict
// says more, which only a whole suite is held to.
func passed(result *gate.Result) bool { return result.Complete && len(result.Findings) == 0 }

func (r *run) removeCopies() {
	for _, copied := range append(r.copies, r.clean) {
		if copied != nil {
			copied.Remove()
		}
	}
}
