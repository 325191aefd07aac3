package realpath_test

import (
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"lockstep/fastrt/internal/realpath"
)

// TestResolveAgreesWithTheKernel walks at random through a tangle of links.
func TestResolveAgreesWithTheKernel(t *testing.T) {
	root := t.TempDir()
	if err := os.MkdirAll(root+"/a/b/a", 0o777); err != nil {
		t.Fatal(err)
	}
	for link, target := range map[string]string{"b": "a/b", "a/l": "..", "a/b/l": root + "/a/l/b/a", "l": "l", "a/a": "../b/l/.."} {
		if err := os.Symlink(target, root+"/"+link); err != nil {
			t.Fatal(err)
		}
	}
	rng, dir, found := rand.New(rand.NewPCG(1, 2)), realpath.From(root+"/b"), 0
	for range 3000 {
		steps := make([]string, 1+rng.IntN(6))
		for i := range steps {
			steps[i] = []string{"a", "b", "l", "..", "."}[rng.IntN(5)]
		}
		path := strings.Join(steps, "/")
		resolved := dir.Resolve(path)
		if want, err := os.Stat(root + "/b/" + path); err == nil {
			found++
			if got, err := os.Lstat(resolved); err != nil || !os.SameFile(got, want) {
				t.Fatalf("%s resolves to %s, which is another file", path, resolved)
			}
		}
	}
	if found < 500 {
		t.Errorf("only %d paths led anywhere", found)
	}
}
