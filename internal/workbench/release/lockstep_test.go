package release

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lockstep/gate"
	"lockstep/internal/pairs"
	"lockstep/internal/testing/testenv"
	"lockstep/internal/workbench/accepted"
	"lockstep/internal/workbench/project"
	"lockstep/internal/workbench/settings"
)

// A copied is a repository of its own that holds the built-in runtimes' source.
type copied struct {
	*testing.T
	dir string
}

func copyRuntimes(t *testing.T) copied {
	testenv.Program(t, "go")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	c, root := copied{t, t.TempDir()}, testenv.Root(t)
	for _, dir := range []string{"cmd/fastrt", "cmd/reference", "corpus/cases", "fastrt", "reference", "internal", "lang", "protocol"} {
		c.must(os.CopyFS(filepath.Join(c.dir, dir), os.DirFS(filepath.Join(root, dir))))
	}
	for _, name := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile(filepath.Join(root, name))
		c.must(err)
		c.must(os.WriteFile(filepath.Join(c.dir, name), data, 0o666))
	}
	c.git("init")
	return c
}

func (c copied) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c copied) git(args ...string) {
	args = append([]string{"-C", c.dir, "-c", "user.name=Tester", "-c", "user.email=tester@example.test"}, args...)
	if out, err := exec.Command(testenv.Program(c, "git"), args...).CombinedOutput(); err != nil {
		c.Fatalf("%v: %s", err, out)
	}
}

func (c copied) commit(subject string) {
	c.git("add", ".")
	c.git("commit", "--allow-empty", "-m", subject)
}

func (c copied) replace(name, old, new string) {
	text, err := os.ReadFile(filepath.Join(c.dir, name))
	if !bytes.Contains(text, []byte(old)) {
		c.Fatalf("%s lacks %q (%v)", name, old, err)
	}
	c.must(os.WriteFile(filepath.Join(c.dir, name), bytes.Replace(text, []byte(old), []byte(new), 1), 0o666))
}

func TestTheBuiltInPair(t *testing.T) {
	c := copyRuntimes(t)
	p := pairs.Of(settings.Default(c.dir))
	say := func(line string) { t.Log(line) }
	release := func() *gate.Result {
		return Run(t.Context(), p, Options{Against: "v1", Check: project.Options{Only: "bench/fib"}, Say: say})
	}

	const parse = "serveParse,"
	c.replace("fastrt/fastrt.go", parse, "nil, // "+parse)
	c.commit("Begin, with an op missing")
	c.git("tag", "v1")
	c.replace("fastrt/fastrt.go", "nil, // "+parse, parse)
	c.replace("reference/run.go", "documentVersion = 2", "documentVersion = 3")
	c.replace("fastrt/run.go", "documentVersion = 2", "documentVersion = 3")
	c.commit("Change both runtimes")
	stopped := release()
	var trials []string
	for _, f := range stopped.Findings {
		trials = append(trials, f.Trial)
	}
	if stopped.Verdict != gate.Red || !slices.Equal(trials, []string{"reference: run", "fastrt: run"}) {
		t.Fatalf("a change in both runtimes: %s (%s), with findings in %q", stopped.Verdict, stopped.Reason, trials)
	}
	if steps := stopped.Release.Steps; steps[0].Result.Totals.NotCompared != 0 || steps[1].Result.Totals.NotCompared == 0 {
		t.Errorf("only fastrt lacked an op, but the totals are %+v and %+v", steps[0].Result.Totals, steps[1].Result.Totals)
	}
	for _, mask := range stopped.Masks {
		if mask.Name == "producer.name" || mask.Name == "producer.version" && mask.Applied == 0 {
			t.Errorf("against a former self, the mask %s applied %d times", mask.Name, mask.Applied)
		}
	}

	offer := accepted.OfferOf(p.Dir, stopped)
	_, err := accepted.Decision{Reason: "a new format"}.Apply(offer.Path, offer.Findings)
	c.must(err)
	c.commit("Say why")
	if passed := release(); passed.Verdict != gate.Green || len(passed.Accepted) != 2 {
		t.Fatalf("once accepted: %s (%s), with %d notes and %+v", passed.Verdict, passed.Reason, len(passed.Accepted), passed.Findings)
	}

	c.git("tag", "v2")
	c.commit("Idle")
	c.replace("fastrt/run.go", "documentVersion = 3", "documentVersion = 4")
	c.commit("Change one runtime")
	c.commit("Go on")
	culprit, err := Bisect(t.Context(), p, "bench/fib", "v2", project.Options{}, say)
	c.must(err)
	if len(culprit.Commits) != 1 || culprit.Commits[0].Subject != "Change one runtime" || !strings.Contains(culprit.Finding.Right, "4") {
		t.Errorf("the culprit is %v, with %s on the right", culprit.Commits, culprit.Finding.Right)
	}

	c.replace("corpus/cases/closures.txtar", "print", "Print")
	c.commit("Change a case")
	if stale := release(); !strings.Contains(stale.Reason, "built with other cases") {
		t.Errorf("a gate with yesterday's corpus: %s (%s)", stale.Verdict, stale.Reason)
	}
}
