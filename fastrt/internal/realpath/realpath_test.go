package realpath_test

import (
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"lockstep/fastrt/internal/realpath"
	"lockstep/internal/testing/testenv"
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
	dir := realpath.From(root + "/b")
	walk := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "l", "..", "."}), 1, 6)
	found := 0
	testenv.Property(t, func(t *rapid.T) {
		for _, steps := range rapid.SliceOfN(walk, 30, 30).Draw(t, "walks") {
			path := strings.Join(steps, "/")
			resolved := dir.Resolve(path)
			if want, err := os.Stat(root + "/b/" + path); err == nil {
				found++
				if got, err := os.Lstat(resolved); err != nil || !os.SameFile(got, want) {
					t.Fatalf("%s resolves to %s, which is another file", path, resolved)
				}
			}
		}
	})
	if found < 500 {
		t.Errorf("only %d paths led anywhere", found)
	}
}
