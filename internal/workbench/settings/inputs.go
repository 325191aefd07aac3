package settings

import (
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
)

// Inputs returns the settings' own file, and the files and directories in which
// its cases are. A glob stands for the directory that it searches.
func (s *Settings) Inputs() []string {
	inputs := []string{s.Path}
	for _, pattern := range s.Cases {
		base, _ := doublestar.SplitPattern(filepath.ToSlash(pattern) + "/")
		if !filepath.IsAbs(base) {
			base = filepath.Join(s.Dir, base)
		}
		inputs = append(inputs, base)
	}
	return inputs
}

// HasBuild reports whether any side has a build command.
func (s *Settings) HasBuild() bool {
	return slices.ContainsFunc(s.Sides, func(side Side) bool { return side.Build != "" })
}
