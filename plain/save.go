package plain

import (
	"errors"
	"io/fs"
	"os"

	"lockstep/internal/sys/atomicfile"
)

// Save writes a case so that [Load] finds it at path. Its input goes in
// path.stdin, which is removed if there is none.
func Save(path string, c Case) error {
	if err := atomicfile.Write(path, c.Program); err != nil {
		return err
	}
	if stdin := Stdin(c); len(stdin) > 0 {
		return atomicfile.Write(path+stdinSuffix, stdin)
	}
	return removeInput(path)
}

// Remove deletes what Save wrote.
func Remove(path string) error { return errors.Join(removeInput(path), os.Remove(path)) }

func removeInput(path string) error {
	if err := os.Remove(path + stdinSuffix); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
