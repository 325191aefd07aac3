package worktree

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// copyOf returns a copy of a project that has a file, and links to it and out.
func copyOf(t *testing.T) (tree *Tree, file, outside string) {
	if runtime.GOOS == "windows" {
		t.Skip("this test needs links and a shell")
	}
	dir := t.TempDir()
	file, outside = filepath.Join(dir, "project", "file"), filepath.Join(dir, "outside")
	for _, err := range []error{
		os.MkdirAll(filepath.Join(dir, "project", "tmp"), 0o777),
		os.WriteFile(file, []byte("in"), 0o444),
		os.WriteFile(outside, []byte("out"), 0o666),
		os.Symlink(file, filepath.Join(dir, "project", "in")),
		os.Symlink("../outside", filepath.Join(dir, "project", "out")),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("TMPDIR", filepath.Join(dir, "project", "tmp"))
	tree, err := copyProject(t.Context(), filepath.Dir(file))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(tree.Remove)
	return tree, file, outside
}

func TestNoLinkLeadsAPatchOutOfTheCopy(t *testing.T) {
	tree, file, outside := copyOf(t)
	holds := func(path, want string) {
		t.Helper()
		if got, err := os.ReadFile(path); string(got) != want {
			t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
		}
	}
	err := tree.With(Patch{"in": []byte("patched")}, func() error {
		holds(filepath.Join(tree.Source(), "file"), "patched")
		holds(file, "in")
		return nil
	})
	if err != nil {
		t.Error(err)
	}
	holds(filepath.Join(tree.Source(), "file"), "in")
	holds(filepath.Join(tree.Source(), "out"), "out")
	if err := tree.With(Patch{"out": []byte("patched")}, func() error { return nil }); err == nil {
		t.Error("a file outside the copy was patched")
	}
	holds(outside, "out")
}

func TestAMirrorUndoesEveryKindOfChange(t *testing.T) {
	tree, _, _ := copyOf(t)
	in := func(name string) string { return filepath.Join(tree.Source(), name) }
	list := func() map[string]string {
		found := map[string]string{}
		fs.WalkDir(tree.FS(), ".", func(name string, entry fs.DirEntry, _ error) error {
			text, _ := os.ReadFile(in(name))
			found[name] = entry.Type().String() + string(text)
			return nil
		})
		return found
	}
	want := list()
	err := errors.Join(
		copyDir(t.Context(), tree.Path("kept"), tree.Source(), asItIs),
		tree.apply(Patch{"file": []byte("IN"), "new/object": nil}),
		os.Chtimes(in("file"), time.Time{}, time.Now().Add(time.Second)),
		os.Remove(in("in")), os.Mkdir(in("in"), 0o777),
		os.RemoveAll(in("tmp")),
		mirror(t.Context(), tree.Source(), tree.Path("kept")),
	)
	if diff := cmp.Diff(want, list()); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}
