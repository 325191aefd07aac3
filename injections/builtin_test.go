package injections

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"lockstep/gate"
	"lockstep/internal/testing/testenv"
	"lockstep/internal/workbench/mutator"
	"lockstep/internal/workbench/worktree"
)

func builtInPair(t *testing.T) *Project {
	t.Helper()
	p, err := Open(testenv.Root(t))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// The fates that do not depend on how a pair is built are in cmd/gate's scripts.
func TestFaultsInTheBuiltInPair(t *testing.T) {
	testenv.Program(t, "go")
	program := filepath.Join(t.TempDir(), "sort.vel")
	if err := os.WriteFile(program, []byte(`fn main() uses io { print("marked") }`), 0o666); err != nil {
		t.Fatal(err)
	}
	fault := func(name string, stage gate.Stage, new string) Fault {
		return Fault{Name: name, Stage: stage, Edits: []Edit{
			{"cmd/fastrt/main.go", "fastrt.Serve", new},
			{"cmd/fastrt/main.go", `"os"`, `"bytes"; "io"; "os"`},
			{"cmd/fastrt/main.go", "func main", `type liar struct{ io.Writer }
				func (l liar) Write(b []byte) (int, error) { return l.Writer.Write(bytes.ReplaceAll(b, []byte("marked"), []byte("masked"))) }
				func main`},
		}}
	}
	const lie = "func(r io.Reader, w io.Writer) error { return fastrt.Serve(r, liar{w}) }"
	stale := fault("misapplied", "runs", lie)
	stale.Edits[0].Old = "gone"
	faults := []Fault{fault("caught", "runs", lie), fault("misjudged", "receipts", lie), fault("unbuilt", "runs", "nonsense"), stale}

	p := builtInPair(t)
	p.Cases = []string{program}
	p.Timeout = time.Minute
	result := Run(t.Context(), p, faults, Options{Jobs: 2})
	if result.Verdict != gate.Red || len(result.Injections) != len(faults) || result.Totals.Agreements == 0 {
		t.Fatalf("got %+v", result)
	}
	for _, i := range result.Injections {
		if string(i.Fate) != i.Name {
			t.Errorf("got %+v", i)
		}
	}
	if caught := result.Injections[0]; !strings.HasSuffix(caught.Case, "sort.vel") || !slices.Equal(caught.Sides, []string{"fastrt"}) {
		t.Errorf("got %+v, want a fault of fastrt that sort.vel caught", caught)
	}
}

func TestTheCasesThatRunAFaultComeFirst(t *testing.T) {
	fault := Fault{Edits: []Edit{{"a.go", "b + c", "b - c"}, {"a.go", "a", "aa"}, {"a.go", "gone", ""}}}
	got := fault.places(worktree.Patch{"a.go": []byte("a = b + c")})
	want := []mutator.Place{{File: "a.go", Offset: 6}, {File: "a.go"}}
	if !cmp.Equal(got, want, cmp.AllowUnexported(mutator.Place{})) {
		t.Errorf("got the places %v, want %v", got, want)
	}
	order := likeliestFirst([]int{0, 1, 2, 3}, [][]bool{{false, true, true, false}, {false, false, true, true}})
	if diff := cmp.Diff([]int{2, 1, 3, 0}, order); diff != "" {
		t.Error(diff)
	}
}
