// Package scratch keeps a copy of a project's source that can be patched and
// built, so that the project itself is only ever read.
package scratch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"lockstep/internal/sys/proc"
	tempdir "lockstep/internal/sys/scratch"
)

// A Patch is the new content of some files, by their slash-separated names.
type Patch map[string][]byte

// A Tree is a copy of some source, with room beside it for what is built.
type Tree struct {
	dir    *tempdir.Dir
	source *os.Root // so that no link leads a patch out of the copy
}

// newTree returns a Tree that fill has put the source in.
func newTree(fill func(source string) error) (*Tree, error) {
	dir, err := tempdir.New()
	if err != nil {
		return nil, err
	}
	t := &Tree{dir: dir}
	if err = errors.Join(os.Mkdir(t.Source(), 0o777), os.Mkdir(t.Path("work"), 0o777)); err == nil {
		err = fill(t.Source())
	}
	if err == nil {
		t.source, err = os.OpenRoot(t.Source())
	}
	if err != nil {
		t.dir.Remove()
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
	t.source.Close()
	t.dir.Remove()
}

// With calls work while patch is applied, and then takes it out again.
func (t *Tree) With(patch Patch, work func() error) (err error) {
	for name, data := range patch {
		was, readErr := t.source.ReadFile(name)
		switch {
		case readErr == nil:
			defer func() { err = errors.Join(err, t.source.WriteFile(name, was, 0o666)) }()
		case errors.Is(readErr, fs.ErrNotExist):
			defer t.source.Remove(name)
		default:
			return readErr
		}
		if err := write(t.source, name, data); err != nil {
			return err
		}
	}
	return work()
}

func write(root *os.Root, name string, data []byte) error {
	if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	return root.WriteFile(name, data, 0o666)
}

// Run runs a program, confined, beside the copy. Its temporary files go there too.
func (t *Tree) Run(ctx context.Context, words ...string) error {
	words = t.Confined(words)
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Dir = t.Path("work")
	cmd.Env = append(cmd.Environ(), "TMPDIR="+t.dir.Path)
	_, err := output(cmd)
	return err
}

// output is cmd.Output, with what the command said in the error. It leaves no
// process behind.
func output(cmd *exec.Cmd) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := proc.Run(cmd); err != nil {
		return nil, fmt.Errorf("%w: %s", err, bytes.TrimSpace(stderr.Bytes()))
	}
	return stdout.Bytes(), nil
}
