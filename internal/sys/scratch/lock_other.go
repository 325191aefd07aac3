//go:build !unix

package scratch

import (
	"io"
	"os"
)

// On Windows a file that Go has open cannot be removed, so having it open is the
// lock. The temporary directory there is the user's own.

func createLock(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
}

// takeAbandonedLock removes an empty file. It returns nil if path is anything
// else, or is open.
func takeAbandonedLock(path string) io.Closer {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > 0 || os.Remove(path) != nil {
		return nil
	}
	return io.NopCloser(nil)
}
