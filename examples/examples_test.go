//go:build unix

// Package examples holds only the tests of the set-ups in its directories.
package examples

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"lockstep/internal/testing/testenv"
)

// Each example is green as it stands, and red after the script in its README.
func TestExamples(t *testing.T) {
	examples := map[string]struct{ needs, finding string }{
		"two-commands":    {"dash bash", "braces.sh"},
		"compile-and-run": {"cc", "#error optimised"},
		"python-worker":   {"python3 grep", "class.re"},
		"go-worker":       {"go grep", "backreference.re"},
		"many-cases":      {"awk", "cases.txt#rounding"},
	}
	settings, _ := filepath.Glob("*/gate.toml")
	tested := len(examples) + 1 // python-parser has a test of its own
	if len(settings) != tested {
		t.Errorf("%d examples are tested, and there are %q", tested, settings)
	}
	gate := testenv.Build(t, "./cmd/gate")
	for name, example := range examples {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for program := range strings.FieldsSeq(example.needs) {
				testenv.Program(t, program)
			}
			dir := copyOf(t, name)
			if out, status := shell(t, gate, dir, "gate check"); status != 0 {
				t.Fatalf("as it stands, the status is %d:\n%s", status, out)
			}
			out, status := shell(t, gate, dir, scriptIn(t, filepath.Join(dir, "README.md")))
			if status != 1 || !strings.Contains(out, example.finding) {
				t.Errorf("want status 1 and %q; got %d and\n%s", example.finding, status, out)
			}
		})
	}
}

func copyOf(t testing.TB, example string) string {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(example)); err != nil {
		t.Fatal(err)
	}
	return dir
}

// shell runs a script in dir, with the gate on its PATH.
func shell(t testing.TB, gate, dir, script string) (output string, status int) {
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "PATH="+filepath.Dir(gate)+":"+os.Getenv("PATH"), "XDG_CACHE_HOME="+t.TempDir())
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

func scriptIn(t *testing.T, page string) string {
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	_, script, _ := strings.Cut(string(text), "```sh\n")
	script, _, _ = strings.Cut(script, "```")
	return script
}
