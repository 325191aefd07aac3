package atomicfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWriteKeepsLinksAndLeavesNothingElse(t *testing.T) {
	dir := t.TempDir()
	file, link := filepath.Join(dir, "file"), filepath.Join(dir, "link")
	if err := os.Symlink("file", link); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{file, file, link} {
		if err := Write(path, []byte(path)); err != nil {
			t.Fatal(err)
		}
		if got, _ := os.ReadFile(file); string(got) != path {
			t.Errorf("after writing %s, the file holds %q", path, got)
		}
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 2 {
		t.Errorf("the directory holds %v, want the file and the link", entries)
	}
}

func TestProbeForetellsWrite(t *testing.T) {
	t.Chdir(t.TempDir())
	os.Mkdir("dir", 0o777)
	os.WriteFile("file", []byte("old"), 0o666)
	for link, target := range map[string]string{"to-file": "file", "to-new": "dir/new", "to-nowhere": "missing/new", "loop": "loop"} {
		if err := os.Symlink(target, link); err != nil {
			t.Fatal(err)
		}
	}
	writable := map[string]bool{
		"new": true, "file": true, "to-file": true, "to-new": true, os.DevNull: true,
		"dir": false, "file/new": false, "missing/new": false, "to-nowhere": false, "loop": false, strings.Repeat("n", 300): false,
	}
	for path, want := range writable {
		if err := Probe(path); (err == nil) != want {
			t.Errorf("Probe(%q) = %v", path, err)
		}
	}
	old, _ := os.ReadFile("file")
	if entries, _ := os.ReadDir("."); len(entries) != 6 || string(old) != "old" {
		t.Errorf("probing left %v, and %q in the file", entries, old)
	}
	for path, want := range writable {
		if err := Write(path, nil); (err == nil) != want {
			t.Errorf("Write(%q) = %v", path, err)
		}
	}
}

func TestAnErrorNamesTheFileAskedFor(t *testing.T) {
	path := filepath.Join(t.TempDir(), "missing", "report.json")
	if err := Write(path, nil); err == nil || !strings.HasPrefix(err.Error(), "write "+path+": ") {
		t.Errorf("got %v, want an error that names %s", err, path)
	}
}
