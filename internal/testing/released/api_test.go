package released

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"

	"lockstep/internal/testing/testenv"
)

// insideProject matches a change to a field or method of the Project that package
// injections takes, or of a type that is reached only through it. At the release no
// importer could name or obtain one, and since then it is documented as opaque.
var insideProject = regexp.MustCompile(`^(\(\*)?internal_project_\w+\)?\.\w+: `)

func TestAPI(t *testing.T) {
	today := flattenModule(t, testenv.Root(t))
	for _, loss := range losses(t, released(t, "api.golden", today), today) {
		switch {
		case strings.HasPrefix(loss, "Protocol_Release: value changed"):
			// The version is the one constant that is meant to change.
		case insideProject.MatchString(loss):
		default:
			t.Error(loss)
		}
	}
}

func TestATypeMayMoveBehindAnAliasButLoseNothing(t *testing.T) {
	const whole = "type T struct{ A, B int }\nfunc (T) M() {}\n"
	before := flattenModule(t, module(t, whole, ""))
	for _, c := range []struct{ moved, want string }{
		{whole, ""},
		{"type T struct{ A int }\nfunc (T) M() {}", "p_T.B: removed"},
		{"type T struct{ A, B int }", "p_T.M: removed"},
		{"type T struct{ A, B int; c []int }\nfunc (T) M() {}", "p_T: old is comparable, new is not"},
	} {
		after := flattenModule(t, module(t, "import \"lockstep/internal/q\"\ntype T = q.T", c.moved))
		got := strings.Join(losses(t, before, after), "\n")
		if got != c.want {
			t.Errorf("after a move to\n%s\nthe losses are %q, want %q", c.moved, got, c.want)
		}
	}
}

// module writes a module of one public and one internal package, and returns its root.
func module(t *testing.T, public, internal string) string {
	root := t.TempDir()
	err := os.CopyFS(root, fstest.MapFS{
		"go.mod":          {Data: []byte("module lockstep\ngo 1.26\n")},
		"p/p.go":          {Data: []byte("package p\n" + public)},
		"internal/q/q.go": {Data: []byte("package q\n" + internal)},
	})
	if err != nil {
		t.Fatal(err)
	}
	return root
}

// flattenModule returns the API of the module at root as the source of one package.
func flattenModule(t *testing.T, root string) string {
	var public []string
	for _, p := range load(t, root, packages.NeedName|packages.NeedFiles, "./...") {
		if p.Name != "main" && len(p.GoFiles) > 0 && !strings.Contains(p.PkgPath+"/", "/internal/") {
			public = append(public, p.PkgPath)
		}
	}
	slices.Sort(public)
	f := newFlattener()
	for _, p := range load(t, root, packages.NeedName|packages.NeedTypes, public...) {
		f.addPackage(p.Types)
	}
	return f.source()
}

func load(t *testing.T, root string, mode packages.LoadMode, patterns ...string) []*packages.Package {
	loaded, err := packages.Load(&packages.Config{Dir: root, Mode: mode}, patterns...)
	if err != nil {
		t.Fatal(err)
	}
	if packages.PrintErrors(loaded) > 0 {
		t.Fatal("the module does not build")
	}
	return loaded
}

// An importer finds the packages of other modules that an API mentions.
type importer map[string]*types.Package

func (i importer) Import(path string) (*types.Package, error) { return i[path], nil }

var importLine = regexp.MustCompile(`(?m)^import "(.*)"$`)

// losses returns apidiff's incompatible changes between two flattened APIs.
func losses(t *testing.T, before, after string) []string {
	paths := []string{"errors"} // never none, which would mean the working directory
	for _, match := range importLine.FindAllStringSubmatch(before+after, -1) {
		paths = append(paths, match[1])
	}
	imports := importer{}
	for _, p := range load(t, testenv.Root(t), packages.NeedName|packages.NeedTypes, paths...) {
		imports[p.PkgPath] = p.Types
	}
	files := token.NewFileSet()
	config := types.Config{Importer: imports}
	check := func(name, source string) *types.Package {
		file, err := parser.ParseFile(files, name, source, 0)
		if err != nil {
			t.Fatal(err)
		}
		pkg, err := config.Check("api", files, []*ast.File{file}, nil)
		if err != nil {
			t.Fatal(err)
		}
		return pkg
	}
	var messages []string
	for _, change := range apidiff.Changes(check("released API", before), check("today's API", after)).Changes {
		if !change.Compatible {
			messages = append(messages, change.Message)
		}
	}
	return messages
}
