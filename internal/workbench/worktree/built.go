package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"lockstep/internal/sys/capped"
	"lockstep/internal/workbench/project"
)

// ErrUnbuilt marks source that does not build, as opposed to a failure of the
// machine that builds it.
var ErrUnbuilt = errors.New("it does not build")

// A buildFailure is an ErrUnbuilt in the words of the build.
type buildFailure string

func (f buildFailure) Error() string { return string(f) }
func (buildFailure) Unwrap() error   { return ErrUnbuilt }

// A patched copy may take this many times as long to build as the unchanged one
// did, and buildSlack more. A build that runs the patched code may never end.
const (
	buildMargin = 10
	buildSlack  = 10 * time.Minute
)

// A Built is a copy of a user's project, with its sides built.
type Built struct {
	*Tree
	// Project is the user's, in the copy. Cases are to be loaded from the original,
	// so that no patch can change them.
	Project *project.Project

	limit   time.Duration // on a build
	builtAt time.Time     // when the first build ended
	kept    bool          // there is a second copy, as that build left things
}

// Build copies a project and builds its sides. The caller must remove the copy.
func Build(ctx context.Context, p *project.Project) (*Built, error) {
	tree, err := copyProject(ctx, p.Dir)
	if err != nil {
		return nil, err
	}
	b := &Built{Tree: tree, Project: p.In(tree.Source())}
	start := time.Now()
	if err := b.build(ctx); err != nil {
		tree.Remove()
		return nil, fmt.Errorf("in a scratch copy, before any change: %w", err)
	}
	b.builtAt = time.Now()
	b.limit = buildMargin*b.builtAt.Sub(start) + buildSlack
	return b, nil
}

// Restore makes the copy as it was before any patch, with all that was built in it.
// Taking a patch out would not do, since nothing says that a user's build would notice.
func (b *Built) Restore(ctx context.Context) error {
	if b.kept {
		return mirror(ctx, b.Source(), b.Path("kept"))
	}
	b.kept = true
	return copyDir(ctx, b.Path("kept"), b.Source(), asItIs)
}

// Patch restores the copy, applies patch and builds the sides. The error wraps
// [ErrUnbuilt] if a build command fails.
func (b *Built) Patch(ctx context.Context, patch Patch) error {
	if err := b.Restore(ctx); err != nil {
		return err
	}
	// Some build tools tell time in whole seconds, and a patch must be news to them.
	time.Sleep(time.Until(b.builtAt.Add(time.Second)))
	if err := b.apply(patch); err != nil {
		return err
	}
	timed, cancel := context.WithTimeout(ctx, b.limit)
	defer cancel()
	if err := b.build(timed); err != nil {
		return cmp.Or[error](ctx.Err(), buildFailure(strings.ReplaceAll(err.Error(), b.Source(), ".")))
	}
	return nil
}

// build runs the build commands. An error has the last that they said.
func (b *Built) build(ctx context.Context) error {
	said := capped.NewTail(MaxDetail * 3 / 4)
	err := b.Project.Build(ctx, said)
	if text := strings.TrimSpace(said.String()); err != nil && text != "" {
		return fmt.Errorf("%w: %s", err, text)
	}
	return err
}

// ForgetVersions spares later checks from running the sides' version commands.
func (b *Built) ForgetVersions() {
	for i := range b.Project.Sides {
		b.Project.Sides[i].Version = ""
	}
}
