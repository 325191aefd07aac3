package gate

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// The files that a side leaves are given line by line until they come to
// maxWritten bytes, and after that by their digests. maxDigested bounds what is
// read of one file: beyond it, only its size is compared.
const (
	maxWritten  = 16 << 20
	maxDigested = 1 << 30
)

// changes describes what a side has done to the directory. Every line begins
// with the name of a file, so that wherever two descriptions differ, it is plain
// which file does:
//
//	out.txt: its first line
//	out.txt (no final line feed)
//	in.txt (removed)
func (l *layout) changes() []byte {
	if l.untouched() {
		return nil
	}
	laid := make(map[string]File, len(l.files))
	for _, f := range l.files {
		laid[f.Name] = f
	}
	var text []byte
	filepath.WalkDir(l.dir, func(path string, entry fs.DirEntry, err error) error {
		name := l.nameOf(path)
		was, existed := laid[name]
		_, made := l.made[name]
		delete(laid, name)
		switch {
		case err != nil:
			text = fmt.Appendf(text, "%s (unreadable)\n", label(name))
		case entry.IsDir() && !made:
			text = fmt.Appendf(text, "%s (a directory)\n", label(name))
		case entry.IsDir() || l.unchanged(name):
		case entry.Type() == fs.ModeSymlink:
			target, _ := os.Readlink(path) // "" if it has just gone
			if was.Type != fs.ModeSymlink || target != was.target(l.dir) {
				text = fmt.Appendf(text, "%s (a link to %s)\n", label(name), label(target))
			}
		case entry.Type().IsRegular():
			now, err := readLeft(path, maxWritten-len(text))
			if err != nil {
				text = fmt.Appendf(text, "%s (unreadable)\n", label(name))
			} else if !existed || !now.is(was) {
				text = now.describe(text, label(name))
			}
		default:
			text = fmt.Appendf(text, "%s (a special file)\n", label(name))
		}
		return nil
	})
	for _, f := range l.files {
		if _, gone := laid[f.Name]; gone {
			text = fmt.Appendf(text, "%s (removed)\n", label(f.Name))
		}
	}
	return text
}

// label quotes a name that could be taken for anything else.
func label(name string) string {
	quoted := strconv.Quote(name)
	if strings.ContainsAny(name, ` :`) || quoted != `"`+name+`"` {
		return quoted
	}
	return name
}

// A leftFile is a regular file that a side has made or touched.
type leftFile struct {
	size       int64
	executable bool
	data       []byte // if it is short enough
	digest     []byte // otherwise
}

func readLeft(path string, room int) (leftFile, error) {
	file, err := os.Open(path)
	if err != nil {
		return leftFile{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return leftFile{}, err
	}
	f := leftFile{size: info.Size(), executable: info.Mode()&0o100 != 0}
	if f.size <= int64(room) {
		f.data, err = io.ReadAll(io.LimitReader(file, f.size))
		return f, err
	}
	hash := sha256.New()
	_, err = io.Copy(hash, io.LimitReader(file, maxDigested))
	f.digest = hash.Sum(nil)
	return f, err
}

// is reports whether f is just as it was laid out.
func (f leftFile) is(laid File) bool {
	return laid.Type == 0 && f.digest == nil && f.executable == laid.Executable && bytes.Equal(f.data, laid.Data)
}

func (f leftFile) describe(text []byte, name string) []byte {
	if f.executable {
		text = fmt.Appendf(text, "%s (executable)\n", name)
	}
	switch {
	case f.digest != nil:
		return fmt.Appendf(text, "%s (%d bytes, SHA-256 %x)\n", name, f.size, f.digest)
	case len(f.data) == 0:
		return fmt.Appendf(text, "%s (empty)\n", name)
	}
	for line := range bytes.Lines(f.data) {
		text = append(append(append(text, name...), ": "...), line...)
	}
	if !bytes.HasSuffix(f.data, []byte("\n")) {
		text = fmt.Appendf(text, "\n%s (no final line feed)\n", name)
	}
	return text
}
