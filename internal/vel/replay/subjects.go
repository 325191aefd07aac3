package replay

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"lockstep/host"
	"lockstep/internal/vel/receipt"
	"lockstep/lang"
	"lockstep/protocol"
)

// maxSubject is the length in bytes of the longest subject.
const maxSubject = 64 << 20

// copySubjects copies the subjects from root to private, each only if it has the
// recorded digest. The program that it returns can import nothing else.
func copySubjects(subjects []receipt.Subject, root, private string) (host.Program, error) {
	program := host.Program{Dir: root, Name: subjects[0].Name, ImportRoot: private}
	from, err := os.OpenRoot(root)
	if err != nil {
		return program, err
	}
	defer from.Close()
	for i, subject := range subjects {
		copied := filepath.Join(private, subject.Name)
		name, inLibrary := strings.CutPrefix(subject.Name, lang.StdlibDir)
		data, _ := lang.Stdlib(name)
		if !inLibrary {
			if data, err = read(from, name); err != nil {
				return program, fmt.Errorf("cannot read the subject %s under %s: %s", name, root, protocol.Fault(err))
			}
		}
		if fmt.Sprintf("%x", sha256.Sum256(data)) != subject.Digest.SHA256 {
			return program, fmt.Errorf("the subject %s has changed: it does not have the receipt's digest", subject.Name)
		}
		if i == 0 {
			program.Entry = protocol.File{Path: copied, Data: data}
		}
		if !inLibrary {
			if err := errors.Join(os.MkdirAll(filepath.Dir(copied), 0o700), os.WriteFile(copied, data, 0o600)); err != nil {
				return program, err
			}
		}
	}
	return program, nil
}

func read(root *os.Root, name string) ([]byte, error) {
	if !filepath.IsLocal(name) {
		return nil, errors.New("its name is absolute, or leads outside")
	}
	switch info, err := root.Stat(name); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > maxSubject:
		return nil, fmt.Errorf("it is longer than the limit of %d MiB", maxSubject>>20)
	}
	f, err := root.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, maxSubject))
}
