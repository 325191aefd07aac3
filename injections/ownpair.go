package injections

import (
	"context"
	"fmt"
	"strings"

	"lockstep/gate"
	"lockstep/injections/internal/scratch"
	"lockstep/internal/sys/capped"
	"lockstep/internal/workbench/project"
)

// ownPair tries the faults of a user's pair, one at a time since a build may use
// every CPU. The sides are those of a copy of the project, and the cases are the
// project's own, so that no patch can change them.
func (r *run) ownPair(ctx context.Context) error {
	cases, err := r.cases()
	if err != nil {
		return err
	}
	tree, err := scratch.Copy(ctx, r.project.Dir)
	if err != nil {
		return err
	}
	defer tree.Remove()
	copied := r.project.In(tree.Source())

	if err := build(ctx, copied); err != nil {
		return fmt.Errorf("in a scratch copy, before any change: %w", err)
	}
	baseline, err := cases.Check(ctx, copied, project.Options{Jobs: r.Jobs, Accepted: r.Accepted, MaxFindings: 1, Progress: r.Checked})
	if err != nil {
		return err
	}
	for i := range copied.Sides {
		copied.Sides[i].Version = "" // only the baseline's is reported
	}
	if err := scratch.Green(baseline); err != nil {
		return err
	}
	if err := tree.Keep(ctx); err != nil {
		return err
	}
	return r.begin(ctx, baseline, 1, func(ctx context.Context, _, i int) (o outcome, err error) {
		if err := tree.Restore(ctx); err != nil {
			return o, err
		}
		patch, err := r.faults[i].Patch(tree.FS())
		if err != nil {
			return outcome{fate: gate.Misapplied, detail: err.Error()}, nil
		}
		err = tree.With(patch, func() (err error) {
			if err := build(ctx, copied); err != nil {
				o = outcome{fate: gate.Unbuilt, detail: strings.ReplaceAll(err.Error(), copied.Dir, ".")}
				return nil
			}
			o, err = r.faults[i].search(ctx, copied, cases, project.Options{Jobs: r.Jobs, Accepted: r.Accepted})
			return err
		})
		return o, err
	})
}

// build runs p's build commands. An error has the last that they said.
func build(ctx context.Context, p *project.Project) error {
	said := capped.NewTail(scratch.MaxDetail * 3 / 4)
	err := p.Build(ctx, said)
	if text := strings.TrimSpace(said.String()); err != nil && text != "" {
		return fmt.Errorf("%w: %s", err, text)
	}
	return err
}
