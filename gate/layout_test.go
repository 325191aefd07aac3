package gate

import (
	"errors"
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
	files := []File{{Name: "a", Data: []byte("one")}, {Name: "d/e/b", Data: []byte("two"), Support: true}, {Name: "link", Data: []byte("a"), Type: fs.ModeSymlink}}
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
		"a directory's mode":        func() error { return os.Chmod(in("d"), 0o700) },
		"a link for a directory":    func() error { return errors.Join(os.Rename(in("d"), in("moved")), os.Symlink("moved", in("d"))) },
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

func TestSupportFilesStayInPlaceFromCaseToCase(t *testing.T) {
	support := File{Name: "d/tool", Data: []byte("#!/bin/sh\n"), Support: true, Executable: true}
	l := layout{dir: filepath.Join(t.TempDir(), "case")}
	var made []fs.FileInfo
	for _, name := range []string{"d/one", "two"} {
		if err := l.hold([]File{{Name: name}, support}); err != nil {
			t.Fatal(err)
		}
		made = append(made, l.made[support.Name])
	}
	if made[0] != made[1] || made[1].Mode()&0o100 == 0 {
		t.Errorf("the file was made again, or has the mode %v", made[1].Mode())
	}
	if _, err := os.Stat(l.pathOf("d/one")); err == nil {
		t.Error("the first case's file is still there")
	}
}
