//go:build unix

package accepted

import (
	"os"

	"golang.org/x/sys/unix"
)

// lockDirectory waits for a lock on dir itself. NFS gives none, since it locks
// only what is open for writing; see flock(2).
func lockDirectory(dir string) (unlock func(), locked bool) {
	file, err := os.Open(dir)
	if err != nil {
		return nil, false
	}
	for err = unix.EINTR; err == unix.EINTR; {
		err = unix.Flock(int(file.Fd()), unix.LOCK_EX)
	}
	if err != nil {
		file.Close()
		return nil, false
	}
	return func() { file.Close() }, true
}
