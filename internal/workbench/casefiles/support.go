package casefiles

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
)

// The limits on support, which is laid out with every case.
const (
	maxSupport      = 10_000 // files and directories
	maxSupportBytes = 256 << 20
)

// readSupport reads the files that patterns name, and all that is below the
// directories, with names that begin with a dot but without a Git repository.
func readSupport(root string, patterns []string, notes *notes) ([]*file, error) {
	f := finder{root: root, notes: notes, skips: func(filename string) bool { return filepath.Base(filename) == ".git" }}
	found := map[string]bool{} // by filename, whether it is a directory
	for _, pattern := range patterns {
		if err := f.findSupport(pattern, found); err != nil {
			return nil, fmt.Errorf("finding the support files of %s: %w", pattern, err)
		}
	}
	if len(found) > maxSupport {
		return nil, fmt.Errorf("support names %d files, and the limit is %d", len(found), maxSupport)
	}
	var files []*file
	size := 0
	for _, filename := range slices.Sorted(maps.Keys(found)) {
		f, err := entry{filename, found[filename]}.read()
		if err != nil {
			return nil, fmt.Errorf("reading the support files: %w", err)
		}
		size += len(f.data)
		if size > maxSupportBytes {
			return nil, fmt.Errorf("the support files hold more than the limit of %d MiB", maxSupportBytes>>20)
		}
		files = append(files, f)
	}
	return files, nil
}

func (f finder) findSupport(pattern string, found map[string]bool) error {
	matches, err := f.match(f.root, pattern)
	if err != nil {
		return err
	} else if len(matches) == 0 || pattern == "" {
		return errNoMatch
	}
	for _, match := range matches {
		found[match] = isDir(match)
		if !found[match] {
			continue
		}
		if err := f.walk(match, func(filename string, isDir bool) { found[filename] = isDir }); err != nil {
			return err
		}
	}
	return nil
}
