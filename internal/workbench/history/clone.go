package history

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// A Clone is a scratch clone of a repository. Its maker removes it.
type Clone struct {
	Repository
	origin *Repository
}

// Clone makes a clone at root that borrows r's objects, with nothing checked out.
//
// It does the work of "git clone --shared" by steps. That command borrows nothing
// from a shallow clone, and needs a second safe.directory for another user's.
func (r *Repository) Clone(ctx context.Context, root string) (*Clone, error) {
	format, err := git(ctx, r.Root, "rev-parse", "--show-object-format")
	if err != nil {
		return nil, err
	}
	if _, err := git(ctx, r.Root, "init", "--quiet", "--object-format="+format, "--", root); err != nil {
		return nil, err
	}
	c := &Clone{Repository: Repository{Root: root, Prefix: r.Prefix}, origin: r}
	if err := c.borrowObjects(ctx); err != nil {
		return nil, err
	}
	return c, c.copyRefs(ctx)
}

// borrowObjects writes the files that gitrepository-layout(5) calls
// objects/info/alternates and shallow.
func (c *Clone) borrowObjects(ctx context.Context) error {
	theirs, err := git(ctx, c.origin.Root, "rev-parse", "--git-common-dir")
	if err != nil {
		return err
	}
	if !filepath.IsAbs(theirs) {
		theirs = filepath.Join(c.origin.Root, theirs)
	}
	ours := filepath.Join(c.Root, ".git")
	objects := filepath.ToSlash(filepath.Join(theirs, "objects"))
	if err := os.WriteFile(filepath.Join(ours, "objects", "info", "alternates"), []byte(objects+"\n"), 0o666); err != nil {
		return err
	}
	edges, err := os.ReadFile(filepath.Join(theirs, "shallow"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(ours, "shallow"), edges, 0o666)
}

// copyRefs gives the clone a HEAD, and the tags and the remote that a build may
// ask for, as "git describe" and "git submodule" do.
func (c *Clone) copyRefs(ctx context.Context) error {
	head, err := c.origin.Resolve(ctx, "HEAD")
	if err != nil {
		return err
	}
	if _, err := git(ctx, c.Root, "update-ref", "--no-deref", "HEAD", head.Hash); err != nil {
		return err
	}
	if _, err := git(ctx, c.Root, "remote", "add", "--", "origin", c.origin.Root); err != nil {
		return err
	}
	for from, to := range map[string]string{"refs/tags": "refs/tags", "refs/heads": "refs/remotes/origin"} {
		updates, err := git(ctx, c.origin.Root, "for-each-ref", "--format=create "+to+"/%(refname:lstrip=2) %(objectname)", from)
		if err == nil && updates != "" {
			_, err = gitWithInput(ctx, c.Root, updates+"\n", "update-ref", "--stdin")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Dir returns the clone's counterpart of the directory that was opened.
func (c *Clone) Dir() string { return filepath.Join(c.Root, c.Prefix) }

// CheckOut leaves the files of a commit in the clone, and no others.
func (c *Clone) CheckOut(ctx context.Context, commit Commit) error {
	// Checked first, since checkout can complain of a missing file and still succeed.
	if _, err := git(ctx, c.Root, "rev-list", "--quiet", "--objects", "--no-walk", commit.Hash, "--"); err != nil {
		if err := c.origin.fetchFiles(ctx, commit); err != nil {
			return fmt.Errorf("%s lacks files of %s, as a partial clone does, and could not fetch them: %w", c.origin.Root, commit.Short(), err)
		}
	}
	if _, err := git(ctx, c.Root, "checkout", "--quiet", "--force", "--detach", commit.Hash); err != nil {
		return err
	}
	_, err := git(ctx, c.Root, "clean", "--quiet", "-ffdx")
	return err
}

// fetchFiles makes a partial clone fetch the files of a commit, with its own
// credentials. Git has no command for that, but fetches in one batch whatever a
// diff needs, and the diff from an empty tree needs them all.
func (r *Repository) fetchFiles(ctx context.Context, commit Commit) error {
	emptyTree, err := git(ctx, r.Root, "hash-object", "-t", "tree", "--stdin")
	if err != nil {
		return err
	}
	_, err = git(ctx, r.Root, "diff-tree", "-r", "--shortstat", emptyTree, commit.Hash, "--")
	return err
}
