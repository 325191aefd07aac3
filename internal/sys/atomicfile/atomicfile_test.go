package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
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

func TestAFileBehindALinkIsReplacedWholeAndKeepsItsPermissions(t *testing.T) {
	t.Chdir(t.TempDir())
	os.WriteFile("file", []byte("old"), 0o600)
	os.Symlink("file", "link")
	os.Link("file", "as-it-was")
	if err := Write("link", []byte("new")); err != nil {
		t.Fatal(err)
	}
	if old, _ := os.ReadFile("as-it-was"); string(old) != "old" {
		t.Error("the file was written in place")
	}
	if info, err := os.Stat("file"); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the file is now %v, %v", info, err)
	}

	for range 2 {
		if err := Remove("link"); err != nil {
			t.Fatal(err)
		}
	}
	if target, _ := os.Readlink("link"); target != "file" || exists("file") {
		t.Errorf("after Remove the link leads to %q, and the file exists: %v", target, exists("file"))
	}
}

func TestAnOpenDescriptorIsAddedTo(t *testing.T) {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	log.WriteString("before ")
	path := fmt.Sprint("/dev/fd/", log.Fd())
	err = errors.Join(Probe(path), Remove(path), Write(path, []byte("after")))
	if got, _ := os.ReadFile(log.Name()); err != nil || string(got) != "before after" {
		t.Errorf("the log holds %q: %v", got, err)
	}
}

func TestCreateReplacesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	first := Create("file", []byte("first"))
	second := Create("file", []byte("second"))
	got, _ := os.ReadFile("file")
	entries, _ := os.ReadDir(".")
	if first != nil || !errors.Is(second, fs.ErrExist) || string(got) != "first" || len(entries) != 1 {
		t.Errorf("got %v and %v; the file holds %q, and the directory %v", first, second, got, entries)
	}
}

func TestProbeClearsOnlyWhatAKilledWriterLeft(t *testing.T) {
	t.Chdir(t.TempDir())
	abandoned := tempPrefix + rand.Text()
	ages := map[string]time.Duration{abandoned: 2 * time.Hour, tempPrefix + rand.Text(): 0, tempPrefix + "notes": 2 * time.Hour}
	for name, age := range ages {
		os.WriteFile(name, nil, 0o666)
		os.Chtimes(name, time.Time{}, time.Now().Add(-age))
	}
	Probe("report")
	for name := range ages {
		if exists(name) == (name == abandoned) {
			t.Errorf("%s exists: %v", name, exists(name))
		}
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
