package layout

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"lockstep/internal/testing/testenv"
)

// The VM keeps unsafe to one file. The other uses hand the kernel an address:
// of a seccomp filter, and in the honesty test's build of a file's attributes.
//
// It reads the files itself, since "go list" leaves out those for other systems.
func TestUnsafeStaysInItsFiles(t *testing.T) {
	var importers []string
	root := os.DirFS(testenv.Root(t))
	err := fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !strings.HasSuffix(path, ".go"):
			return nil
		}
		source, err := fs.ReadFile(root, path)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, source, parser.ImportsOnly)
		for _, spec := range file.Imports {
			if spec.Path.Value == `"unsafe"` {
				importers = append(importers, path)
			}
		}
		return err
	})
	if want := []string{"fastrt/internal/vm/unsafe.go", "internal/sabline/server/honesty_linux.go", "internal/sys/confine/bpf_linux.go"}; err != nil || !slices.Equal(importers, want) {
		t.Errorf("unsafe is imported by %v (error: %v), want only %v", importers, err, want)
	}
}
