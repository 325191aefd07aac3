// Package testenv finds what a test needs from outside its own package.
//
// A test whose need is not met is skipped, with the reason. Under
// LOCKSTEP_FULL=1 it fails instead, so that CI cannot pass by skipping.
package testenv

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Root returns the root of the checkout.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatalf("the working directory is not inside the checkout (%v)", err)
	return ""
}

// Shared returns the path of name in the directory "shared" beside the
// checkout, which holds material that the project does not carry.
func Shared(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(Root(t), "..", "shared", name)
	if _, err := os.Stat(path); err != nil {
		lack(t, "../shared/"+name)
	}
	return path
}

// Program returns the path of an installed program.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		lack(t, "the program "+name)
	}
	return path
}

// Version demands a program that, given args, begins by writing want.
func Version(t testing.TB, want, name string, args ...string) {
	t.Helper()
	if said, _ := exec.Command(Program(t, name), args...).CombinedOutput(); !bytes.HasPrefix(said, []byte(want)) {
		lack(t, want)
	}
}

// Build builds a package of the project into a directory that ends with the
// test, and returns the program's path. The last of args names the package.
func Build(t testing.TB, args ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), filepath.Base(args[len(args)-1]))
	cmd := exec.Command(Program(t, "go"), append([]string{"build", "-o", path}, args...)...)
	cmd.Dir, cmd.Env = Root(t), append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return path
}

// Need demands what a test has found for itself to be there or not.
func Need(t testing.TB, what string, present bool) {
	t.Helper()
	if !present {
		lack(t, what)
	}
}

func lack(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("LOCKSTEP_FULL") == "1" {
		t.Fatalf("this test needs %s, and LOCKSTEP_FULL=1 forbids skipping it", what)
	}
	t.Skipf("this test needs %s, which is absent", what)
}
