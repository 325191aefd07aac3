package mutate

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"lockstep/corpus"
	"lockstep/gate"
	"lockstep/injections/internal/builtin"
	"lockstep/internal/testing/schematest"
	"lockstep/internal/testing/testenv"
	"lockstep/reports"
)

// planted has one mutant on each line but the first, whose fate ends the line.
const planted = `package fastrt
var _ = []any{nil}[len([]byte(""))] // caught
func unused() bool { return true } // survived
var _ [1]int = [...]int{len([]int{})} // unbuilt
`

// The two case files share a program, which is refused in the first and runs in the second.
// A check counts it by the first, which a search for a mutant does not reach first.
const (
	firstCases = `lockstep.cases/1
-- case empty --
-- main.vel --
fn main() { }
-- case refused --
allow = "clock"
error = "E310 main.vel:1"
-- main.vel --
fn main() uses io { print(1) }
`
	secondCases = `lockstep.cases/1
-- case allowed --
allow = "io"
-- main.vel --
fn main() uses io { print(1) }
-- stdout --
1
`
)

func TestMutantsOfARealRuntime(t *testing.T) {
	testenv.Program(t, "go")
	checkout, err := builtin.ReadCheckout(t.Context(), testenv.Root(t), builtin.Runtimes[:]...)
	if err != nil {
		t.Fatal(err)
	}
	files := fstest.MapFS{
		"fastrt/planted.go": {Data: []byte(planted)},
		"cases/a.txtar":     {Data: []byte(firstCases)},
		"cases/b.txtar":     {Data: []byte(secondCases)},
	}
	for name, data := range checkout.Files {
		files[name] = &fstest.MapFile{Data: data}
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	t.Chdir(filepath.Join(dir, "cases")) // so that each file is a subject
	cases, err := corpus.Load(".")
	if err != nil {
		t.Fatal(err)
	}
	result := Run(t.Context(), Options{Checkout: dir, Paths: []string{"fastrt/planted.go"}, Sample: 9, Least: 51, Cases: cases, Jobs: 2, Timeout: time.Minute})
	if m := result.Mutation; result.Verdict != gate.Red || m.Population != 3 || len(m.Mutants) != 3 || m.Score() != 50 {
		t.Fatalf("got %s (%s) of %+v, want red at 50%%", result.Verdict, result.Reason, m)
	}
	if p := result.Programs; result.Cases != 3 || p.Distinct != 2 || p.OK != 1 {
		t.Errorf("the baseline has %d cases of the programs %+v, want 3 of 2, of which 1 finished", result.Cases, p)
	}
	var report strings.Builder
	if err := errors.Join(reports.JSON(&report, result), schematest.Validate(reports.JSONSchema, report.String())); err != nil {
		t.Error(err)
	}
	for _, m := range result.Mutation.Mutants {
		if line := strings.Split(planted, "\n")[m.Line-1]; !strings.HasSuffix(line, string(m.Fate)) || !strings.Contains(m.Diff, "\n-"+line) {
			t.Errorf("%s: got %+v", line, m)
		}
	}
}
