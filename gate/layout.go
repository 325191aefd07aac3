package gate

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// makeScratch makes a temporary directory. Its path is as long every time, and
// has no links, since sides may measure it or print it resolved.
func makeScratch() (string, error) {
	temp, err := filepath.Abs(os.TempDir())
	if err == nil {
		temp, err = filepath.EvalSymlinks(temp)
	}
	if strings.ContainsFunc(temp, needsEscape) { // which would hide it from RootMark
		temp, err = filepath.EvalSymlinks("/tmp")
	}
	scratch := filepath.Join(temp, "lockstep-"+strings.ToLower(rand.Text()[:12]))
	if err == nil {
		err = os.Mkdir(scratch, 0o700)
	}
	if err != nil {
		return "", fmt.Errorf("making a scratch directory: %w", err)
	}
	return scratch, nil
}

// A layout is the directory in which the sides run.
//
// Making and removing files costs more than a small run does, so it leaves them
// be if they are wanted again and nothing has touched them. To tell, it sets
// their times back: a change then shows, however coarse the file system's clock.
type layout struct {
	dir   string
	files []File
	made  map[string]fs.FileInfo // by path, of dir and all in it but links; nil if not known
}

// hold makes the directory hold exactly files. It writes nothing outside it,
// whatever their names and links.
func (l *layout) hold(files []File) error {
	if slices.EqualFunc(l.files, files, File.equal) && l.untouched() {
		return nil
	}
	l.files, l.made = slices.Clone(files), nil
	if err := empty(l.dir); err != nil {
		return err
	}
	if err := fill(l.dir, files); err != nil {
		return err
	}
	return l.backdate()
}

func (l *layout) untouched() bool {
	for name, was := range l.made {
		is, err := os.Lstat(name)
		if err != nil || !is.ModTime().Equal(was.ModTime()) || is.Mode() != was.Mode() || is.Size() != was.Size() {
			return false
		}
	}
	return l.made != nil
}

// backdate sets the times back, and notes what was made. A link cannot change
// without changing its directory.
func (l *layout) backdate() error {
	made, past := map[string]fs.FileInfo{}, time.Now().Add(-time.Minute)
	err := filepath.WalkDir(l.dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type() == fs.ModeSymlink {
			return err
		}
		if err = os.Chtimes(name, past, past); err == nil {
			made[name], err = os.Lstat(name)
		}
		return err
	})
	if err == nil {
		l.made = made
	}
	return err
}

// empty makes dir an empty directory.
func empty(dir string) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		err = os.Mkdir(dir, 0o777)
	}
	for _, entry := range entries {
		err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
	}
	return err
}

func fill(dir string, files []File) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, f := range files {
		if err := f.create(root); err != nil {
			return fmt.Errorf("making %q: %w", f.Name, err)
		}
	}
	return nil
}

func (f File) equal(g File) bool {
	return f.Name == g.Name && f.Type == g.Type && bytes.Equal(f.Data, g.Data)
}

func (f File) create(root *os.Root) error {
	if parent := path.Dir(f.Name); parent != "." {
		if err := root.MkdirAll(parent, 0o777); err != nil {
			return err
		}
	}
	switch f.Type {
	case fs.ModeDir:
		return root.MkdirAll(f.Name, 0o777)
	case fs.ModeSymlink:
		return root.Symlink(strings.ReplaceAll(string(f.Data), RootMark, root.Name()), f.Name)
	}
	return root.WriteFile(f.Name, f.Data, 0o666)
}

// needsEscape reports whether a side might not write r as itself in a path.
func needsEscape(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(`"%,@[]`, r) }
