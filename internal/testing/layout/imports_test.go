// Package layout holds the tests of the project as a whole.
package layout

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"

	"lockstep/internal/testing/testenv"
)

// A part is a set of directories, and the other parts that its code may import.
// A directory belongs to the part that names the longest prefix of it.
type part struct {
	dirs      string
	mayImport string
}

// parts is the architecture. A part may import only those that it lists, and
// TestThePartsFormNoCycle holds the lists themselves to one direction.
var parts = map[string]part{
	"sys":      {"internal/sys", "protocol"},
	"json":     {"internal/sys/jsonspan", ""},
	"protocol": {"protocol lang", "json"},

	// The language.
	"shared":    {"internal/sabline/toolschema internal/sys/confine internal/sys/sandbox", "protocol json"},
	"reference": {"reference", "shared protocol"},
	"fastrt":    {"fastrt", "shared protocol"},
	"wire":      {"internal/sabline/client internal/sabline/relay internal/sabline/server", "shared protocol sys json"},
	"runtimes":  {"runtimes", "reference fastrt wire"},
	"generator": {"internal/sabline/gen fuzz/gen", ""},
	"host-work": {"internal/vel/profile internal/vel/python internal/vel/receipt", "shared protocol sys json"},
	"host":      {"host", "host-work wire shared protocol sys json"},
	"vel":       {"internal/vel", "host host-work shared protocol sys json"},

	// The workbench, which knows no language.
	"gate":      {"gate", "sys json"},
	"reports":   {"reports internal/workbench/triage", "gate sys"},
	"workbench": {"internal/workbench plain fuzz", "gate reports shared sys json"},

	// Where they meet.
	"sabline": {"internal/sabline corpus fuzz/target", "workbench gate runtimes reference fastrt wire generator protocol sys json"},
	"pairs":   {"internal/pairs", "sabline workbench shared"},

	// Work that opens projects for itself, and still knows no language.
	"projects": {"injections internal/workbench/release", "pairs workbench gate reports sys"},
	// Its released options hold Sabline cases.
	"mutate": {"injections/mutate", "projects pairs sabline workbench gate sys"},

	"commands": {"cmd", "mutate projects pairs sabline workbench reports gate vel host host-work runtimes reference fastrt wire protocol sys"},
	"testing":  {"internal/testing", "sys"},
}

// forwarders is the file in which a package keeps the released names of code that
// has moved. It may import whatever that code now is.
const forwarders = "released.go"

// partOf returns the name of the part that holds dir, or "" if none does.
func partOf(dir string) string {
	for ; dir != "."; dir = path.Dir(dir) {
		for name, p := range parts {
			if slices.Contains(strings.Fields(p.dirs), dir) {
				return name
			}
		}
	}
	return ""
}

func TestImportsRunOneWay(t *testing.T) {
	root := os.DirFS(testenv.Root(t))
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "testdata" || name == "examples"):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || entry.Name() == forwarders:
			return nil
		}
		source, err := fs.ReadFile(root, name)
		if err == nil {
			checkImports(t, name, source)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func checkImports(t *testing.T, name string, source []byte) {
	file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
	if err != nil {
		t.Fatal(err)
	}
	from := partOf(path.Dir(name))
	if from == "" {
		t.Errorf("%s is in no part", name)
		return
	}
	for _, spec := range file.Imports {
		dir, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "lockstep/")
		if !ours {
			continue
		}
		to := partOf(dir)
		if to != from && !slices.Contains(strings.Fields(parts[from].mayImport), to) {
			t.Errorf("%s imports %s, and the part %q may not import %q", name, dir, from, to)
		}
	}
}

func TestThePartsFormNoCycle(t *testing.T) {
	var visit func(trail []string)
	visit = func(trail []string) {
		for next := range strings.FieldsSeq(parts[trail[len(trail)-1]].mayImport) {
			if _, known := parts[next]; !known || slices.Contains(trail, next) {
				t.Fatalf("%s may import %s, which is unknown or leads back", strings.Join(trail, " > "), next)
			}
			visit(append(trail, next))
		}
	}
	for name := range parts {
		visit([]string{name})
	}
}

func goCommand(t *testing.T, args ...string) *exec.Cmd {
	cmd := exec.Command(testenv.Program(t, "go"), args...)
	cmd.Dir = testenv.Root(t)
	return cmd
}
