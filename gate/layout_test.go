package gate

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// describe lists all that a side could tell of dir, but times.
func describe(t *testing.T, dir string) (listing string) {
	t.Helper()
	err := filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		data, _ := os.ReadFile(name) // none for a directory
		listing += fmt.Sprintf("%s %v %q\n", name, info.Mode(), data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return listing
}

func TestALayoutUndoesWhateverASideDid(t *testing.T) {
	files := []File{{Name: "a", Data: []byte("one")}, {Name: "d/e/b", Data: []byte("two")}, {Name: "link", Data: []byte("a"), Type: fs.ModeSymlink}}
	l := layout{dir: filepath.Join(t.TempDir(), "case")}
	in := func(name string) string { return filepath.Join(l.dir, name) }
	if err := l.hold(files); err != nil {
		t.Fatal(err)
	}
	want := describe(t, l.dir)
	for name, change := range map[string]func() error{
		"nothing":                   func() error { return nil },
		"a write of the same size":  func() error { return os.WriteFile(in("d/e/b"), []byte("TWO"), 0) },
		"a write through a link":    func() error { return os.WriteFile(in("link"), []byte("ONE"), 0) },
		"a new file":                func() error { return os.WriteFile(in("d/new"), nil, 0o666) },
		"a link removed":            func() error { return os.Remove(in("link")) },
		"a file in another's place": func() error { return os.Rename(in("d/e/b"), in("a")) },
		"a mode":                    func() error { return os.Chmod(in("a"), 0o400) },
		"all removed":               func() error { return os.RemoveAll(l.dir) },
		"another case":              func() error { return l.hold([]File{{Name: "a", Data: []byte("ONE")}, files[1], files[2]}) },
	} {
		if err := change(); err != nil {
			t.Fatal(err)
		}
		if err := l.hold(files); err != nil {
			t.Fatal(err)
		}
		if got := describe(t, l.dir); got != want {
			t.Errorf("after %s the directory holds\n%s\nand not\n%s", name, got, want)
		}
	}
}
