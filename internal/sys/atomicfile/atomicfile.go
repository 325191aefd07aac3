// Package atomicfile writes files that are never seen half written.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
)

// Write replaces the file at path with data. If path is a link, a device or a
// pipe, such as /dev/stdout, it is written through and not replaced.
func Write(path string, data []byte) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, data, 0o666)
	}
	temp := beside(path)
	err := os.WriteFile(temp, data, 0o666)
	if err == nil {
		err = os.Rename(temp, path)
	}
	if err != nil {
		os.Remove(temp)
		return &os.PathError{Op: "write", Path: path, Err: errors.Unwrap(err)}
	}
	return nil
}

// Probe returns the error that [Write] would, as far as that can be known
// without changing or waiting on anything at path.
func Probe(path string) error {
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		err = errors.New("it is a directory")
	case err == nil && !info.Mode().IsRegular():
	case err == nil && isLink(path):
		err = errors.Unwrap(openAndClose(path, 0))
	case err == nil || errors.Is(err, os.ErrNotExist):
		temp := beside(path)
		if target, err := os.Readlink(path); err == nil { // to a file that is yet to be made
			if !filepath.IsAbs(target) {
				target = filepath.Join(filepath.Dir(path), target)
			}
			temp = beside(target)
		}
		err = errors.Unwrap(openAndClose(temp, os.O_CREATE|os.O_EXCL))
		os.Remove(temp)
	default:
		err = errors.Unwrap(err)
	}
	if err != nil {
		return &os.PathError{Op: "write", Path: path, Err: err}
	}
	return nil
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

func openAndClose(path string, flag int) error {
	f, err := os.OpenFile(path, os.O_WRONLY|flag, 0o666)
	if err != nil {
		return err
	}
	return f.Close()
}

// beside returns an unused name in path's directory.
func beside(path string) string { return filepath.Join(filepath.Dir(path), ".lockstep-"+rand.Text()) }
