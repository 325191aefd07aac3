// Package scratch makes temporary directories that outlast a killed run only
// until the next.
//
// Beside each directory NAME is a file NAME.lock, which its process holds for as
// long as it lives. The file is made first and removed last. So a lock that
// nobody holds marks a directory as abandoned, and a directory with no lock is
// somebody else's.
package scratch

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"
)

// A directory's name is the prefix and some random letters and digits.
const (
	prefix      = "lockstep-"
	randomChars = 12
	alphabet    = "abcdefghijklmnopqrstuvwxyz234567"
	lockSuffix  = ".lock"
)

// A Dir is a temporary directory that only this user can enter.
type Dir struct {
	// Path is absolute. It is as long every time and has no links, since programs
	// may measure it or print it resolved.
	Path string
	lock *os.File
}

// New makes an empty directory in the system's temporary one. It first removes
// those that this user's killed runs left there.
func New() (*Dir, error) {
	d, err := create()
	if err != nil {
		return nil, fmt.Errorf("making a scratch directory: %w", err)
	}
	return d, nil
}

func create() (*Dir, error) {
	temp, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	if temp, err = filepath.EvalSymlinks(temp); err != nil {
		return nil, err
	}
	if !utf8.ValidString(temp) { // JSON could not carry it to a side. Only Linux and its like have such paths
		temp = "/tmp"
	}
	sweep(temp)
	d := new(Dir)
	for d.lock == nil {
		d.Path = filepath.Join(temp, prefix+strings.ToLower(rand.Text()[:randomChars]))
		if d.lock, err = createLock(d.Path + lockSuffix); err != nil {
			return nil, err
		}
	}
	if err := os.Mkdir(d.Path, 0o700); err != nil {
		d.unlock()
		return nil, err
	}
	return d, nil
}

// Remove removes the directory and all in it. What it cannot remove is left for a
// later run.
func (d *Dir) Remove() {
	if RemoveAll(d.Path) != nil {
		d.lock.Close()
		return
	}
	d.unlock()
}

func (d *Dir) unlock() {
	d.lock.Close()
	os.Remove(d.Path + lockSuffix)
}

// sweep removes the abandoned directories in temp, as far as it can.
func sweep(temp string) {
	listing, err := os.Open(temp)
	if err != nil {
		return
	}
	defer listing.Close()
	names, _ := listing.Readdirnames(0)
	for _, name := range names {
		name, isLock := strings.CutSuffix(name, lockSuffix)
		random, isOurs := strings.CutPrefix(name, prefix)
		if !isLock || !isOurs || len(random) != randomChars || strings.Trim(random, alphabet) != "" {
			continue
		}
		path := filepath.Join(temp, name)
		if lock := takeAbandonedLock(path + lockSuffix); lock != nil {
			if RemoveAll(path) == nil {
				os.Remove(path + lockSuffix) // while it is held; see createLock
			}
			lock.Close()
		}
	}
}

// RemoveAll is [os.RemoveAll], even if a program has taken the permissions from
// its directories.
func RemoveAll(path string) error {
	if err := os.RemoveAll(path); !errors.Is(err, fs.ErrPermission) {
		return err
	}
	filepath.WalkDir(path, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			os.Chmod(name, 0o700) // WalkDir has yet to read it
		}
		return nil
	})
	return os.RemoveAll(path)
}

// Empty makes dir an empty directory. If it is a directory already it stays the
// same one; if it is a link, what it leads to is not touched.
func Empty(dir string) error {
	info, err := os.Lstat(dir)
	if err != nil || !info.IsDir() {
		os.Remove(dir)
		return os.MkdirAll(dir, 0o777)
	}
	if info.Mode().Perm()&0o700 != 0o700 {
		os.Chmod(dir, info.Mode().Perm()|0o700)
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		err = errors.Join(err, RemoveAll(filepath.Join(dir, entry.Name())))
	}
	return err
}
