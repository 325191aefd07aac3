package corpus

import (
	"bytes"
	"io/fs"
	"slices"
)

// BuiltFrom reports whether the built-in case files are those in source, which
// is this package's directory in some checkout.
func BuiltFrom(source fs.FS) bool {
	const pattern = "cases/*.txtar" // well formed, so Glob cannot fail
	ours, _ := fs.Glob(embedded, pattern)
	theirs, _ := fs.Glob(source, pattern)
	return slices.Equal(ours, theirs) && !slices.ContainsFunc(ours, func(name string) bool {
		built, _ := embedded.ReadFile(name)
		data, err := fs.ReadFile(source, name)
		return err != nil || !bytes.Equal(built, data)
	})
}
