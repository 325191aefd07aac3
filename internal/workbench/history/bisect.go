package history

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
)

// A Mark is what a bisection is told of a commit.
type Mark string

// The marks, as git spells them.
const (
	Good Mark = "good"
	Bad  Mark = "bad"
	Skip Mark = "skip"
)

// CheckWhole returns an error if r is a shallow clone that lacks some of the commits
// from good to bad. Git would pass over those, and name the oldest that it has.
func (r *Repository) CheckWhole(ctx context.Context, good, bad Commit) error {
	// At the edge of a shallow clone, a commit seems to have no parent, yet its object names one.
	roots, err := git(ctx, r.Root, "rev-list", "--max-parents=0", bad.Hash, "--not", good.Hash, "--")
	if err != nil {
		return err
	}
	for hash := range strings.FieldsSeq(roots) {
		object, err := git(ctx, r.Root, "cat-file", "commit", hash)
		if err != nil {
			return err
		}
		if header, _, _ := strings.Cut(object, "\n\n"); strings.Contains(header, "\nparent ") {
			return fmt.Errorf("%s is a shallow clone, which lacks the commits before %s; run 'git fetch --unshallow' there", r.Root, Commit{Hash: hash}.Short())
		}
	}
	return nil
}

// Bisect has git choose commits between good and bad, and asks test about each.
// It returns the first bad commit. If skipped commits hide which that is, it
// returns all that it may be, oldest first. See [Repository.CheckWhole] first.
func (c *Clone) Bisect(ctx context.Context, good, bad Commit, test func(Commit) (Mark, error)) ([]Commit, error) {
	marks := map[string]Mark{bad.Hash: Bad}
	untested := func(hash string) bool { return marks[hash] == "" }
	for step := []string{"bisect", "start", "--no-checkout", bad.Hash, good.Hash, "--"}; ; {
		// Git words its answer for people, and fails when only skipped commits are
		// left. So the end is read from the refs that it keeps.
		_, stepErr := git(ctx, c.Root, step...)
		out, err := git(ctx, c.Root, "rev-list", "--topo-order", "--reverse", "refs/bisect/bad", "--not", "--glob=refs/bisect/good-*", "--")
		switch suspects := strings.Fields(out); {
		case len(suspects) > 0 && !slices.ContainsFunc(suspects, untested):
			return c.resolveAll(ctx, suspects)
		case stepErr != nil || err != nil:
			return nil, cmp.Or(stepErr, err)
		}
		next, err := c.Resolve(ctx, "BISECT_HEAD")
		if err != nil {
			return nil, err
		}
		if !untested(next.Hash) {
			return nil, fmt.Errorf("git bisect chose %s twice", next.Short())
		}
		if marks[next.Hash], err = test(next); err != nil {
			return nil, err
		}
		step = []string{"bisect", string(marks[next.Hash]), next.Hash}
	}
}

func (r *Repository) resolveAll(ctx context.Context, refs []string) (commits []Commit, err error) {
	commits = make([]Commit, len(refs))
	for i, ref := range refs {
		if commits[i], err = r.Resolve(ctx, ref); err != nil {
			return nil, err
		}
	}
	return commits, nil
}
