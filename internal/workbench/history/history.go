// Package history reads a git repository, and puts its commits in scratch
// clones. It changes nothing in the repository that it was opened on, except that
// git fetches into a partial clone the files of the commits that are wanted.
//
// Start with [Open]. A [Clone] holds one commit at a time, and can [Clone.Bisect].
package history

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A Repository is a user's checkout.
type Repository struct {
	Root string
	// Prefix is the directory that was opened, from Root.
	Prefix string
}

// A Commit is a commit's full hash, and the first line of its message.
type Commit struct {
	Hash, Subject string
}

// Short returns the first twelve digits of the hash.
func (c Commit) Short() string { return c.Hash[:12] }

func (c Commit) String() string { return c.Short() + " " + c.Subject }

// Open returns the repository that holds dir.
func Open(ctx context.Context, dir string) (*Repository, error) {
	out, err := git(ctx, dir, "rev-parse", "--show-toplevel", "--show-prefix")
	if err != nil {
		return nil, fmt.Errorf("the sides are built from commits, so this needs git and a checkout: %w", err)
	}
	root, prefix, _ := strings.Cut(out, "\n")
	return &Repository{Root: filepath.Clean(root), Prefix: filepath.Clean(prefix)}, nil
}

// Resolve returns the commit that a hash, a tag, a branch or the like stands for.
func (r *Repository) Resolve(ctx context.Context, ref string) (Commit, error) {
	// In two steps, since a suffix would become part of a ref such as ":/text".
	hash, err := git(ctx, r.Root, "rev-parse", "--verify", "--end-of-options", ref)
	if err == nil {
		hash, err = git(ctx, r.Root, "rev-parse", "--verify", hash+"^{commit}")
	}
	if err != nil || strings.HasPrefix(hash, "^") {
		return Commit{}, fmt.Errorf("%q names no commit in %s; if the clone is shallow or lacks tags, fetch them", ref, r.Root)
	}
	subject, err := git(ctx, r.Root, "log", "-1", "--no-show-signature", "--format=%s", hash, "--")
	return Commit{hash, subject}, err
}

// Uncommitted returns the files that are changed, or new and not ignored, as
// slash-separated paths from Root.
func (r *Repository) Uncommitted(ctx context.Context) (paths []string, err error) {
	out, err := git(ctx, r.Root, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
	for entry := range strings.SplitSeq(out, "\x00") {
		if entry != "" {
			paths = append(paths, entry[len("XY "):])
		}
	}
	return paths, err
}

// git runs git in dir, and returns its output without the last newline.
func git(ctx context.Context, dir string, args ...string) (string, error) {
	return gitWithInput(ctx, dir, "", args...)
}

func gitWithInput(ctx context.Context, dir, input string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "-c", "core.hooksPath=" + os.DevNull}, args...)...)
	cmd.Dir = dir
	cmd.Stdin = strings.NewReader(input)
	cmd.Env = slices.DeleteFunc(cmd.Environ(), namesRepository)
	out, err := cmd.Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("git %s: %s", args[0], bytes.TrimSpace(append(failure.Stderr, out...)))
	}
	if err != nil {
		return "", err
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

// namesRepository reports whether a NAME=VALUE pair would turn git from a clone
// to the user's repository. Git sets these for a hook.
func namesRepository(pair string) bool {
	name, _, _ := strings.Cut(pair, "=")
	return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"}, name)
}
