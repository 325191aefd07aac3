package casefile

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lockstep/internal/sabline/laws"
	"lockstep/internal/sabline/side"
	"lockstep/internal/sys/userfile"
	"lockstep/internal/workbench/casefiles"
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
	tree, err := casefiles.NewTree(".", nil)
	if err != nil {
		return nil, err
	}
	return LoadFrom(tree, paths...)
}

// LoadFrom is [Load], with a tree that says what is below a directory.
func LoadFrom(tree casefiles.Tree, paths ...string) ([]side.Case, error) {
	var cases []side.Case
	loaded := map[string]bool{}
	for _, path := range paths {
		files, err := filesAt(tree, path)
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
func filesAt(tree casefiles.Tree, path string) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() {
		return []string{path}, err
	}
	return tree.Below(path, ".vel", suffix)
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

// Exists reports whether path is a program or a case file, or has one below it.
func Exists(path string) bool {
	tree, err := casefiles.NewTree(".", nil)
	if err != nil {
		return false
	}
	files, _ := filesAt(tree, path)
	return slices.ContainsFunc(files, func(file string) bool { return extension(file) == ".vel" || extension(file) == suffix })
}
