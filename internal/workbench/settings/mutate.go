package settings

import (
	"fmt"
	"path/filepath"

	"github.com/bmatcuk/doublestar/v4"
)

// Mutate says what "gate mutate" changes.
type Mutate struct {
	// Sources are globs of files, from the project's directory.
	Sources []string `toml:"sources"`
	// Side names the side that is built from them, where that is not plain.
	Side string `toml:"side"`
}

func (f *file) fillMutate(s *Settings) error {
	s.Mutate = f.Mutate
	for _, glob := range f.Mutate.Sources {
		switch {
		case !doublestar.ValidatePattern(glob):
			return fmt.Errorf("mutate.sources: %q is not a valid glob", glob)
		case !filepath.IsLocal(glob):
			return fmt.Errorf("mutate.sources: %q is outside the directory of %s, and only that is copied", glob, FileName)
		}
	}
	return nil
}
