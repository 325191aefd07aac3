package casefiles

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// maxNamedDir is how many files and directories a directory may hold, at any depth,
// and still be laid out whole because a case names it.
const maxNamedDir = 64

// An index answers questions about directories, by filename. It lists each once,
// when it is first asked, so that no answer costs more in a larger directory.
type index map[string]*listing

type listing struct {
	names  []string
	isDir  map[string]bool     // has every name
	byStem map[string][]string // the names of files that have an extension
}

// list returns what a directory holds. One that cannot be read holds nothing.
func (x index) list(dir string) *listing {
	if l, listed := x[dir]; listed {
		return l
	}
	entries, _ := os.ReadDir(dir)
	l := &listing{isDir: make(map[string]bool, len(entries)), byStem: make(map[string][]string, len(entries))}
	for _, entry := range entries {
		name := entry.Name()
		l.names = append(l.names, name)
		l.isDir[name] = entry.IsDir() || entry.Type() == fs.ModeSymlink && isDir(filepath.Join(dir, name))
		if !l.isDir[name] && stem(name) != name {
			l.byStem[stem(name)] = append(l.byStem[stem(name)], name)
		}
	}
	x[dir] = l
	return l
}

// descend follows a path from start, up to its last element. It returns that element,
// and the directories that it went through: first start, and last the element's own.
func (x index) descend(start, path string) (route []string, last string, ok bool) {
	route = []string{start}
	for {
		dir := route[len(route)-1]
		element, rest, more := strings.Cut(path, "/")
		switch {
		case !more:
			return route, element, true
		case element == "" || element == ".":
		case element == ".." || x.list(dir).isDir[element]:
			route = append(route, filepath.Join(dir, element))
		default:
			return nil, "", false
		}
		path = rest
	}
}

// whole returns the files and directories below dir, unless they are too many.
func (x index) whole(dir string) (below []entry, small bool) {
	below = []entry{{dir, true}}
	for i := 0; i < len(below); i++ {
		if !below[i].isDir {
			continue
		}
		l := x.list(below[i].filename)
		if len(below)-1+len(l.names) > maxNamedDir {
			return nil, false
		}
		for _, name := range l.names {
			below = append(below, entry{filepath.Join(below[i].filename, name), l.isDir[name]})
		}
	}
	return below, true
}

// An entry is a file or a directory that exists.
type entry struct {
	filename string
	isDir    bool
}

func (e entry) read() (*file, error) {
	if e.isDir {
		return &file{filename: e.filename, isDir: true}, nil
	}
	return readFile(e.filename)
}
