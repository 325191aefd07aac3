package stage

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"lockstep/gate"
	"lockstep/internal/sys/userfile"
)

// A Lister lists the files that runs leave behind. Most leave none, and one
// system call can tell that a directory is still as empty as it was.
type Lister struct {
	empty fs.FileInfo // of the directory that was last found so
	usual fs.FileMode // of a new file, once it is known
}

// revealsChanges reports whether any change to a directory is sure to give it another
// modification time than this. That holds if the time is well past, as the gate sets
// it, and the file system has not rounded it.
func revealsChanges(modified time.Time) bool {
	return time.Since(modified) > 10*time.Second && modified.Nanosecond()%int(time.Millisecond) != 0
}

// List returns the [Listing] of what is in dir, and then a line for each file whose
// permissions are not those of a new one. So the text does not depend on the umask.
func (l *Lister) List(dir string) ([]byte, error) {
	info, err := os.Lstat(dir)
	if err != nil {
		return nil, err
	}
	if l.empty != nil && os.SameFile(l.empty, info) && l.empty.ModTime().Equal(info.ModTime()) {
		return nil, nil
	}
	text, err := l.listFiles(dir)
	l.empty = nil
	if err == nil && len(text) == 0 && revealsChanges(info.ModTime()) {
		l.empty = info
	}
	return text, err
}

// maxListed bounds all the files that a run leaves, together.
const maxListed userfile.Size = 256 << 20

// listFiles returns the listing of what is in dir.
func (l *Lister) listFiles(dir string) ([]byte, error) {
	var found []gate.File
	modes := map[string]fs.FileMode{} // of the regular files
	root := os.DirFS(dir)
	room := maxListed
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		f := gate.File{Name: name, Type: entry.Type()}
		switch f.Type {
		case 0:
			var info fs.FileInfo
			if info, err = entry.Info(); err != nil {
				return err
			}
			modes[name] = info.Mode()
			f.Data, err = userfile.Read(filepath.Join(dir, name), room)
			room -= userfile.Size(len(f.Data))
		case fs.ModeSymlink:
			var target string
			target, err = fs.ReadLink(root, name)
			f.Data = []byte(target)
		}
		found = append(found, f)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("listing the files that it left, which may come to %s: %w", maxListed, err)
	}
	if len(modes) > 0 && l.usual == 0 {
		if l.usual, err = modeOfNewFile(dir); err != nil {
			return nil, fmt.Errorf("finding the permissions of a new file: %w", err)
		}
	}
	text := Listing(found)
	for _, f := range found {
		if mode, ok := modes[f.Name]; ok && mode != l.usual {
			text = fmt.Appendf(text, "mode %q %v\n", f.Name, mode)
		}
	}
	return text, nil
}

// modeOfNewFile returns the mode that a file gets in dir if its maker asks for
// no less than reading and writing by all.
func modeOfNewFile(dir string) (fs.FileMode, error) {
	file, err := os.OpenFile(filepath.Join(dir, rand.Text()), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o666)
	if err != nil {
		return 0, err
	}
	info, err := file.Stat()
	if err := errors.Join(err, file.Close(), os.Remove(file.Name())); err != nil {
		return 0, err
	}
	return info.Mode(), nil
}

// Listing has a line for each file and each directory that holds one, sorted by
// name. Of two files with one name, the later counts.
func Listing(all []gate.File) []byte {
	byName := map[string]gate.File{}
	for _, f := range all {
		byName[f.Name] = f
		for dir := path.Dir(f.Name); dir != "."; dir = path.Dir(dir) {
			byName[dir] = gate.File{Type: fs.ModeDir}
		}
	}
	var text []byte
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		text = fmt.Appendf(text, "%c %q %q\n", byName[name].Type.String()[0], name, byName[name].Data)
	}
	return text
}
