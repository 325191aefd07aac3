// Package layout holds the tests of the project as a whole.
package layout

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"lockstep/internal/testenv"
)

// mayReach lists, for each top-level directory, the others that its code may
// depend on, directly or not. Each directory below internal or fuzz
// counts by itself.
var mayReach = map[string]string{
	"protocol":     "internal/jsonspan",
	"lang":         "",
	"fuzz/gen":     "",
	"reference":    runtimeNeeds,
	"fastrt":       runtimeNeeds,
	"fuzz/target":  "fuzz/gen reference fastrt " + runtimeNeeds,
	"fuzz/guided":  "internal/atomicfile internal/proc",
	"runtimes":     "reference fastrt internal/server internal/ballast internal/proc " + runtimeNeeds,
	"gate":         gateNeeds,
	"reports":      "gate " + gateNeeds,
	"host":         "lang internal/python internal/receipt " + clientNeeds,
	"plain":        "gate internal/atomicfile internal/proc " + gateNeeds,
	"corpus":       corpusNeeds,
	"injections":   "corpus plain reports internal/atomicfile internal/project runtimes internal/server internal/ballast reference fastrt " + runtimeNeeds + " " + corpusNeeds,
	"fuzz/lexical": "",
	"fuzz":         "corpus plain fuzz/lexical internal/atomicfile " + corpusNeeds,
}

const (
	runtimeNeeds = "protocol internal/jsonspan lang internal/toolschema internal/confine"
	gateNeeds    = "internal/jsonspan internal/printable"
	clientNeeds  = "protocol internal/jsonspan internal/client internal/proc internal/relay"
	corpusNeeds  = "gate fuzz/gen internal/userfile " + gateNeeds + " " + clientNeeds
)

// part returns the directory that stands for a package in mayReach.
func part(importPath string) (dir string, ours bool) {
	steps := strings.Split(importPath, "/")
	if steps[0] != "lockstep" {
		return "", false
	}
	if len(steps) > 2 && (steps[1] == "internal" || steps[1] == "fuzz") {
		return steps[1] + "/" + steps[2], true
	}
	return steps[1], true
}

func goCommand(t *testing.T, args ...string) *exec.Cmd {
	cmd := exec.Command(testenv.Program(t, "go"), args...)
	cmd.Dir = testenv.Root(t)
	return cmd
}

func TestImportsRunOneWay(t *testing.T) {
	listing, err := goCommand(t, "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		from, _ := part(paths[0])
		if from == "cmd" || strings.HasPrefix(from, "internal/") {
			continue
		}
		allowed, known := mayReach[from]
		if !known {
			t.Errorf("%s has no row in mayReach", from)
		}
		for _, path := range paths[1:] {
			if to, ours := part(path); ours && to != from && !slices.Contains(strings.Fields(allowed), to) {
				t.Errorf("%s depends on %s", paths[0], path)
			}
		}
	}
}
