// Package realpath finds the file that a path leads to, whether or not it exists.
package realpath

import (
	"bytes"
	"os"
	"slices"
	"strings"
)

const (
	maxLinks = 40   // to follow for one component, as in the kernel
	maxPath  = 4096 // the kernel looks up nothing longer
)

// A Resolver resolves paths from one directory.
type Resolver struct {
	dir      string
	resolved bool // whether dir has been, which is put off until it is needed
}

// From returns a resolver for the absolute directory dir.
func From(dir string) *Resolver { return &Resolver{dir: dir} }

// Resolve returns the absolute path, free of links and dots, that path leads
// to. A component that does not exist, or is a loop of links, stays as written.
func (r *Resolver) Resolve(path string) string {
	if strings.HasPrefix(path, "/") {
		return resolve("/", path)
	}
	if !r.resolved {
		r.dir, r.resolved = resolve("/", r.dir), true
	}
	return resolve(r.dir, path)
}

func resolve(dir, path string) string {
	at := place(strings.TrimSuffix(dir, "/"))
	for name := range strings.SplitSeq(path, "/") {
		links := maxLinks
		at, _ = at.step(name, &links)
	}
	if len(at) == 0 {
		return "/"
	}
	return string(at)
}

// A place is a resolved path. The root is empty.
type place []byte

func (p place) parent() place { return p[:max(bytes.LastIndexByte(p, '/'), 0)] }

// step goes from p to its entry name. If that takes more links than are left,
// it returns the entry as written, and false.
func (p place) step(name string, links *int) (place, bool) {
	switch name {
	case "", ".":
		return p, true
	case "..":
		return p.parent(), true
	}
	entry := append(append(p, '/'), name...)
	if len(entry) > maxPath {
		return entry, true
	}
	target, err := os.Readlink(string(entry))
	if err != nil {
		return entry, true
	}
	*links--
	if *links < 0 {
		return entry, false
	}
	var at place
	if !strings.HasPrefix(target, "/") {
		at = slices.Clone(p)
	}
	for name := range strings.SplitSeq(target, "/") {
		var ok bool
		if at, ok = at.step(name, links); !ok {
			return entry, false
		}
	}
	return at, true
}

// Within reports whether the resolved path is at or under the resolved root.
func Within(path, root string) bool {
	rest, ok := strings.CutPrefix(path, root)
	return ok && (rest == "" || rest[0] == '/' || root == "/")
}
