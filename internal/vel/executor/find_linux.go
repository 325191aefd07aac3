package executor

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// maxLinks is how many links one path may lead through, as in the kernel.
const maxLinks = 40

var (
	errOutside    = errors.New("it is outside the home")
	errCredential = errors.New("it is a credential location")
)

// A home is a person's directory, as it is for the length of one call.
type home struct {
	*handle
	named, real string // its path as it was given, and with no link
	credentials credentials
}

func openHome(path string) (*home, error) {
	dir, err := pinDirectory(path)
	if err != nil {
		return nil, err
	}
	real, err := dir.realPath()
	if err != nil {
		dir.Close()
		return nil, fmt.Errorf("/proc is not mounted (%v)", cause(err))
	}
	return &home{dir, path, real, locateCredentials(real)}, nil
}

// checkHome reports what would make every call fail.
func checkHome(dir string) error {
	top, err := find(dir, "~")
	if err != nil {
		return err
	}
	return top.Close()
}

// find pins what path leads to in the home at dir.
func find(dir, path string) (*handle, error) {
	switch {
	case path == "" || strings.ContainsRune(path, 0):
		return nil, errors.New("a path cannot be empty or hold a NUL")
	case len(path) > maxPath:
		return nil, unix.ENAMETOOLONG
	case path == "~" || strings.HasPrefix(path, "~/"):
		path = "." + path[1:]
	}
	h, err := openHome(dir)
	if err != nil {
		return nil, fmt.Errorf("the home cannot be opened: %v", err)
	}
	defer h.Close()
	return h.walk(path)
}

// walk follows path a name at a time. It ends at the first step out of the home or
// into a credential location, so its error says nothing of what is there.
func (h *home) walk(path string) (*handle, error) {
	at, ahead, err := h.prepend(".", path, nil)
	links := 0
	for err == nil {
		next := filepath.Join(at, ahead[0]) // at has no link in it, so ".." is its parent
		ahead = ahead[1:]
		var found *handle
		if found, err = h.step(next); err != nil {
			break
		}
		switch kind := found.info.Mode().Type(); {
		case kind == fs.ModeSymlink && links == maxLinks:
			err = unix.ELOOP
		case kind == fs.ModeSymlink:
			links++
			if path, err = found.target(); err == nil {
				at, ahead, err = h.prepend(at, path, ahead)
			}
		case len(ahead) == 0:
			return found, nil
		case kind == fs.ModeDir:
			at = next
		default:
			err = unix.ENOTDIR
		}
		found.Close()
	}
	return nil, err
}

// prepend puts the names of path, of which there is at least one, before those that
// are ahead. It returns the directory that they start from.
func (h *home) prepend(at, path string, ahead []string) (string, []string, error) {
	if !filepath.IsAbs(path) {
		return at, append(strings.Split(path, "/"), ahead...), nil
	}
	for _, dir := range []string{h.named, h.real} {
		if inside, ok := cutDirectory(path, dir); ok {
			return ".", slices.Concat([]string{"."}, inside, ahead), nil
		}
	}
	return "", nil, errOutside
}

// step judges and pins a clean path from the home. The path that is judged is the
// very one that is pinned, since the kernel follows no link in it.
func (h *home) step(path string) (*handle, error) {
	if !filepath.IsLocal(path) {
		return nil, errOutside
	}
	if h.credentials.cover(filepath.Join(h.real, path)) {
		return nil, errCredential
	}
	found, err := h.pin(path)
	if err != nil {
		if isCredentialName(path) {
			return nil, errCredential
		}
		return nil, err
	}
	if h.credentials.include(found.info) || isCredentialName(path) && !found.info.IsDir() {
		found.Close()
		return nil, errCredential
	}
	return found, nil
}

// cutDirectory returns the names that path has after those of dir, if it begins
// with them. It leaves ".." alone.
func cutDirectory(path, dir string) (rest []string, ok bool) {
	rest = strings.Split(path, "/")
	for name := range strings.FieldsFuncSeq(dir, func(r rune) bool { return r == '/' }) {
		for len(rest) > 0 && (rest[0] == "" || rest[0] == ".") {
			rest = rest[1:]
		}
		if len(rest) == 0 || rest[0] != name {
			return nil, false
		}
		rest = rest[1:]
	}
	return rest, true
}
