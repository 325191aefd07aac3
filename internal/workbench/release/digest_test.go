package release

import (
	"os"
	"path/filepath"
	"testing"

	"lockstep/internal/workbench/project"
)

func digestOf(t *testing.T, p *project.Project) string {
	t.Helper()
	cases, err := (&workshop{scratch: p.Dir}).load(p, project.Options{})
	if err != nil {
		t.Fatal(err)
	}
	digest, err := cases.digest()
	if err != nil {
		t.Fatal(err)
	}
	return digest.SHA256
}

func TestTheBuiltInCorpusHasOneDigest(t *testing.T) {
	if a, b := digestOf(t, &project.Project{Dir: t.TempDir()}), digestOf(t, &project.Project{Dir: t.TempDir()}); a != b {
		t.Errorf("it is %s, and then %s", a, b)
	}
}

func TestADigestGoesByWhatTheSidesAreGivenAndNotByWhere(t *testing.T) {
	for command, changed := range map[string][]string{"runtime": {"a.vel"}, "run {}": {"a.vel", "a.vel.stdin"}} {
		digestWith := func(changed string) string {
			p := &project.Project{Dir: t.TempDir(), Left: project.Side{Command: command}, Cases: []string{"a.vel"}}
			for _, name := range []string{"a.vel", "a.vel.stdin"} {
				if err := os.WriteFile(filepath.Join(p.Dir, name), []byte(map[bool]string{true: "\xfe", false: "\xff"}[name == changed]), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			return digestOf(t, p)
		}
		first := digestWith("")
		if digestWith("") != first {
			t.Errorf("%s: the digest depends on the directory", command)
		}
		for _, name := range changed {
			if digestWith(name) == first {
				t.Errorf("%s: the digest does not depend on %s", command, name)
			}
		}
	}
}
