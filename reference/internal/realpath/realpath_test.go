package realpath

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"lockstep/internal/testing/testenv"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func scratch(t *testing.T) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	return dir
}

func TestResolveAgreesWithTheSystem(t *testing.T) {
	dir := scratch(t)
	must(t, os.MkdirAll(dir+"/a/a/a", 0o777))
	for link, target := range map[string]string{"b": "a/a", "a/b": "../b/..", "a/a/b": dir, "c": "c", "a/c": "b/b/./a/", "a/a/c": "gone"} {
		must(t, os.Symlink(target, dir+"/"+link))
	}
	reached := 0
	steps := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "a", "b", "c", "..", ".", ""}), 0, 6)
	testenv.PropertyN(t, 5000, func(t *rapid.T) {
		name := "./" + strings.Join(steps.Draw(t, "steps"), "/")
		want, err := filepath.EvalSymlinks(dir + "/" + name)
		if err != nil {
			return
		}
		reached++
		if got := Resolve(dir, name); got != want {
			t.Fatalf("%s is %s, want %s", name, got, want)
		}
	})
	if reached < 1000 {
		t.Errorf("only %d paths led anywhere, which tests too little", reached)
	}
}

func TestResolveWhereTheSystemGivesUp(t *testing.T) {
	dir := scratch(t)
	for i := 1; i <= maxLinks+1; i++ {
		must(t, os.Symlink(fmt.Sprint(i-1), fmt.Sprint(dir, "/", i)))
	}
	long := strings.Repeat("/gone", 200_000)
	for name, want := range map[string]string{
		"40/x":      "/0/x",
		"41/x":      "/41/x",
		"41/../40":  "/0",
		"gone/../1": "/0",
		"1" + long:  "/0" + long,
		"." + long + strings.Repeat("/..", 200_000) + "/1": "/0",
	} {
		if got := Resolve(dir, name); got != dir+want {
			t.Errorf("%.40s is %.80s, want %.80s", name, got, dir+want)
		}
	}
}
