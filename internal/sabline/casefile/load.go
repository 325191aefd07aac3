package casefile

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"lockstep/internal/sabline/laws"
	"lockstep/internal/sabline/side"
	"lockstep/protocol"
)

// maxCaseFile is the length in bytes of the longest case file.
const maxCaseFile = 64 << 20

// Load returns the cases at paths. A file named *.txtar is a case file, and
// any other is a program. A directory gives each *.txtar and *.vel below it.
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
	var files []string
	// The final separator makes WalkDir enter a directory that is named by a link.
	err = filepath.WalkDir(path+string(filepath.Separator), func(name string, entry fs.DirEntry, err error) error {
		if ext := extension(name); err == nil && !entry.IsDir() && (ext == ".vel" || ext == suffix) {
			files = append(files, name)
		}
		return err
	})
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s holds no .vel or %s file", path, suffix)
	}
	return files, err
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

func loadFile(path string) ([]side.Case, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("cannot read %s: it is not a regular file", path)
	}
	file := protocol.ReadFile(path, maxCaseFile)
	switch {
	case file.Fault != "":
		return nil, fmt.Errorf("cannot read %s: %s", path, file.Fault)
	case len(file.Data) > maxCaseFile:
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, maxCaseFile>>20)
	case extension(path) != suffix:
		c, err := programCase(path, file.Data)
		return []side.Case{c}, err
	}
	written, err := Parse(filepath.ToSlash(path), file.Data)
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
