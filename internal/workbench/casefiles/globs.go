package casefiles

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Globs choose cases by their ids. A glob that matches a directory covers all
// that is below it, and one that matches a split file covers its cases.
type Globs struct{ patterns []string }

// NewGlobs checks patterns, which start from dir unless they are absolute.
func NewGlobs(dir string, patterns []string) (Globs, error) {
	var g Globs
	for _, written := range patterns {
		pattern := path.Clean(filepath.ToSlash(written))
		if filepath.IsAbs(written) {
			var err error
			if pattern, err = pathFrom(dir, written); err != nil {
				return g, err
			}
		}
		// What follows # may be a case's name, which can hold anything.
		glob, _, _ := strings.Cut(pattern, "#")
		if written == "" || !doublestar.ValidatePattern(pattern) && !doublestar.ValidatePattern(glob) {
			return g, fmt.Errorf("%q is not a glob", written)
		}
		g.patterns = append(g.patterns, pattern)
	}
	return g, nil
}

// Match reports whether a glob covers the case with this id.
func (g Globs) Match(id string) bool { return g.covers(id, "/#") }

// coversPath reports whether a glob matches a path, or a directory above it.
func (g Globs) coversPath(path string) bool { return g.covers(path, "/") }

// covers tries the globs on name, and on each start of it that a separator follows.
func (g Globs) covers(name, separators string) bool {
	for end := len(name); end > 0; end = strings.LastIndexAny(name[:end], separators) {
		if slices.ContainsFunc(g.patterns, func(pattern string) bool { return matches(pattern, name[:end]) }) {
			return true
		}
	}
	return false
}

func matches(pattern, name string) bool {
	matched, _ := doublestar.Match(pattern, name) // a bad pattern can only be meant literally
	return matched || pattern == name || pattern == "."
}
