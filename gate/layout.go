package gate

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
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

// layOut makes dir hold exactly files. It writes nothing outside dir, whatever
// their names and links.
func layOut(dir string, files []File) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		err = os.Mkdir(dir, 0o777)
	}
	for _, entry := range entries {
		err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
	}
	if err != nil || len(files) == 0 {
		return err
	}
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
