// Package released holds today's code to what the last release promised: its Go
// API, its commands and flags, and the files that it stored. What the tests need
// of that release is in testdata, so they need no git history.
package released

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"lockstep/internal/testing/testenv"
)

var record = flag.Bool("record", false, "make this checkout's API and flags the released ones")

// released returns the file of testdata that describes the release. Under
// -record it first replaces the file with today's description.
func released(t *testing.T, name, today string) string {
	t.Helper()
	path := filepath.Join("testdata", name)
	if *record {
		if err := os.WriteFile(path, []byte(today), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestCommands(t *testing.T) {
	for _, name := range []string{"gate", "vel", "fastrt"} {
		dir := filepath.Dir(testenv.Build(t, "./cmd/"+name))
		t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	}
	t.Run("flags", testFlags)
	t.Run("files", testenv.Scripts)
}
