package builtin

import (
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"lockstep/internal/testing/testenv"
	"lockstep/internal/workbench/mutator"
	"lockstep/internal/workbench/worktree"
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
		patch, watched, err := probes(worktree.Patch{"p.go": []byte(before + after)}, []mutator.Place{{File: "p.go", Offset: len(before)}})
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

// A place that was lost would seem to be in no later case, and its mutants would survive untried.
func TestAPlaceIsNotLostToAWriteFromAnotherGoroutine(t *testing.T) {
	const program = `package main

import ("io"; "m/probe")

func main() {
	probe.Serve(func(_ io.Reader, out io.Writer) error {
		stop, stopped := make(chan bool, 1), make(chan bool)
		go func() {
			for len(stop) == 0 { out.Write(nil) }
			close(stopped)
		}()
		for i := range 50_000_000 { probe.Reach(i % 2) }
		stop <- true
		<-stopped
		out.Write(nil)
		for place := range 3 { probe.Reach(place) }
		_, err := out.Write(nil)
		return err
	})(nil, io.Discard)
}`
	dir := t.TempDir()
	err := os.CopyFS(dir, fstest.MapFS{
		"go.mod":         {Data: []byte("module m\ngo 1.22\n")},
		"main.go":        {Data: []byte(program)},
		"probe/probe.go": {Data: []byte(strings.Replace(probeSource, "PLACES", "3", 1))},
		"log":            {},
	})
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(testenv.Program(t, "go"), "run", ".", "log")
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	log, err := os.ReadFile(filepath.Join(dir, "log"))
	if !strings.HasSuffix(string(log), "0\n1\n2\n") {
		t.Errorf("the log ends with %q (%v), want the places 0, 1 and 2", log[max(0, len(log)-12):], err)
	}
}

func TestWhatIsBuiltCannotTakeAllMemory(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux holds a process to this limit")
	}
	tree, err := new(Checkout).copy()
	if err != nil {
		t.Fatal(err)
	}
	defer tree.Remove()
	if err := tree.Run(t.Context(), "sh", "-c", `[ "$(ulimit -H -d)" = 2097152 ]`); err != nil {
		t.Error(err)
	}
}

func TestAVendoredCheckoutBuildsWithNothingElse(t *testing.T) {
	testenv.Program(t, "go")
	files := fstest.MapFS{}
	for name, text := range map[string]string{
		"go.mod":                         "module m\ngo 1.21\nrequire example.test/dep v1.0.0\n",
		"go.sum":                         "",
		"cmd/a/main.go":                  "package main\nimport \"example.test/dep\"\nfunc main() { dep.F() }\n",
		vendorList:                       "# example.test/dep v1.0.0\n## explicit; go 1.21\nexample.test/dep\n",
		"vendor/example.test/dep/dep.go": "package dep\nfunc F() {}\n",
	} {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOPROXY", "off")
	t.Setenv("GOFLAGS", "-mod=mod")
	checkout, err := ReadCheckout(t.Context(), dir, "a")
	if err != nil {
		t.Fatal(err)
	}
	tree, err := checkout.copy()
	if err != nil {
		t.Fatal(err)
	}
	defer tree.Remove()
	if _, err := tree.Build(t.Context(), "a", "a"); err != nil {
		t.Error(err)
	}
}
