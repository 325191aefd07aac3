package casefiles

import (
	"io/fs"
	"os"
	"path/filepath"
)

// walk visits what is below top, but for excluded directories.
//
// It follows links to directories, once all the real directories have been
// walked, so that a file keeps its real path if it has one. No directory is
// entered twice, so the work is bounded however the links loop.
func (f finder) walk(top string, visit func(filename string, isDir bool)) error {
	realTop, err := resolve(top)
	if err != nil {
		return err
	}
	w := walk{finder: f, visit: visit, entered: map[string]bool{}}
	if err := w.enter(top, realTop); err != nil {
		return err
	}
	for i := 0; i < len(w.links); i++ {
		link := w.links[i]
		target, err := resolve(link.filename)
		if err != nil {
			return err
		}
		if w.entered[target] || holds(target, link.realDir) || holds(target, realTop) {
			f.notes.add("link", "went unfollowed, leading back or to a folder that was read already", f.describe(link.filename))
			continue
		}
		visit(link.filename, true)
		if err := w.enter(link.filename, target); err != nil {
			return err
		}
	}
	return nil
}

// resolve returns the absolute filename, with no links, of what filename leads to.
func resolve(filename string) (string, error) {
	filename, err := filepath.Abs(filename)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(filename)
}

// A walk is one call of [finder.walk].
type walk struct {
	finder
	visit   func(filename string, isDir bool)
	entered map[string]bool // by filename with no links
	links   []link          // to directories, in the order that they were met
}

type link struct{ filename, realDir string }

// enter walks dir, whose filename with no links is realDir.
func (w *walk) enter(dir, realDir string) error {
	if w.entered[realDir] {
		return nil
	}
	w.entered[realDir] = true
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		filename := filepath.Join(dir, entry.Name())
		linksToDir := entry.Type() == fs.ModeSymlink && isDir(filename)
		switch {
		case w.skips(filename):
		case !entry.IsDir() && !linksToDir:
			w.visit(filename, false)
		case w.excludes(filename):
		case linksToDir:
			w.links = append(w.links, link{filename, realDir})
		default:
			w.visit(filename, true)
			if err := w.enter(filename, filepath.Join(realDir, entry.Name())); err != nil {
				return err
			}
		}
	}
	return nil
}
