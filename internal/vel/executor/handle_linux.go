package executor

import (
	"errors"
	"io/fs"
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// A handle pins a file of any kind without opening it, so that no FIFO blocks
// and no device's driver runs. It stays that file whatever is renamed.
type handle struct {
	*os.File
	info fs.FileInfo
}

func newHandle(fd int, err error) (*handle, error) {
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), "")
	info, err := file.Stat()
	if err != nil {
		file.Close()
		return nil, err
	}
	return &handle{file, info}, nil
}

// pinDirectory pins the directory that path leads to.
func pinDirectory(path string) (*handle, error) {
	return newHandle(unix.Open(path, unix.O_PATH|unix.O_DIRECTORY|unix.O_CLOEXEC, 0))
}

// pin pins what is at exactly that path beneath h. The kernel follows no link: one
// on the way is an error, and one at the end is itself pinned.
func (h *handle) pin(path string) (*handle, error) {
	fd, err := unix.Openat2(int(h.Fd()), path, &unix.OpenHow{
		Flags:   unix.O_PATH | unix.O_NOFOLLOW | unix.O_CLOEXEC,
		Resolve: unix.RESOLVE_BENEATH | unix.RESOLVE_NO_SYMLINKS,
	})
	if err == unix.ENOSYS {
		err = errors.New("there is no openat2, which needs Linux 5.6 and a unit without RestrictSUIDSGID=")
	}
	return newHandle(fd, err)
}

// target returns the text of a symbolic link.
func (h *handle) target() (string, error) {
	text := make([]byte, unix.PathMax)
	n, err := unix.Readlinkat(int(h.Fd()), "", text)
	if err != nil {
		return "", err
	}
	return string(text[:n]), nil
}

// links counts the file's hard links.
func (h *handle) links() uint64 { return uint64(h.info.Sys().(*syscall.Stat_t).Nlink) }

// realPath returns where the file is, with no link on the way.
func (h *handle) realPath() (string, error) { return os.Readlink(h.procPath()) }

// reopen opens the file for reading, and does not wait for another's lease on it.
func (h *handle) reopen() (*os.File, error) {
	return os.OpenFile(h.procPath(), os.O_RDONLY|unix.O_NONBLOCK, 0)
}

func (h *handle) procPath() string { return "/proc/self/fd/" + strconv.Itoa(int(h.Fd())) }
