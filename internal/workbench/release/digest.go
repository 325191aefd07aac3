package release

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"lockstep/gate"
)

// digestPrograms returns the digests of this gate, of the installed programs that
// the builds' commands start, and of the builds' own files that they name.
func digestPrograms(builds ...*build) ([]gate.Digest, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	type file struct{ name, path string }
	files := []file{{"gate", self}}
	for _, b := range builds {
		for _, s := range b.sides {
			for _, part := range s.parts {
				files = append(files, file{filepath.ToSlash(part) + " at " + b.commit.Short(), filepath.Join(b.Dir, part)})
			}
			if len(s.words) > 0 && (len(s.parts) == 0 || s.words[0] != filepath.Join(b.Dir, s.parts[0])) {
				files = append(files, file{s.words[0], s.words[0]})
			}
		}
	}
	var digests []gate.Digest
	for _, f := range files {
		if program, err := exec.LookPath(f.path); err == nil {
			f.path = program
		}
		info, err := os.Stat(f.path)
		if err == nil && !info.Mode().IsRegular() || slices.ContainsFunc(digests, func(d gate.Digest) bool { return d.Of == f.name }) {
			continue
		}
		sum, err := digestFile(f.path)
		if err != nil {
			return nil, err
		}
		digests = append(digests, gate.Digest{Of: f.name, SHA256: sum})
	}
	return digests, nil
}

func digestFile(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	h := sha256.New()
	_, err = io.Copy(h, f)
	return fmt.Sprintf("%x", h.Sum(nil)), err
}
