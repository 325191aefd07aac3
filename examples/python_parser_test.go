//go:build unix

package examples

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lockstep/internal/testing/testenv"
)

// The parser agrees with the reference on a quick part of the corpus, and is red after the script
// in its README. scripts/verify puts the whole corpus to it.
func TestPythonParser(t *testing.T) {
	testenv.Program(t, "python3")
	gate := testenv.Build(t, "./cmd/gate")

	// The copy keeps the repository's layout, by which its gate.toml finds the catalogue.
	root := t.TempDir()
	for _, path := range []string{"examples/python-parser", "docs/sabline/spec"} {
		if err := os.CopyFS(filepath.Join(root, path), os.DirFS(filepath.Join("..", path))); err != nil {
			t.Fatal(err)
		}
	}
	dir := filepath.Join(root, "examples/python-parser")

	for _, part := range []string{"spec/", "bounds/", "alphabet/"} {
		out, status := shell(t, gate, dir, "gate check --stage parsers --only "+part)
		if status != 0 {
			t.Errorf("on %s the status is %d:\n%s", part, status, out)
		}
	}

	const finding = "bounds/fields-at-the-limit"
	out, status := shell(t, gate, dir, scriptIn(t, filepath.Join(dir, "README.md")))
	if status != 1 || !strings.Contains(out, finding) {
		t.Errorf("want status 1 and %q; got %d and\n%s", finding, status, out)
	}
}
