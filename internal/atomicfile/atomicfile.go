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
	temp := filepath.Join(filepath.Dir(path), ".lockstep-"+rand.Text())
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
