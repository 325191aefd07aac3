package casefiles

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Match returns the filename that a pattern is, or else those that it matches.
// The pattern starts from dir, unless it is absolute.
func Match(dir, pattern string) ([]string, error) {
	root, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	f := finder{root: root, skips: hidden, notes: new(notes)}
	return f.match(dir, pattern)
}

// A finder finds the files that patterns name.
type finder struct {
	root    string // absolute
	exclude Globs
	// skips says which files and directories a walk passes over.
	skips func(filename string) bool
	notes *notes
}

var errNoMatch = errors.New("no file matches")

// excluded is the note on what exclude covers.
const excluded = "matched exclude"

// files returns the paths of the files that a pattern names, and of those below
// the directories that it names.
func (f finder) files(pattern string) (paths []string, err error) {
	matches, err := f.match(f.root, pattern)
	if err != nil {
		return nil, err
	}
	var filenames []string
	for _, match := range matches {
		if f.excludes(match) {
			continue
		}
		if !isDir(match) {
			filenames = append(filenames, match)
			continue
		}
		err := f.walk(match, func(filename string, isDir bool) {
			if !isDir && !f.excludes(filename) {
				filenames = append(filenames, filename)
			}
		})
		if err != nil {
			return nil, err
		}
	}
	for _, filename := range filenames {
		path, err := pathFrom(f.root, filename)
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// excludes reports whether exclude covers a file or a directory, and notes it.
func (f finder) excludes(filename string) bool {
	if len(f.exclude.patterns) == 0 {
		return false
	}
	path := f.describe(filename)
	if !f.exclude.coversPath(path) {
		return false
	}
	if isDir(filename) {
		f.notes.add("whole folder", excluded, path)
	} else {
		f.notes.add("file", excluded, path)
	}
	return true
}

// describe returns the path of a filename, or the filename if it has none.
func (f finder) describe(filename string) string {
	if absolute, err := filepath.Abs(filename); err == nil {
		if path, err := pathFrom(f.root, absolute); err == nil {
			return path
		}
	}
	return filename
}

// match is [Match]. Braces are first taken as part of a name, and as alternatives
// only if that finds nothing.
func (f finder) match(dir, pattern string) ([]string, error) {
	if filepath.IsAbs(pattern) {
		dir = ""
	}
	if !strings.Contains(pattern, "**") || exists(filepath.Join(dir, pattern)) {
		found, err := glob(dir, pattern)
		if err != nil || len(found) > 0 || !strings.Contains(pattern, "{") {
			return found, err
		}
	}
	head, tail := cutAtWalk(filepath.ToSlash(filepath.Clean(pattern)))
	if !doublestar.ValidatePattern(tail) {
		return nil, doublestar.ErrBadPattern
	}
	tops, err := glob(dir, head)
	if err != nil {
		return nil, err
	}
	var found []string
	for _, top := range tops {
		if !isDir(top) {
			continue
		}
		below, err := f.matchBelow(top, tail)
		if err != nil {
			return nil, err
		}
		found = append(found, below...)
	}
	return found, nil
}

// cutAtWalk cuts a pattern before the first element that has ** or braces.
func cutAtWalk(pattern string) (head, tail string) {
	elements := strings.SplitAfter(pattern, "/")
	i := slices.IndexFunc(elements, func(e string) bool { return strings.Contains(e, "**") || strings.Contains(e, "{") })
	if i <= 0 {
		return ".", pattern
	}
	return strings.Join(elements[:i], ""), strings.Join(elements[i:], "")
}

// glob matches a pattern that has no **.
func glob(dir, pattern string) ([]string, error) {
	if literal := filepath.Join(dir, pattern); exists(literal) {
		return []string{literal}, nil
	}
	quotedDir := strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(dir)
	found, err := filepath.Glob(filepath.Join(quotedDir, pattern))
	return slices.DeleteFunc(found, func(filename string) bool { return hidden(filename) && !hidden(pattern) }), err
}

// matchBelow returns the files below top that a pattern covers. An element of the
// pattern that begins with a dot lets the walk see the names that it matches.
func (f finder) matchBelow(top, pattern string) (found []string, err error) {
	dotted := slices.DeleteFunc(strings.Split(pattern, "/"), func(element string) bool { return !hidden(element) })
	skips := f.skips
	f.skips = func(filename string) bool {
		return skips(filename) && !Globs{dotted}.coversPath(filepath.Base(filename))
	}
	wanted := Globs{[]string{pattern}}
	err = f.walk(top, func(filename string, isDir bool) {
		if path, err := pathFrom(top, filename); err == nil && !isDir && wanted.coversPath(path) {
			found = append(found, filename)
		}
	})
	return found, err
}
