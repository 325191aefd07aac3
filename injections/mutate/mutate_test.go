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

func TestMutantsOfARealRuntime(t *testing.T) {
	testenv.Program(t, "go")
	checkout, err := builtin.ReadCheckout(t.Context(), testenv.Root(t), builtin.Runtimes[:]...)
	if err != nil {
		t.Fatal(err)
	}
	program := &fstest.MapFile{Data: []byte("fn main() { }")}
	files := fstest.MapFS{"fastrt/planted.go": {Data: []byte(planted)}, "cases/a.vel": program, "cases/same.vel": program}
	for name, data := range checkout.Files {
		files[name] = &fstest.MapFile{Data: data}
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	cases, err := corpus.Load(filepath.Join(dir, "cases"))
	if err != nil {
		t.Fatal(err)
	}
	result := Run(t.Context(), Options{Checkout: dir, Paths: []string{"fastrt/planted.go"}, Sample: 9, Least: 51, Cases: cases, Jobs: 2, Timeout: time.Minute})
	if m := result.Mutation; result.Verdict != gate.Red || m.Population != 3 || len(m.Mutants) != 3 || m.Score() != 50 {
		t.Fatalf("got %s (%s) of %+v, want red at 50%%", result.Verdict, result.Reason, m)
	}
	if result.Cases != 2 || result.Programs.Distinct != 1 {
		t.Errorf("the baseline has %d cases of %d programs, want 2 of 1", result.Cases, result.Programs.Distinct)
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
