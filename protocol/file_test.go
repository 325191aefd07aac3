package protocol

import (
	"os"
	"path/filepath"
	"testing"
)

func TestSource(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a.vel"), []byte("on disk"), 0o666); err != nil {
		t.Fatal(err)
	}
	r := Request{Dir: dir, Sources: []File{{Path: "a.vel", Data: []byte("given")}}}
	for path, want := range map[string]string{
		"a.vel":                     "given",
		"./a.vel":                   "on disk",
		filepath.Join(dir, "a.vel"): "on disk",
		".":                         "not a regular file",
		"b.vel":                     "no such file or directory",
		"b/../a.vel":                "no such file or directory",
	} {
		if f := r.Source(path); f.Path != path || string(f.Data)+f.Fault != want {
			t.Errorf("Source(%q) = %q, %q, %q; want %q", path, f.Path, f.Data, f.Fault, want)
		}
	}
	if f := ReadFile(filepath.Join(dir, "a.vel"), 2); string(f.Data) != "on " {
		t.Errorf("with a limit of 2, ReadFile gave %q, want one byte more", f.Data)
	}
}
