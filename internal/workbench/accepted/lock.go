package accepted

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// lock waits until no other process is changing the file at path.
//
// That file is replaced by renaming, so the lock is on its directory, where a kill
// leaves nothing behind; or, failing that, on another file beside it.
func lock(path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	if unlock, locked := lockDirectory(filepath.Dir(path)); locked {
		return unlock, nil
	}
	return lockBeside(path)
}

// lockBeside locks a file beside path. unlock removes it, to keep it out of the
// user's commits. A process that was waiting then holds the lock of a file that is
// gone, and tries again.
func lockBeside(path string) (unlock func(), err error) {
	name := path + ".lock"
	for err == nil {
		var file *lockedfile.File
		if file, err = lockedfile.Edit(name); err != nil {
			break
		}
		var current bool
		if current, err = isAt(file, name); current {
			return func() { release(file, name) }, nil
		}
		file.Close()
	}
	return nil, fmt.Errorf("locking %s: %w", path, err)
}

// isAt reports whether an open file still has its name.
func isAt(file *lockedfile.File, name string) (bool, error) {
	held, err := file.Stat()
	if err != nil {
		return false, err
	}
	named, err := os.Stat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil && os.SameFile(held, named), err
}

// release removes the file while it is still locked. Windows removes no file that
// is open, so there it goes afterwards, and only if nobody is waiting.
func release(file *lockedfile.File, name string) {
	err := os.Remove(name)
	file.Close()
	if err != nil {
		os.Remove(name)
	}
}
