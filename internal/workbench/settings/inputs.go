package settings

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Inputs returns the settings' own file, those that the sides' commands name, and
// the files and directories in which the cases and their support are. A glob stands
// for the directory that it searches.
func (s *Settings) Inputs() []string {
	inputs := []string{s.Path}
	for _, side := range s.Sides {
		for _, line := range []string{side.Command, side.Compile, side.Worker} {
			words := s.Words(side, line)
			inputs = append(inputs, slices.DeleteFunc(words, func(word string) bool { return !isFile(word) })...)
		}
	}
	patterns := slices.Concat(s.Cases, s.Support)
	if s.Stdin != "" && !strings.Contains(s.Stdin, "{") {
		patterns = append(patterns, s.Stdin)
	}
	for _, pattern := range patterns {
		base, _ := doublestar.SplitPattern(filepath.ToSlash(pattern) + "/")
		if !filepath.IsAbs(base) {
			base = filepath.Join(s.Dir, base)
		}
		inputs = append(inputs, base)
	}
	return inputs
}

func isFile(word string) bool {
	info, err := os.Stat(word)
	return err == nil && filepath.IsAbs(word) && info.Mode().IsRegular()
}

// HasBuild reports whether any side has a build command.
func (s *Settings) HasBuild() bool {
	return slices.ContainsFunc(s.Sides, func(side Side) bool { return side.Build != "" })
}
