// Package realpath finds the place that a path leads to, and knows the places
// where credentials are kept.
package realpath

import (
	"bytes"
	"os"
	"path"
	"slices"
	"strings"
)

const (
	// maxLinks is the most links that the kernel follows.
	maxLinks = 40
	// maxPath is the length of the longest path that the kernel looks at.
	maxPath = 4096
)

// Resolve returns the absolute path that name leads to from dir, with links
// and ".." followed in the order met. What does not exist stays as written.
func Resolve(dir, name string) string {
	if !path.IsAbs(name) {
		name = dir + "/" + name
	}
	var at place
	for component := range strings.SplitSeq(name, "/") {
		at = at.enter(component)
		links := 0
		if target, ok := at.follow(&links); ok {
			at = target
		}
	}
	if len(at) == 0 {
		return "/"
	}
	return string(at)
}

// A place is a slash and a name for each component, so the root is empty.
type place []byte

// enter returns p with one more component. It uses p up.
func (p place) enter(component string) place {
	switch component {
	case "", ".":
		return p
	case "..":
		return p[:max(0, bytes.LastIndexByte(p, '/'))]
	}
	return append(append(p, '/'), component...)
}

// follow returns p or, if that is a link, its target fully resolved. It counts
// the links, and reports false if there are too many.
func (p place) follow(links *int) (at place, ok bool) {
	if len(p) > maxPath {
		return p, true
	}
	target, err := os.Readlink(string(p))
	if err != nil {
		return p, true
	}
	*links++
	if *links > maxLinks {
		return nil, false
	}
	if !path.IsAbs(target) {
		at = slices.Clone(p).enter("..")
	}
	for component := range strings.SplitSeq(target, "/") {
		if at, ok = at.enter(component).follow(links); !ok {
			return nil, false
		}
	}
	return at, true
}

// Under reports whether a resolved path is root or is beneath it.
func Under(resolved, root string) bool {
	return resolved == root || strings.HasPrefix(resolved, strings.TrimSuffix(root, "/")+"/")
}
