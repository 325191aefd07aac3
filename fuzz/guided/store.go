package guided

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"lockstep/internal/sys/atomicfile"
	"lockstep/internal/sys/userfile"
)

// A store is what one target keeps between campaigns: a file for each input of its
// corpus, and one for each crasher that is yet to be handed over.
type store struct{ corpusDir, crasherDir string }

// maxStored is the limit on a stored file. go-fuzz makes no input longer than 1 MiB.
const maxStored = 64 << 20

func openStore(dir string) (store, error) {
	s := store{filepath.Join(dir, "corpus"), filepath.Join(dir, "crashers")}
	return s, errors.Join(os.MkdirAll(s.corpusDir, 0o777), os.MkdirAll(s.crasherDir, 0o777))
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}

// list returns the files in dir, but for the hidden ones that are still being written.
func list(dir string) (names []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

func (s store) corpus() ([][]byte, error) {
	names, err := list(s.corpusDir)
	corpus := make([][]byte, len(names))
	for i := 0; i < len(names) && err == nil; i++ {
		corpus[i], err = userfile.Read(filepath.Join(s.corpusDir, names[i]), maxStored)
	}
	return corpus, err
}

func (s store) addInput(data []byte) error {
	return atomicfile.Write(filepath.Join(s.corpusDir, digest(data)), data)
}

func (s store) crashers() ([]string, error) { return list(s.crasherDir) }

func (s store) addCrasher(name string, c Crasher) error {
	encoded, err := json.Marshal(c)
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(s.crasherDir, name), encoded)
}

// handOver passes each crasher to crashed, and then forgets it, so that a later
// campaign reports a bug that is still there. If ctx ends, crashed may have been cut
// short, and the crasher is kept.
func (s store) handOver(ctx context.Context, crashed func(Crasher)) error {
	names, err := s.crashers()
	if err != nil {
		return err
	}
	for _, name := range names {
		path := filepath.Join(s.crasherDir, name)
		encoded, err := userfile.Read(path, maxStored)
		if errors.Is(err, fs.ErrNotExist) {
			continue // another campaign in the same directory has taken it
		} else if err != nil {
			return err
		}
		var c Crasher
		if err := json.Unmarshal(encoded, &c); err != nil {
			return fmt.Errorf("%s is not a crasher; remove it: %w", path, err)
		}
		if ctx.Err() == nil {
			crashed(c)
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err := atomicfile.Remove(path); err != nil {
			return err
		}
	}
	return nil
}

// Corpus returns the inputs that campaigns in dir have kept for a target.
func Corpus(dir, target string) ([][]byte, error) {
	return store{corpusDir: filepath.Join(dir, target, "corpus")}.corpus()
}
