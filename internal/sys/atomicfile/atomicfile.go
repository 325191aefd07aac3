// Package atomicfile writes files that are never seen half written, however
// the process ends. It does not wait for the disk, so a loss of power is not covered.
//
// Each function follows links, and leaves them in place. A path may also be a
// stream: a device, a pipe, or an open descriptor such as /dev/stdout. That is
// written to as it is, and never replaced or removed.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// Write replaces the file at path with data, and keeps its permissions.
//
// A file that may be written but not replaced, such as one that is mounted by
// itself in a container, is the exception: it is written in place.
func Write(path string, data []byte) error {
	target, isStream, err := follow(path)
	switch {
	case err != nil:
	case isStream:
		err = writeTo(path, os.O_APPEND, data)
	default:
		err = publish(target, data, os.Rename)
		if cannotReplace(err) && writeTo(target, os.O_TRUNC, data) == nil {
			return nil
		}
	}
	return named("write", path, err)
}

// Create is [Write] for a file that must be new. If anything is at path, even a
// link to nothing, the error is [fs.ErrExist].
func Create(path string, data []byte) error {
	return named("create", path, publish(path, data, func(temp, path string) error {
		err := os.Link(temp, path)
		if _, statErr := os.Lstat(path); err != nil && errors.Is(statErr, fs.ErrNotExist) {
			return os.Rename(temp, path) // the file system has no hard links
		}
		return err
	}))
}

// Remove removes the file that [Write] would replace, if there is one. One that
// Write would write in place is emptied.
func Remove(path string) error {
	target, isStream, err := follow(path)
	if err != nil || isStream {
		return named("remove", path, err)
	}
	err = os.Remove(target)
	if errors.Is(err, fs.ErrNotExist) || cannotReplace(err) && os.Truncate(target, 0) == nil {
		return nil
	}
	return named("remove", path, err)
}

// Probe returns the error that [Write] would, as far as that can be known
// without changing or waiting on anything at path. It also clears away what
// killed writers have left beside it.
func Probe(path string) error {
	target, isStream, err := follow(path)
	if err != nil || isStream {
		return named("write", path, err)
	}
	sweep(filepath.Dir(target))
	if file, err := openUnnamed(filepath.Dir(target)); err == nil {
		return file.Close()
	}
	file, err := createBeside(target)
	if err == nil {
		file.Close()
		os.Remove(file.Name())
	}
	if cannotReplace(err) && writeTo(target, os.O_APPEND, nil) == nil {
		return nil
	}
	return named("write", path, err)
}

// maxLinks is as many links as Linux follows.
const maxLinks = 40

// follow returns the path, free of links, of the file that writing to path makes
// or replaces; or else that path is a stream.
func follow(path string) (target string, isStream bool, err error) {
	for range maxLinks {
		dir, name := filepath.Split(path)
		dir, err = filepath.EvalSymlinks(dir + ".")
		if err != nil {
			return "", false, err
		}
		path = filepath.Join(dir, name)
		info, err := os.Lstat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return path, false, nil
		case err != nil:
			return "", false, err
		case info.IsDir():
			return "", false, errors.New("it is a directory")
		case dir == "/dev/fd" || strings.HasPrefix(dir, "/proc/"):
			return "", true, nil
		case info.Mode().Type() != fs.ModeSymlink:
			return path, !info.Mode().IsRegular(), nil
		}
		path, err = os.Readlink(path)
		if err != nil {
			return "", false, err
		}
		if !filepath.IsAbs(path) {
			path = dir + string(filepath.Separator) + path // Join would drop a link before ".."
		}
	}
	return "", false, syscall.ELOOP
}

// tempPrefix begins the name of a file that is still being written.
const tempPrefix = ".lockstep-"

// publish puts data at path whole. If it cannot do that in one step, it writes a
// temporary file beside path, and has move put it there.
func publish(path string, data []byte, move func(temp, path string) error) error {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) && createUnnamed(path, data) {
		return nil
	}
	file, err := createBeside(path)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if old, err := os.Stat(path); err == nil {
		file.Chmod(old.Mode().Perm()) // some file systems have no permissions to keep
	}
	if err := writeAndClose(file, data); err != nil {
		return err
	}
	return move(file.Name(), path)
}

// createBeside is os.CreateTemp with the permissions of an ordinary new file.
func createBeside(path string) (*os.File, error) {
	return os.OpenFile(filepath.Join(filepath.Dir(path), tempPrefix+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

// sweep removes the temporary files in dir that are too old to have a writer.
func sweep(dir string) {
	entries, _ := os.ReadDir(dir) // a directory may be writable and not readable
	for _, entry := range entries {
		random, isTemp := strings.CutPrefix(entry.Name(), tempPrefix)
		if !isTemp || len(random) != len(rand.Text()) || !entry.Type().IsRegular() {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Hour {
			os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// cannotReplace reports whether err says that a directory's entries are fixed.
func cannotReplace(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EBUSY) || errors.Is(err, syscall.EROFS)
}

// writeTo writes to a file that exists.
func writeTo(path string, flag int, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|flag, 0)
	if err != nil {
		return err
	}
	return writeAndClose(file, data)
}

func writeAndClose(file *os.File, data []byte) error {
	_, err := file.Write(data)
	if closeErr := file.Close(); err == nil {
		return closeErr
	}
	return err
}

// named returns err as the failure of op on path, whatever file it was met on.
func named(op, path string, err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return &fs.PathError{Op: op, Path: path, Err: err}
}
