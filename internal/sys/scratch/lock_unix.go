//go:build unix

package scratch

import (
	"os"

	"golang.org/x/sys/unix"
)

// createLock makes a file and locks it. It returns nil and no error if a sweep
// came between the two, and took the file for an abandoned one.
func createLock(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	// Any other error means a file system without locks, where no sweep gets one either.
	taken := unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB) == unix.EWOULDBLOCK
	if _, err := os.Lstat(path); taken || err != nil {
		file.Close()
		return nil, nil
	}
	return file, nil
}

// takeAbandonedLock locks an empty file of this user's. It returns nil if path is
// anything else, or is locked already.
func takeAbandonedLock(path string) *os.File {
	file, err := os.OpenFile(path, os.O_RDWR|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	var stat unix.Stat_t
	fd := int(file.Fd())
	ours := unix.Fstat(fd, &stat) == nil && int(stat.Uid) == os.Geteuid() && stat.Mode&unix.S_IFMT == unix.S_IFREG && stat.Size == 0
	if !ours || unix.Flock(fd, unix.LOCK_EX|unix.LOCK_NB) != nil {
		file.Close()
		return nil
	}
	return file
}
