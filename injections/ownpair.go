package injections

import (
	"context"
	"errors"

	"lockstep/gate"
	"lockstep/internal/workbench/project"
	"lockstep/internal/workbench/worktree"
)

// ownPair tries the faults of a user's pair, one at a time since a build may use
// every CPU. The sides are those of a copy of the project, and the cases are the
// project's own, so that no patch can change them.
func (r *run) ownPair(ctx context.Context) error {
	cases, err := r.project.Suite(project.Options{})
	if err != nil {
		return err
	}
	copied, err := worktree.Build(ctx, r.project)
	if err != nil {
		return err
	}
	defer copied.Remove()
	baseline, err := cases.Check(ctx, copied.Project, project.Options{Jobs: r.Jobs, Accepted: r.Accepted, MaxFindings: 1, Progress: r.Checked})
	if err != nil {
		return err
	}
	if err := worktree.Green(baseline); err != nil {
		return err
	}
	copied.ForgetVersions()
	cases = cases.Pick(worktree.Interleave(cases.IDs()))
	return r.begin(ctx, baseline, 1, func(ctx context.Context, _, i int) (outcome, error) {
		if err := copied.Restore(ctx); err != nil {
			return outcome{}, err
		}
		patch, err := r.faults[i].Patch(copied.FS())
		if err != nil {
			return outcome{fate: gate.Misapplied, detail: err.Error()}, nil
		}
		switch err := copied.Patch(ctx, patch); {
		case errors.Is(err, worktree.ErrUnbuilt):
			return outcome{fate: gate.Unbuilt, detail: err.Error()}, nil
		case err != nil:
			return outcome{}, err
		}
		return r.faults[i].search(ctx, copied.Project, cases, project.Options{Jobs: r.Jobs, Accepted: r.Accepted})
	})
}
