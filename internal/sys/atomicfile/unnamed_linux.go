package atomicfile

import (
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// createUnnamed writes a new file that has no name until it is whole, so that a
// kill leaves nothing behind. It reports whether it could: the path must be free,
// the file system must have O_TMPFILE, and /proc must be mounted. See open(2).
func createUnnamed(path string, data []byte) bool {
	file, err := openUnnamed(filepath.Dir(path))
	if err != nil {
		return false
	}
	defer file.Close()
	if _, err := file.Write(data); err != nil {
		return false
	}
	return unix.Linkat(unix.AT_FDCWD, fmt.Sprint("/proc/self/fd/", file.Fd()), unix.AT_FDCWD, path, unix.AT_SYMLINK_FOLLOW) == nil
}

func openUnnamed(dir string) (*os.File, error) {
	return os.OpenFile(dir, os.O_WRONLY|unix.O_TMPFILE, 0o666)
}
