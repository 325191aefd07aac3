package client

import (
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// replyPipe returns a pipe whose reader waits in its own thread, and not in Go's
// poller. The kernel then hands one CPU back and forth between a caller and its
// runtime, where the poller would wake a thread on another CPU for every reply.
// Closing the reader interrupts it.
func replyPipe() (io.ReadCloser, *os.File, error) {
	var fds [2]int
	if err := unix.Pipe2(fds[:], unix.O_CLOEXEC); err != nil {
		return nil, nil, os.NewSyscallError("pipe2", err)
	}
	return threadReader{os.NewFile(uintptr(fds[0]), "|0")}, os.NewFile(uintptr(fds[1]), "|1"), nil
}

// closeDelay is how many milliseconds a threadReader may take to see that it is
// closed. It matters only if something outlives the runtime and holds the pipe.
const closeDelay = 100

type threadReader struct{ file *os.File }

func (r threadReader) Close() error { return r.file.Close() }

func (r threadReader) Read(b []byte) (int, error) {
	conn, err := r.file.SyscallConn()
	for ready := false; err == nil && !ready; {
		err = conn.Control(func(fd uintptr) {
			n, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, closeDelay)
			ready = n != 0 && err != unix.EINTR
		})
	}
	if err != nil {
		return 0, err
	}
	return r.file.Read(b)
}
