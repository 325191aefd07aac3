package scratch

import (
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestAProbeRunsWheneverItsPlaceWould(t *testing.T) {
	for source, want := range map[string]string{
		`var x = ^1`:                      `var x = 1`,
		`var x = func() { a := ^1 }`:      `var x = func() { @a := 1 }`,
		`func f() { g(); if a ^== b {} }`: `func f() { g(); @if a == b {} }`,
		`func f() { if a { g(); ^h() } }`: `func f() { if a { g(); @h() } }`,
		`func f() { switch a {case ^1:}}`: `func f() { @switch a {case 1:}}`,
		`func f() { L: for a ^!= b {} }`:  `func f() {@ L: for a != b {} }`,
	} {
		before, after, _ := strings.Cut("package p\n"+source, "^")
		patch, watched, err := probes(Patch{"p.go": []byte(before + after)}, []Place{{"p.go", len(before)}})
		if err != nil {
			t.Fatal(err)
		}
		text := before + after
		if watched[0] {
			text = string(patch["p.go"])
		}
		if _, err := parser.ParseFile(token.NewFileSet(), "p.go", text, 0); err != nil {
			t.Error(err)
		}
		if _, got, _ := strings.Cut(strings.ReplaceAll(text, "lockstepProbe.Reach(0); ", "@"), "\n"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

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
	tree, err := Copy(t.Context(), filepath.Dir(file))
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

func TestWhatIsBuiltCannotTakeAllMemory(t *testing.T) {
	tree, _, _ := copyOf(t)
	if err := tree.Run(t.Context(), "sh", "-c", `[ "$(ulimit -H -d)" = 2097152 ]`); err != nil {
		t.Error(err)
	}
}
