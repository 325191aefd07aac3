package casefile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"lockstep/internal/sabline/laws"
	"lockstep/internal/sabline/side"
	"lockstep/internal/sys/userfile"
	"lockstep/protocol"
)

// maxCaseFile is the length of the longest case file or program.
const maxCaseFile userfile.Size = 64 << 20

// Load returns the cases at paths. A file named *.txtar is a case file, and
// any other is a program. A directory gives each *.txtar and *.vel below it, through
// links too.
//
// A program is read where it is, so that its imports are found, and is run in
// the gate's own directory with the default budget, input and limits.
func Load(paths ...string) ([]side.Case, error) {
	var cases []side.Case
	loaded := map[string]bool{}
	for _, path := range paths {
		files, err := filesAt(path)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			if loaded[file] {
				continue
			}
			loaded[file] = true
			more, err := loadFile(file)
			if err != nil {
				return nil, err
			}
			cases = append(cases, more...)
		}
	}
	return cases, nil
}

// filesAt returns path, or the case files and programs below it.
func filesAt(path string) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() {
		return []string{path}, err
	}
	// Linked directories wait their turn, so one that can also be reached without a
	// link goes by that name.
	w := walk{pending: []string{path}, entered: map[string]bool{}}
	for i := 0; i < len(w.pending); i++ {
		// The final separator makes WalkDir enter a directory that is named by a link.
		if err := filepath.WalkDir(w.pending[i]+string(filepath.Separator), w.visit); err != nil {
			return nil, err
		}
	}
	if len(w.files) == 0 {
		return nil, fmt.Errorf("%s holds no .vel or %s file", path, suffix)
	}
	return w.files, nil
}

// A walk finds cases in directories. It enters each once, however many links lead there.
type walk struct {
	files   []string
	pending []string        // the directories to start from
	entered map[string]bool // by absolute path, without links
}

func (w *walk) visit(path string, entry fs.DirEntry, err error) error {
	if err != nil {
		return err
	}
	if entry.IsDir() {
		return w.enter(path)
	}
	if entry.Type() == fs.ModeSymlink {
		target, err := os.Stat(path)
		if err != nil {
			return fmt.Errorf("the link %s cannot be followed, so cases may be missing: %w", path, errors.Unwrap(err))
		}
		if target.IsDir() {
			w.pending = append(w.pending, path)
			return nil
		}
	}
	if ext := extension(path); ext == ".vel" || ext == suffix {
		w.files = append(w.files, path)
	}
	return nil
}

func (w *walk) enter(dir string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return err
	}
	if w.entered[dir] {
		return fs.SkipDir
	}
	w.entered[dir] = true
	return nil
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

func loadFile(path string) ([]side.Case, error) {
	data, err := userfile.Read(path, maxCaseFile)
	switch {
	case err != nil:
		return nil, err
	case userfile.IsUTF16(data):
		return nil, fmt.Errorf("%s: %w", path, userfile.ErrUTF16)
	case extension(path) != suffix:
		c, err := programCase(path, data)
		return []side.Case{c}, err
	}
	written, err := Parse(filepath.ToSlash(path), data)
	var cases []side.Case
	for _, w := range written {
		cases = append(cases, w.Whole())
	}
	return cases, err
}

func programCase(path string, source []byte) (side.Case, error) {
	abs, err := filepath.Abs(path)
	in := side.Defaults()
	in.Entry, in.Sources = abs, []protocol.File{{Path: abs, Data: source}}
	return laws.Case(&in, filepath.ToSlash(path)), err
}
