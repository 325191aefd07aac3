package gate

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"lockstep/internal/sys/scratch"
)

// A layout is the directory in which the sides run.
//
// Making and removing files costs more than a small run does, so it leaves them
// be if they are wanted again and nothing has touched them. To tell, it sets
// their times back: a change then shows, however coarse the file system's clock.
type layout struct {
	dir   string
	files []File
	// made describes dir, as ".", and all in it but links, by slash-separated name.
	// It is nil if that is not known.
	made map[string]fs.FileInfo
}

// hold makes the directory hold exactly files. It writes nothing outside it,
// whatever their names and links.
func (l *layout) hold(files []File) error {
	if slices.EqualFunc(l.files, files, File.equal) && l.untouched() {
		return nil
	}
	kept := l.keepable(files)
	l.files = slices.Clone(files)
	l.made = nil
	if err := l.sweep(".", kept); err != nil {
		return err
	}
	if err := l.fill(kept); err != nil {
		return err
	}
	return l.backdate(kept)
}

func (l *layout) pathOf(name string) string { return filepath.Join(l.dir, filepath.FromSlash(name)) }

func (l *layout) nameOf(path string) string {
	name, _ := filepath.Rel(l.dir, path) // path is below dir
	return filepath.ToSlash(name)
}

func (l *layout) untouched() bool {
	for name := range l.made {
		if !l.unchanged(name) {
			return false
		}
	}
	return l.made != nil
}

func (l *layout) unchanged(name string) bool {
	was := l.made[name]
	is, err := os.Lstat(l.pathOf(name))
	return was != nil && err == nil && is.ModTime().Equal(was.ModTime()) && is.Mode() == was.Mode() && is.Size() == was.Size()
}

// keepable returns the support files that are in place already, untouched, and
// the directories that hold them.
func (l *layout) keepable(files []File) map[string]fs.FileInfo {
	held := map[string]File{}
	for _, f := range l.files {
		if f.Support && f.Type == 0 {
			held[f.Name] = f
		}
	}
	kept := map[string]fs.FileInfo{}
	for _, f := range files {
		if f.equal(held[f.Name]) && l.unchanged(f.Name) && l.keepDir(path.Dir(f.Name), kept) {
			kept[f.Name] = l.made[f.Name]
		}
	}
	return kept
}

// keepDir adds a directory and those above it to kept, unless a side has
// replaced one of them or changed its mode.
func (l *layout) keepDir(name string, kept map[string]fs.FileInfo) bool {
	if kept[name] != nil {
		return true
	}
	was := l.made[name]
	is, err := os.Lstat(l.pathOf(name))
	if was == nil || err != nil || is.Mode() != was.Mode() || name != "." && !l.keepDir(path.Dir(name), kept) {
		return false
	}
	kept[name] = was
	return true
}

// sweep removes all that is in a directory but what is kept. It makes the
// directory if it has gone.
func (l *layout) sweep(dir string, kept map[string]fs.FileInfo) error {
	if len(kept) == 0 {
		return scratch.Empty(l.pathOf(dir))
	}
	entries, err := os.ReadDir(l.pathOf(dir))
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if kept[name] == nil {
			err = errors.Join(err, scratch.RemoveAll(l.pathOf(name)))
		} else if entry.IsDir() {
			err = errors.Join(err, l.sweep(name, kept))
		}
	}
	return err
}

// fill makes the files that were not kept.
func (l *layout) fill(kept map[string]fs.FileInfo) error {
	root, err := os.OpenRoot(l.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, f := range l.files {
		if kept[f.Name] != nil {
			continue
		}
		if err := f.create(root); err != nil {
			return fmt.Errorf("making %q: %w", f.Name, err)
		}
	}
	return nil
}

// backdate sets the times back, and notes what was made. A link cannot change
// without changing its directory.
func (l *layout) backdate(kept map[string]fs.FileInfo) error {
	made := map[string]fs.FileInfo{}
	past := time.Now().Add(-time.Minute)
	err := filepath.WalkDir(l.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type() == fs.ModeSymlink {
			return err
		}
		name := l.nameOf(path)
		if kept[name] != nil && !entry.IsDir() {
			made[name] = kept[name]
			return nil
		}
		if err := os.Chtimes(path, past, past); err != nil {
			return err
		}
		made[name], err = os.Lstat(path)
		return err
	})
	if err == nil {
		l.made = made
	}
	return err
}

func (f File) equal(g File) bool {
	return f.Name == g.Name && f.Type == g.Type && f.Executable == g.Executable && bytes.Equal(f.Data, g.Data)
}

// target returns what a link that is laid out in dir points to.
func (f File) target(dir string) string { return strings.ReplaceAll(string(f.Data), RootMark, dir) }

func (f File) create(root *os.Root) error {
	if parent := path.Dir(f.Name); parent != "." {
		if err := root.MkdirAll(parent, 0o777); err != nil {
			return err
		}
	}
	switch {
	case f.Type == fs.ModeDir:
		return root.MkdirAll(f.Name, 0o777)
	case f.Type == fs.ModeSymlink:
		return root.Symlink(f.target(root.Name()), f.Name)
	case f.Executable:
		// A process that another job forks meanwhile would hold the file open for
		// writing, and Linux does not run such a file.
		syscall.ForkLock.RLock()
		defer syscall.ForkLock.RUnlock()
		return root.WriteFile(f.Name, f.Data, 0o777)
	}
	return root.WriteFile(f.Name, f.Data, 0o666)
}
