package casefiles

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Tree finds files for a kind of pair that has its own formats of case. Its globs,
// exclude and links work as they do in [Load].
type Tree struct{ finder finder }

// NewTree returns a Tree whose patterns start from dir.
func NewTree(dir string, exclude []string) (Tree, error) {
	r, err := Settings{Dir: dir, Exclude: exclude}.rules()
	return Tree{finder{root: r.root, exclude: r.exclude, skips: hidden, notes: new(notes)}}, err
}

// Match returns the absolute filenames that a pattern matches, but for the excluded.
// DIR/** matches DIR. It is an error for the pattern to match nothing at all.
func (t Tree) Match(pattern string) ([]string, error) {
	f := t.finder
	f.notes = new(notes)
	dir := strings.TrimSuffix("/"+pattern, "/**")
	matches, err := f.match(f.root, cmp.Or(strings.TrimPrefix(dir, "/"), "."))
	matches = slices.DeleteFunc(matches, f.excludes)
	if err == nil && len(matches) == 0 && !f.notes.has(excluded) {
		err = errNoMatch
	}
	if err != nil {
		return nil, fmt.Errorf("finding the cases of %s: %w", pattern, err)
	}
	t.finder.notes.merge(f.notes)
	return matches, nil
}

// Below returns the filenames below dir that have one of the extensions, in either
// case, whether or not they begin with a dot. It is an error for there to be none,
// unless some were excluded, and for a link to lead nowhere.
func (t Tree) Below(dir string, extensions ...string) (filenames []string, err error) {
	f := t.finder
	f.notes = new(notes)
	f.skips = func(string) bool { return false }
	var broken error
	err = f.walk(dir, func(filename string, isDir bool) {
		_, statErr := os.Stat(filename)
		isCase := !isDir && slices.Contains(extensions, strings.ToLower(filepath.Ext(filename)))
		switch {
		case statErr == nil && !isCase || f.excludes(filename):
		case statErr != nil:
			broken = fmt.Errorf("the link %s cannot be followed, so cases may be missing: %w", filename, errors.Unwrap(statErr))
		default:
			filenames = append(filenames, filename)
		}
	})
	err = cmp.Or(err, broken)
	if err == nil && len(filenames) == 0 && !f.notes.has(excluded) {
		err = fmt.Errorf("%s holds no %s file", dir, strings.Join(extensions, " or "))
	}
	t.finder.notes.merge(f.notes)
	return filenames, err
}

// Notes say what has been passed over so far, for a report to show.
func (t Tree) Notes() []string { return t.finder.notes.lines() }
