// Package worktree keeps copies of a project's source that can be patched and
// built, so that the project itself is only ever read.
//
// [Build] gives a copy of a user's project with its sides built, and [Built.Patch]
// changes it. [Gather] shares out work among jobs that have a copy each.
package worktree

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"lockstep/internal/sys/scratch"
)

// A Patch is the new content of some files, by their slash-separated names.
type Patch map[string][]byte

// A Tree is a copy of some source, with room beside it for what is built.
type Tree struct {
	dir    *scratch.Dir
	source *os.Root // so that no link leads a patch out of the copy
}

// New returns a Tree of some files.
func New(files Patch) (*Tree, error) {
	return newTree(func(t *Tree) error { return t.apply(files) })
}

// newTree returns a Tree that fill has put the source in.
func newTree(fill func(*Tree) error) (*Tree, error) {
	dir, err := scratch.New()
	if err != nil {
		return nil, err
	}
	t := &Tree{dir: dir}
	if err = os.Mkdir(t.Source(), 0o777); err == nil {
		t.source, err = os.OpenRoot(t.Source())
	}
	if err == nil {
		err = fill(t)
	}
	if err != nil {
		t.Remove()
		return nil, fmt.Errorf("making a scratch copy of the source: %w", err)
	}
	return t, nil
}

// Source returns the directory of the copy.
func (t *Tree) Source() string { return t.Path("source") }

// Path returns the place for a file beside the copy.
func (t *Tree) Path(name string) string { return filepath.Join(t.dir.Path, name) }

// FS returns the copy, to read.
func (t *Tree) FS() fs.FS { return t.source.FS() }

// Remove deletes the copy and all that is beside it.
func (t *Tree) Remove() {
	if t.source != nil {
		t.source.Close()
	}
	t.dir.Remove()
}

// With calls work while patch is applied, and then takes it out again.
func (t *Tree) With(patch Patch, work func() error) (err error) {
	for name := range patch {
		was, readErr := t.source.ReadFile(name)
		switch {
		case readErr == nil:
			defer func() { err = errors.Join(err, t.source.WriteFile(name, was, 0o666)) }()
		case errors.Is(readErr, fs.ErrNotExist):
			defer t.source.Remove(name)
		default:
			return readErr
		}
	}
	if err := t.apply(patch); err != nil {
		return err
	}
	return work()
}

func (t *Tree) apply(patch Patch) error {
	for name, data := range patch {
		if err := t.source.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return err
		}
		if err := t.source.WriteFile(name, data, 0o666); err != nil {
			return err
		}
	}
	return nil
}
