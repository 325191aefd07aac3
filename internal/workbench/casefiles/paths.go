package casefiles

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"lockstep/internal/sys/userfile"
)

// maxFile is the most bytes that any one file may have.
const maxFile = 64 << 20

// A file is a regular file that has been read, or a directory.
type file struct {
	filename   string
	data       []byte
	executable bool
	isDir      bool
}

// readFile refuses what might block, or fill the memory.
func readFile(filename string) (*file, error) {
	info, err := os.Stat(filename)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", filename)
	}
	data, err := userfile.Read(filename, maxFile)
	if err != nil {
		return nil, err
	}
	// The copy has no room to spare, which counts when there are many small files.
	return &file{filename: filename, data: bytes.Clone(data), executable: info.Mode()&0o111 != 0}, nil
}

// pathFrom returns the path of a filename from root. Both are absolute.
func pathFrom(root, filename string) (string, error) {
	relative, err := filepath.Rel(root, filename)
	return filepath.ToSlash(relative), err
}

// holds reports whether filename is dir, or lies below it.
func holds(dir, filename string) bool {
	relative, err := filepath.Rel(dir, filename)
	return err == nil && filepath.IsLocal(relative)
}

func hidden(filename string) bool { return strings.HasPrefix(filepath.Base(filename), ".") }

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

func exists(filename string) bool {
	_, err := os.Lstat(filename)
	return err == nil
}

func isDir(filename string) bool {
	info, err := os.Stat(filename)
	return err == nil && info.IsDir()
}

// asText writes each byte that is not UTF-8 as %XX. Ids are stored in JSON and
// TOML, which would lose such bytes.
func asText(name string) string {
	if utf8.ValidString(name) {
		return name
	}
	var text strings.Builder
	for name != "" {
		r, size := utf8.DecodeRuneInString(name)
		if r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&text, "%%%02X", name[0])
		} else {
			text.WriteRune(r)
		}
		name = name[size:]
	}
	return text.String()
}
