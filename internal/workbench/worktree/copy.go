package worktree

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"lockstep/internal/sys/scratch"
	"lockstep/internal/workbench/buildlock"
)

// copyProject returns a Tree of a user's project: all that is in dir but its history.
// It waits for any build that another command is making there.
func copyProject(ctx context.Context, dir string) (*Tree, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, err
	}
	copying, done := context.WithCancel(ctx)
	defer done()
	if err := buildlock.For(dir, nil).Use(copying); err != nil {
		return nil, err
	}
	return newTree(func(t *Tree) error {
		return copyDir(ctx, t.Source(), dir, func(name, target string) string {
			// A link that stays within the project does so in the copy, and any other
			// leads where it did.
			if !filepath.IsAbs(target) {
				target = filepath.Join(dir, filepath.Dir(name), target)
			}
			if real, err := filepath.EvalSymlinks(target); err == nil {
				target = real
			}
			if within, err := filepath.Rel(dir, target); err == nil && filepath.IsLocal(within) {
				target, _ = filepath.Rel(filepath.Dir(name), within) // both are local
			}
			return target
		})
	})
}

// mirror makes the directory to hold what from does, and rewrites only what differs.
func mirror(ctx context.Context, to, from string) error {
	err := filepath.WalkDir(to, func(path string, entry fs.DirEntry, err error) error {
		name, _ := filepath.Rel(to, path) // it is under to
		if err != nil || alike(path, filepath.Join(from, name)) {
			return err
		}
		if err := scratch.RemoveAll(path); err != nil || !entry.IsDir() {
			return err
		}
		return fs.SkipDir
	})
	if err != nil {
		return err
	}
	return copyDir(ctx, to, from, asItIs)
}

// alike reports whether two paths are both directories, or are regular files of one
// length and time.
func alike(a, b string) bool {
	x, errX := os.Lstat(a)
	y, errY := os.Lstat(b)
	if errX != nil || errY != nil || x.Mode().Type() != y.Mode().Type() {
		return false
	}
	return x.IsDir() || x.Mode().IsRegular() && x.Size() == y.Size() && x.ModTime().Equal(y.ModTime())
}

func asItIs(_, target string) string { return target }

// copyDir copies the directories, regular files and links under from, with the
// files' times, which build tools go by. relink gives each link's new target.
func copyDir(ctx context.Context, to, from string, relink func(name, target string) string) error {
	ours, err := os.Stat(filepath.Dir(to))
	if err != nil {
		return err
	}
	copyEntry := func(path string, entry fs.DirEntry) error {
		info, err := entry.Info()
		if err != nil {
			return err
		}
		name, _ := filepath.Rel(from, path) // it is under from
		switch place := filepath.Join(to, name); {
		case entry.IsDir() && (entry.Name() == ".git" || os.SameFile(info, ours)): // TMPDIR may be in the project
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(place, 0o777)
		case entry.Type() == fs.ModeSymlink:
			target, err := os.Readlink(path)
			if err != nil {
				return err
			}
			return os.Symlink(relink(name, target), place)
		case entry.Type().IsRegular() && entry.Name() != ".git" && !alike(place, path):
			return copyFile(place, path, info)
		}
		return nil
	}
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err == nil {
			err = copyEntry(path, entry)
		}
		if errors.Is(err, fs.ErrNotExist) && path != from {
			err = nil // another command, at work in the project, has removed it
		}
		return cmp.Or(ctx.Err(), err)
	})
}

func copyFile(to, from string, info fs.FileInfo) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm()|0o200)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return cmp.Or(err, out.Close(), os.Chtimes(to, time.Time{}, info.ModTime()))
}
