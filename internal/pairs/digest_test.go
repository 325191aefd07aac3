package pairs

import (
	"os"
	"path/filepath"
	"testing"

	"lockstep/internal/workbench/project"
	"lockstep/internal/workbench/settings"
)

func digestOf(t *testing.T, s *settings.Settings) string {
	t.Helper()
	cases, err := Of(s).Suite(project.Options{})
	if err != nil {
		t.Fatal(err)
	}
	digest, err := cases.Digest(s.Dir)
	if err != nil {
		t.Fatal(err)
	}
	return digest.SHA256
}

func TestTheBuiltInCorpusHasOneDigest(t *testing.T) {
	if a, b := digestOf(t, settings.Default(t.TempDir())), digestOf(t, settings.Default(t.TempDir())); a != b {
		t.Errorf("it is %s, and then %s", a, b)
	}
}

func TestADigestGoesByWhatTheSidesAreGivenAndNotByWhere(t *testing.T) {
	for command, changed := range map[string][]string{"runtime": {"a.vel"}, "run {}": {"a.vel", "a.vel.stdin"}} {
		digestWith := func(changed string) string {
			s := &settings.Settings{Dir: t.TempDir(), Sides: []settings.Side{{Command: command}}, Cases: []string{"a.vel"}}
			for _, name := range []string{"a.vel", "a.vel.stdin"} {
				if err := os.WriteFile(filepath.Join(s.Dir, name), []byte(map[bool]string{true: "\xfe", false: "\xff"}[name == changed]), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			return digestOf(t, s)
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
