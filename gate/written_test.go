package gate

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestChangesToTheDirectoryAreDescribedByFile(t *testing.T) {
	files := []File{{Name: "a", Data: []byte("one\n")}, {Name: "d/b", Data: []byte("two\n"), Support: true}, {Name: "link", Data: []byte("a"), Type: fs.ModeSymlink}}
	l := layout{dir: filepath.Join(t.TempDir(), "case")}
	write := func(name, text string) error { return os.WriteFile(l.pathOf(name), []byte(text), 0o666) }
	tests := []struct {
		change func() error
		want   string
	}{
		{func() error { return nil }, ""},
		{func() error { return write("a", "one\n") }, ""},
		{func() error { return errors.Join(write("temporary", "x"), os.Remove(l.pathOf("temporary"))) }, ""},
		{func() error { return write("d/b", "TWO\n") }, "d/b: TWO\n"},
		{func() error { return write("new", "1\n2") }, "new: 1\nnew: 2\nnew (no final line feed)\n"},
		{func() error { return write("a: b", "") }, "\"a: b\" (empty)\n"},
		{func() error { return os.Chmod(l.pathOf("a"), 0o755) }, "a (executable)\na: one\n"},
		{func() error { return os.Mkdir(l.pathOf("e"), 0o777) }, "e (a directory)\n"},
		{func() error { return os.RemoveAll(l.pathOf("d")) }, "d/b (removed)\n"},
		{func() error { return os.Symlink("/", l.pathOf("up")) }, "up (a link to /)\n"},
	}
	for _, tt := range tests {
		if err := errors.Join(l.hold(files), tt.change()); err != nil {
			t.Fatal(err)
		}
		if got := string(l.changes()); got != tt.want {
			t.Errorf("got %q, want %q", got, tt.want)
		}
	}
}

func TestALongFileIsDescribedByItsDigest(t *testing.T) {
	l := layout{dir: filepath.Join(t.TempDir(), "case")}
	describe := func(last byte) string {
		if err := errors.Join(l.hold(nil), os.WriteFile(l.pathOf("big"), append(make([]byte, maxWritten), last), 0o666)); err != nil {
			t.Fatal(err)
		}
		return string(l.changes())
	}
	if a, b := describe('a'), describe('b'); a == b || len(a) > 200 {
		t.Errorf("two files that differ in their last byte are %.200q and %.200q", a, b)
	}
}
