package casefiles

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// ErrAllExcluded is the error for patterns that name only excluded files.
var ErrAllExcluded = errors.New("there are no cases, since exclude covers them all")

// choose returns the paths of the files that hold cases, in order. A file that a
// pattern names outright escapes exclude, if insist is set.
func (l *loader) choose(patterns []string, insist bool) ([]string, error) {
	var paths []string
	for _, pattern := range patterns {
		found, err := l.find(pattern, insist)
		if err != nil {
			return nil, fmt.Errorf("finding the cases of %s: %w", pattern, err)
		}
		paths = append(paths, found...)
	}
	slices.Sort(paths)
	paths = slices.Compact(paths)
	if len(paths) == 0 {
		return nil, ErrAllExcluded
	}
	if paths = l.withoutCompanions(paths); len(paths) == 0 {
		return nil, fmt.Errorf("there are no cases, since each file is named by stdin, expected or support (to feed a case itself, write stdin = %q)", itself)
	}
	return paths, nil
}

// find returns the files that one pattern names. FILE.origin stands for FILE, and
// so does FILE.stdin if it is FILE's input.
func (l *loader) find(pattern string, insist bool) (paths []string, err error) {
	f := finder{root: l.root, exclude: l.exclude, skips: hidden, notes: new(notes)}
	if filename := l.filename(pattern); insist && exists(filename) && !isDir(filename) {
		f.exclude = Globs{}
	}
	found, err := f.files(pattern)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 && !f.notes.has(excluded) {
		return nil, errNoMatch
	}
	l.notes.merge(f.notes)
	for _, path := range found {
		owner, role := l.ownerOf(path)
		switch {
		case f.exclude.coversPath(owner):
		case owner == path || l.isSupport[l.filename(path)]:
			paths = append(paths, path)
		case exists(l.filename(owner)):
			paths = append(paths, owner)
		default:
			return nil, fmt.Errorf("%s is the %s of no case, since there is no %s", path, role, owner)
		}
	}
	return paths, nil
}

// ownerOf returns the case's file for FILE.stdin or FILE.origin, and otherwise path.
func (l *loader) ownerOf(path string) (owner, role string) {
	if owner, ok := strings.CutSuffix(path, originSuffix); ok && isOrigin(l.filename(path)) {
		return owner, "origin"
	}
	if owner, ok := strings.CutSuffix(path, stdinSuffix); ok && (l.stdin == defaultStdin || l.isSaved(owner)) {
		return owner, "input"
	}
	return path, ""
}

func (l *loader) isSaved(path string) bool {
	return l.has(path+originSuffix) && isOrigin(l.filename(path+originSuffix))
}

// has reports whether there is a file at path, without asking the kernel each time.
func (l *loader) has(path string) bool {
	filename := l.filename(path)
	_, found := l.index.list(filepath.Dir(filename)).isDir[filepath.Base(filename)]
	return found
}

// cutNames takes #NAME off the patterns that are ids of cases in split files. It
// returns the ids that are wanted, by the path of their file.
func (l *loader) cutNames(patterns []string) (files []string, ids map[string][]string) {
	ids = map[string][]string{}
	for _, pattern := range patterns {
		file := l.fileOfID(pattern)
		if file != pattern {
			path, _ := pathFrom(l.root, l.filename(file))
			ids[path] = append(ids[path], asText(path)+filepath.ToSlash(pattern[len(file):]))
		}
		files = append(files, file)
	}
	return files, ids
}

// fileOfID returns FILE for FILE#NAME, and any other pattern as it is.
func (l *loader) fileOfID(pattern string) string {
	if l.split == nil || exists(l.filename(pattern)) {
		return pattern
	}
	for i, char := range pattern {
		if filename := l.filename(pattern[:i]); char == '#' && exists(filename) && !isDir(filename) {
			return pattern[:i]
		}
	}
	return pattern
}
