package plain

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// stdinSuffix makes the name of a case's input from that of its file.
const stdinSuffix = ".stdin"

// maxFile is the most bytes that a case's file, or its input, may have.
const maxFile = 64 << 20

// Load returns a case for each file that the patterns name, once, in order of
// id. A pattern is a file, a directory or a glob, and is relative to root
// unless it is absolute. A directory stands for all the files below it.
// Directories and globs pass over names that begin with a dot. It is an error
// for a pattern to match nothing.
//
// A case's id is its slash-separated path from root. FILE.stdin is no case, but
// the input of FILE. The bytes of both are kept as they are.
func Load(root string, patterns ...string) ([]Case, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, pattern := range patterns {
		found, err := find(root, pattern)
		if err != nil {
			return nil, fmt.Errorf("finding the cases of %s: %w", pattern, err)
		}
		ids = append(ids, found...)
	}
	slices.Sort(ids)
	var cases []Case
	for _, id := range slices.Compact(ids) {
		c, err := read(root, id)
		if err != nil {
			return nil, fmt.Errorf("reading the case %s: %w", id, err)
		}
		cases = append(cases, c)
	}
	return cases, nil
}

// find returns the ids of the cases that one pattern names.
func find(root, pattern string) (ids []string, err error) {
	matches, err := Match(root, pattern)
	if err != nil {
		return nil, err
	}
	for _, match := range matches {
		files, err := filesAt(match)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			file, isInput := strings.CutSuffix(file, stdinSuffix)
			id, err := filepath.Rel(root, file)
			if err != nil {
				return nil, err
			}
			if _, err := os.Stat(file); isInput && err != nil {
				return nil, fmt.Errorf("%s is the input of no case, since there is no %s", id+stdinSuffix, id)
			}
			ids = append(ids, filepath.ToSlash(id))
		}
	}
	if len(ids) == 0 {
		return nil, errors.New("no file matches")
	}
	return ids, nil
}

// Match returns the path that one of [Load]'s patterns is, or else those that
// it matches.
func Match(root, pattern string) ([]string, error) {
	if filepath.IsAbs(pattern) {
		root = ""
	}
	literal := filepath.Join(root, pattern)
	if _, err := os.Lstat(literal); err == nil {
		return []string{literal}, nil
	}
	if strings.Contains(pattern, "**") {
		return nil, errors.New("** is not understood; name a directory to have all that is below it")
	}
	quotedRoot := strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(root)
	matches, err := filepath.Glob(filepath.Join(quotedRoot, pattern))
	return slices.DeleteFunc(matches, func(path string) bool { return hidden(path) && !hidden(pattern) }), err
}

func hidden(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") }

// filesAt returns path, or the files below it if it is a directory.
func filesAt(path string) (files []string, err error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, err
	}
	// The separator makes WalkDir enter path even if it is a link.
	path += string(filepath.Separator)
	err = filepath.WalkDir(path, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == path:
			return err
		case hidden(name) && entry.IsDir():
			return fs.SkipDir
		case !hidden(name) && !entry.IsDir():
			files = append(files, name)
		}
		return nil
	})
	return files, err
}

func read(root, id string) (Case, error) {
	path := filepath.Join(root, id)
	program, err := readFile(path)
	if err != nil {
		return Case{}, err
	}
	stdin, err := readFile(path + stdinSuffix)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Case{}, err
	}
	return NewCase(id, program, stdin), nil
}

// readFile refuses what might block, or fill the memory.
func readFile(path string) ([]byte, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > maxFile:
		return nil, fmt.Errorf("%s is larger than %d MiB", path, maxFile>>20)
	}
	return os.ReadFile(path)
}
