package mutation

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"lockstep/gate"
	"lockstep/internal/pairs"
	"lockstep/internal/testing/testenv"
	"lockstep/internal/workbench/project"
	"lockstep/internal/workbench/settings"
	"lockstep/internal/workbench/worktree"
)

func projectOf(t *testing.T, files map[string]string) *project.Project {
	t.Helper()
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, tree); err != nil {
		t.Fatal(err)
	}
	s, err := settings.Find(dir)
	if err != nil {
		t.Fatal(err)
	}
	return pairs.Of(s)
}

// echo prints its file. Each line with a comment has one mutant, and the comment
// starts what is reported of it.
const echo = `package main

import (
	"os"
	"time"

	"example.test/dep"
)

var length [len(dep.Name)]byte = [len("dep")]byte{} // unbuilt:

func main() {
	text, _ := os.ReadFile(os.Args[len(dep.One)])
	switch string(text) {
	case dep.Loud:
		var _ = true // survived: 1 of 2 cases may run this code, such as cases/b
	case dep.Name:
		var _ = true // survived: no case runs this code
	}
	for time.Now().IsZero() { // timed-out: it gave no answer within
		var _ = dep.Wait()
	}
	os.Stdout.Write(text) // caught: the sides differ
}
`

func TestGoMutantsOfAVendoredProject(t *testing.T) {
	testenv.Program(t, "go")
	testenv.Program(t, "cat")
	t.Setenv("GOPROXY", "off")
	p := projectOf(t, map[string]string{
		"gate.toml": `schema = "lockstep.gate/1"
			cases = ["cases"]
			timeout = "1m"
			left.command = "cat {}"
			right = { command = "./echo {}", build = "go build -ldflags=-s -o echo ." }
			override = [{ cases = ["cases/0"], skip = "so it runs no code" }]
			mutate.sources = ["**/*.go"]`,
		"go.mod":                         "module echo\ngo 1.21\nrequire example.test/dep v1.0.0\n",
		"main.go":                        echo,
		"main_test.go":                   "package main\nvar _ = 1\n",
		"vendor/modules.txt":             "# example.test/dep v1.0.0\n## explicit; go 1.21\nexample.test/dep\n",
		"vendor/example.test/dep/dep.go": `package dep; import "time"; const Name, One, Loud = "dep", "1", "B"; func Wait() int { time.Sleep(time.Hour); return 0 }`,
		"cases/0":                        "dep",
		"cases/a":                        "a",
		"cases/b":                        "B",
	})
	result := Run(t.Context(), p, Options{Plan: Plan{Sample: 99, Least: 51}, Jobs: 1})
	if m := result.Mutation; result.Verdict != gate.Red || m.Population != 5 || m.Score() != 50 {
		t.Fatalf("got %s (%s) of %+v, want red at 50%%", result.Verdict, result.Reason, m)
	}
	for _, m := range result.Mutation.Mutants {
		_, want, _ := strings.Cut(strings.Split(echo, "\n")[m.Line-1], "// ")
		if got := fmt.Sprintf("%s: %s", m.Fate, m.Detail); !strings.HasPrefix(got, want) {
			t.Errorf("line %d: got %q, want %q", m.Line, got, want)
		}
	}
}

// measure prints how long its file is, by a call that has size mutants of each kind.
const measure = `package main

import (
	"fmt"
	"os"
)

func main() {
	text, _ := os.ReadFile(os.Args[1])
	fmt.Println(len(text))
}
`

func TestSizeMutantsAreScoredApart(t *testing.T) {
	testenv.Program(t, "go")
	testenv.Program(t, "sh")
	p := projectOf(t, map[string]string{
		"gate.toml": `schema = "lockstep.gate/1"
			cases = ["cases"]
			left.command = "sh -c 'echo $(wc -c <$0)' {}"
			right = { command = "./measure {}", build = "go build -ldflags=-s -o measure ." }
			mutate.sources = ["*.go"]`,
		"go.mod":      "module measure\ngo 1.12\n",
		"main.go":     measure,
		"cases/short": "a",
		"cases/long":  strings.Repeat("a", 300),
	})
	result := Run(t.Context(), p, Options{Plan: Plan{Sample: 1, Least: 100, SizeSample: 4, SizeLeast: 100, Seed: 1}, Jobs: 1})
	m := result.Mutation
	if result.Verdict != gate.Red || m.Score() != 100 || len(m.Mutants) != 1 || m.Sizes.Population != 9 || len(m.Sizes.Mutants) != 4 || m.Sizes.Score() == 0 {
		t.Fatalf("got %s (%s) of %+v and %+v, want red by the sizes alone", result.Verdict, result.Reason, m, m.Sizes)
	}
	for _, mutant := range m.Sizes.Mutants {
		want := "survived: no case runs this code at this size"
		if strings.Contains(mutant.Diff, " 256") {
			want = "caught: the sides differ"
		}
		if got := fmt.Sprintf("%s: %s", mutant.Fate, mutant.Detail); got != want {
			t.Errorf("got %q, want %q, for\n%s", got, want, mutant.Diff)
		}
	}
}

// A puppet is a side that takes some time over each case, and then answers.
type puppet struct {
	takes  func() time.Duration
	answer func() (string, error)
}

func (p puppet) Start(context.Context) (gate.Session[int], error) { return p, nil }
func (puppet) Identity() gate.Identity                            { return gate.Identity{} }
func (puppet) Close() error                                       { return nil }

func (p puppet) Observe(ctx context.Context, _ string, _ int) (gate.Observation, error) {
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(p.takes()):
	}
	text, err := p.answer()
	return gate.Observation{"out": []byte(text)}, err
}

// puppets is a suite whose cases go to an instant side and to that of the project.
type puppets struct {
	project.Suite
	sides map[*project.Project]gate.Side[int]
}

func (puppets) IDs() []string              { return []string{"c"} }
func (s puppets) Pick([]int) project.Suite { return s }

func (s puppets) Check(ctx context.Context, p *project.Project, o project.Options) (*gate.Result, error) {
	cfg := gate.Config[int]{Left: saying("a", 0), Right: s.sides[p], Stages: []gate.Stage{"out"}, Timeout: time.Minute}
	if o.TimeLimit != nil {
		cfg.Timeout = o.TimeLimit("c", cfg.Timeout)
	}
	return gate.Check(ctx, cfg, []gate.Case[int]{{ID: "c", Trials: []gate.Trial[int]{{Stages: cfg.Stages}}}}), nil
}

func saying(text string, takes time.Duration) puppet {
	return puppet{func() time.Duration { return takes }, func() (string, error) { return text, nil }}
}

type unstartable struct{}

func (unstartable) Start(context.Context) (gate.Session[int], error) { return nil, errors.New("no") }

func TestFates(t *testing.T) {
	quick, slow, hung := saying("a", 0), saying("a", 3*time.Second), saying("a", time.Hour)
	calls := 0
	flaky := puppet{quick.takes, func() (string, error) {
		calls++
		return fmt.Sprint(calls), nil
	}}
	for name, row := range map[string]struct {
		took          time.Duration // in the survey
		clean, mutant gate.Side[int]
		want          gate.Fate
	}{
		"the same":                      {0, quick, quick, gate.Survived},
		"different":                     {0, quick, saying("b", 0), gate.Caught},
		"crashing":                      {0, quick, puppet{quick.takes, func() (string, error) { return "", errors.New("crashed") }}, gate.Caught},
		"not starting":                  {0, quick, unstartable{}, gate.Caught},
		"far slower":                    {0, quick, slow, gate.TimedOut},
		"a little slower":               {time.Second, saying("a", time.Second), slow, gate.Survived},
		"on a machine that became busy": {0, slow, slow, gate.Survived},
		"hanging on such a machine":     {0, slow, hung, gate.TimedOut},
		"in a case near its timeout":    {0, saying("a", 30*time.Second), hung, gate.Misjudged},
		"in a case that fails anyway":   {0, saying("b", 0), saying("b", 0), gate.Misjudged},
		"differing from itself":         {0, quick, flaky, gate.Misjudged},
	} {
		synctest.Test(t, func(t *testing.T) {
			clean, copied := &worktree.Built{Project: new(project.Project)}, &worktree.Built{Project: new(project.Project)}
			r := &run{
				cases:   puppets{sides: map[*project.Project]gate.Side[int]{clean.Project: row.clean, copied.Project: row.mutant}},
				clean:   clean,
				batches: []batch{{cases: []int{0}, took: row.took, reaches: []bool{true}}},
			}
			trial := r.newTrial(gate.Mutant{}, copied)
			if err := trial.search(t.Context(), trial.chooseCases(0)); err != nil || trial.Fate != row.want {
				t.Errorf("%s: got %s (%s, %v), want %s", name, trial.Fate, trial.Detail, err, row.want)
			}
		})
	}
}
