//go:build unix

package proc

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// Isolate makes cmd, once started, the leader of a new process group.
func Isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
}

// Kill ends an isolated process and everything in its group, and on Linux what is
// still below it in other groups. Call it before waiting for p, while the group's
// number cannot belong to anyone else.
func Kill(p *os.Process) {
	if p.Signal(unix.SIGSTOP) == nil { // it has not been waited for, so the number is still its own
		killDescendants(p.Pid)
		p.Kill()
	}
	unix.Kill(-p.Pid, unix.SIGKILL) // fails only if nothing is left to kill
}

// AwaitHangup blocks until nothing can read what is written to standard
// output. It reports false if the system cannot tell.
func AwaitHangup() bool { return awaitHangup(unix.Stdout) }

// awaitHangup blocks until the other end of a pipe is closed.
func awaitHangup(fd int) bool {
	// Asked for no event that means data or room, poll returns only for an error or
	// a hangup. POSIX reports those unasked, but macOS's poll is built on kqueue, and
	// watches nothing for a descriptor with no events.
	fds := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLHUP}}
	for {
		if _, err := unix.Poll(fds, -1); err != unix.EINTR {
			return err == nil && fds[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0
		}
	}
}
