package executor

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"

	"github.com/coreos/go-systemd/v22/activation"
	"golang.org/x/sys/unix"
)

// A listener is an executor's socket.
type listener struct {
	*net.UnixListener
	made fs.FileInfo // the socket's file, unless it is systemd's
}

// listen listens at path, or with no path on the socket that systemd passed.
func listen(path string) (*listener, error) {
	if path == "" {
		return activated()
	}
	path, err := filepath.Abs(path)
	if err == nil {
		err = checkSocketPath(path)
	}
	if err != nil {
		return nil, err
	}
	l, err := bind(path)
	if err != nil {
		return nil, fmt.Errorf("cannot listen at %s: %w", path, cause(err))
	}
	return l, nil
}

func activated() (*listener, error) {
	passed, err := activation.Listeners()
	switch {
	case err != nil:
		return nil, err
	case len(passed) == 0:
		return nil, errors.New("systemd passed no socket: give --socket PATH, or start vel-executor@NAME.socket")
	}
	l, ok := passed[0].(*net.UnixListener)
	if len(passed) > 1 || !ok || l.Addr().Network() != "unix" {
		return nil, errors.New("systemd must pass one socket, a ListenStream= with a path")
	}
	return &listener{UnixListener: l}, nil
}

// bind makes a socket that anyone may connect to, and be judged.
func bind(path string) (*listener, error) {
	if err := removeStale(path); err != nil {
		return nil, err
	}
	// A chmod afterwards could be led to another file by a link.
	oldMask := unix.Umask(0o111)
	defer unix.Umask(oldMask)
	l, err := net.ListenUnix("unix", &net.UnixAddr{Name: path})
	if err != nil {
		return nil, err
	}
	l.SetUnlinkOnClose(false)
	made, err := os.Lstat(path)
	if err != nil {
		l.Close()
		return nil, err
	}
	return &listener{l, made}, nil
}

// removeStale clears path of a socket at which nothing listens, and of nothing else.
func removeStale(path string) error {
	switch info, err := os.Lstat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case info.Mode().Type() != fs.ModeSocket:
		return errors.New("something that is not a socket is there")
	}
	switch conn, err := net.Dial("unix", path); {
	case errors.Is(err, unix.ECONNREFUSED):
		return os.Remove(path)
	case err == nil:
		conn.Close()
	case errors.Is(err, fs.ErrPermission):
		return err
	}
	return errors.New("another process listens there")
}

// Close also removes the file that was made, unless another has taken its place.
func (l *listener) Close() error {
	path := l.Addr().String()
	if now, err := os.Lstat(path); err == nil && os.SameFile(now, l.made) {
		os.Remove(path)
	}
	return l.UnixListener.Close()
}
