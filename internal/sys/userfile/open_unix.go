//go:build unix

package userfile

import (
	"io/fs"
	"os"
	"syscall"
)

// openWithoutWaiting opens a file for reading, and returns at once even if it is
// a pipe that has no writer. Reads then block as usual.
func openWithoutWaiting(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	if err := syscall.SetNonblock(int(file.Fd()), false); err != nil {
		file.Close()
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return file, nil
}
