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

// Kill ends an isolated process and everything in its group. Call it before
// waiting for p, while the group's number cannot belong to anyone else.
func Kill(p *os.Process) {
	unix.Kill(-p.Pid, unix.SIGKILL) // fails only if nothing is left to kill
}

// AwaitHangup blocks until nothing can read what is written to standard
// output. It reports false if the system cannot tell.
func AwaitHangup() bool {
	// With no events requested, poll returns only for an error or a hangup.
	fds := []unix.PollFd{{Fd: int32(unix.Stdout)}}
	for {
		if _, err := unix.Poll(fds, -1); err != unix.EINTR {
			return err == nil && fds[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0
		}
	}
}
