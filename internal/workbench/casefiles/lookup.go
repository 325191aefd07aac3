package casefiles

import (
	"cmp"
	"path/filepath"
	"strings"
)

// named is what one text names.
type named struct {
	// entries are in order of their first mention. They stop once they are more than
	// a case may have, even if one of them is the case itself.
	entries []entry
	// largeDir is the first directory that was too large to take whole.
	largeDir string
}

// namedIn returns what a text names, from any of dirs, for a case that runs in h.
func namedIn(text []byte, x index, h *home, dirs ...string) *named {
	l := lookup{index: x, home: h, has: map[entry]bool{}}
	for m := range mentionsIn(text) {
		for _, dir := range dirs {
			l.addMention(dir, m)
		}
		if l.full() {
			break
		}
	}
	return &named{l.entries, l.largeDir}
}

// A lookup is one call of namedIn.
type lookup struct {
	named
	index   index
	home    *home
	has     map[entry]bool
	counted int // entries that are not support
}

// addMention adds whatever a mention may stand for.
func (l *lookup) addMention(dir string, m mention) {
	name := strings.TrimRight(m.text, "./")
	l.addPath(dir, name, m.kind >= quoted)
	if m.kind == spelt || strings.Contains(name, "/") || !strings.Contains(name, ".") {
		return
	}
	module := modulePath(name)
	l.addPath(dir, module, true)
	if m.kind == imported {
		for end := strings.LastIndex(module, "/"); end > 0; end = strings.LastIndex(module[:end], "/") {
			l.addPath(dir, module[:end], true)
		}
	}
}

// modulePath turns pkg.mod into pkg/mod. As in Python, each dot at the start but
// the first leads up a directory.
func modulePath(name string) string {
	rest := strings.TrimLeft(name, ".")
	return strings.Repeat("../", max(0, len(name)-len(rest)-1)) + strings.ReplaceAll(rest, ".", "/")
}

// addPath adds the file or directory at a path from start, and perhaps the files that
// are there with an extension.
func (l *lookup) addPath(start, path string, anyExtension bool) {
	route, name, ok := l.index.descend(start, path)
	if !ok {
		return
	}
	dir := route[len(route)-1]
	listing := l.index.list(dir)
	isDir, exists := listing.isDir[name]
	var namesakes []string
	if anyExtension && name != "" {
		namesakes = listing.byStem[name]
	}
	if isDir {
		l.addDir(filepath.Join(dir, name))
	} else if exists {
		l.addFiles(dir, name)
	}
	l.addFiles(dir, namesakes...)
	if exists || len(namesakes) > 0 {
		l.addDetours(route)
	}
}

// addDetours adds the directories at which a route turns back. They hold no part of
// its end, but must be there for ../tests/x.h or lib/../x.h to lead anywhere.
func (l *lookup) addDetours(route []string) {
	for i := 1; i < len(route)-1; i++ {
		if route[i-1] == route[i+1] {
			l.add(entry{route[i], true})
		}
	}
}

// addDir adds a small directory whole. Of a large one, it adds the files that
// languages load when a directory is imported.
func (l *lookup) addDir(dir string) {
	below, small := l.index.whole(dir)
	for _, e := range below {
		l.add(e)
	}
	if small {
		return
	}
	if !l.home.supports[dir] {
		l.largeDir = cmp.Or(l.largeDir, dir)
	}
	for _, name := range []string{"__init__", "init", "index", "mod"} {
		l.addFiles(dir, l.index.list(dir).byStem[name]...)
	}
}

func (l *lookup) addFiles(dir string, names ...string) {
	for i := 0; i < len(names) && !l.full(); i++ {
		l.add(entry{filename: filepath.Join(dir, names[i])})
	}
}

func (l *lookup) add(e entry) {
	if l.has[e] || l.full() {
		return
	}
	l.has[e] = true
	l.entries = append(l.entries, e)
	if !l.home.supports[e.filename] {
		l.counted++
	}
}

func (l *lookup) full() bool { return l.counted > maxNeighbours+1 }
