package injections

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"lockstep/corpus"
	"lockstep/gate"
	"lockstep/injections/internal/scratch"
	"lockstep/internal/workbench/project"
)

// A configure gives the gate's terms for a project's kind of side.
type configure[R any] func(*project.Project, context.Context, project.Options) (gate.Config[R], error)

func protocolConfig(p *project.Project, _ context.Context, o project.Options) (gate.Config[corpus.Request], error) {
	return p.ProtocolConfig(o)
}

// ownPair tries the faults of a user's pair, one at a time since a build may use
// every CPU. The sides are those of a copy of the project, and the cases are the
// project's own, so that no patch can change them.
func ownPair[R any](ctx context.Context, r *run, config configure[R], load func(project.Options) ([]gate.Case[R], error)) error {
	cases, err := load(r.check())
	if err != nil {
		return err
	}
	tree, err := scratch.Copy(ctx, r.project.Dir)
	if err != nil {
		return err
	}
	defer tree.Remove()
	copied := *r.project
	copied.Dir = tree.Source()

	if err := build(ctx, &copied); err != nil {
		return fmt.Errorf("in a scratch copy, before any change: %w", err)
	}
	cfg, err := config(&copied, ctx, r.check())
	if err != nil {
		return err
	}
	if cfg.MaxFindings = 1; r.Checked != nil {
		cfg.Progress = func(done int) { r.Checked(done, len(cases)) }
	}
	cases = scratch.Interleave(cases)
	baseline := gate.Check(ctx, cfg, cases)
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
		err = tree.With(patch, func() error {
			if err := build(ctx, &copied); err != nil {
				o = outcome{fate: gate.Unbuilt, detail: strings.ReplaceAll(err.Error(), copied.Dir, ".")}
			} else {
				o = search(ctx, r.faults[i], cfg, cases)
			}
			return nil
		})
		return o, err
	})
}

// build runs p's build commands. An error has the last that they said.
func build(ctx context.Context, p *project.Project) error {
	var said ending
	err := p.Build(ctx, &said)
	if text := bytes.TrimSpace(said); err != nil && len(text) > 0 {
		return fmt.Errorf("%w: %s", err, text)
	}
	return err
}

// An ending keeps the end of what is written to it.
type ending []byte

func (e *ending) Write(text []byte) (int, error) {
	*e = append(*e, text...)
	*e = (*e)[max(0, len(*e)-scratch.MaxDetail*3/4):]
	return len(text), nil
}
