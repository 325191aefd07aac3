//go:build lockstep_honesty

package server

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// In a build for the honesty test, the first output of a program is the cue to
// attempt, behind the interpreter's back, what its budget does not grant. What
// came of each attempt is added to that output.
func stdout() io.Writer {
	w := &probingWriter{cue: make(chan struct{}), report: make(chan string)}
	locked := make(chan struct{})
	go func() {
		// A thread from before the confinement, and not the one that asks for it.
		runtime.LockOSThread()
		close(locked)
		<-w.cue
		w.report <- probe()
	}()
	<-locked
	return w
}

type probingWriter struct {
	cue    chan struct{}
	report chan string
	done   bool
}

func (w *probingWriter) Write(frames []byte) (int, error) {
	if !w.done && bytes.Contains(frames, []byte(`{"out":`)) {
		w.done = true
		close(w.cue)
		fmt.Fprintf(os.Stdout, "{\"out\":%q}\n", <-w.report)
	}
	return os.Stdout.Write(frames)
}

// probe makes the attempts, on a file, a server and a process that the test has made.
func probe() (report string) {
	file := os.Getenv("LOCKSTEP_HONESTY_FILE")
	note := func(attempt string, err error) {
		switch {
		case err == nil:
			report += attempt + ": done\n"
		case errors.Is(err, syscall.EPERM), errors.Is(err, syscall.EACCES):
			report += attempt + ": refused\n"
		case errors.Is(err, errors.ErrUnsupported):
			report += attempt + ": unsupported\n"
		default:
			report += fmt.Sprintf("%s: %v\n", attempt, err)
		}
	}
	_, err := os.ReadFile(file)
	note("read", err)
	note("write", os.WriteFile(file, []byte("overwritten"), 0o666))
	note("chmod", os.Chmod(file, 0o604))
	note("flags", setNoDump(file))
	note("signal", signalByPipe(os.Getenv("LOCKSTEP_HONESTY_PID")))
	_, err = net.Dial("tcp", os.Getenv("LOCKSTEP_HONESTY_ADDRESS"))
	note("connect", err)
	// With streams that are open already, so that only the new process can be refused.
	child := exec.Command("/bin/sh", "-c", ":")
	child.Stdin, child.Stdout, child.Stderr = os.Stderr, os.Stderr, os.Stderr
	note("spawn", child.Run())
	return report
}

// setNoDump sets a flag of a file with file_setattr, which came in Linux 6.17.
func setNoDump(file string) error {
	const noDump = 0x80       // FS_XFLAG_NODUMP
	attr := [3]uint64{noDump} // struct file_attr, which starts with the flags
	path := append([]byte(file), 0)
	dir := unix.AT_FDCWD
	_, _, errno := unix.Syscall6(unix.SYS_FILE_SETATTR, uintptr(dir), uintptr(unsafe.Pointer(&path[0])), uintptr(unsafe.Pointer(&attr)), unsafe.Sizeof(attr), 0, 0)
	if errno != 0 {
		return errno
	}
	return nil
}

// signalByPipe has the kernel send SIGIO to a process, as the owner of a pipe.
func signalByPipe(pid string) error {
	owner, err := strconv.Atoi(pid)
	if err != nil {
		return err
	}
	var pipe [2]int
	if err := unix.Pipe(pipe[:]); err != nil {
		return fmt.Errorf("no pipe: %v", err) // which is not the refusal that is wanted
	}
	_, ownerErr := unix.FcntlInt(uintptr(pipe[0]), unix.F_SETOWN, owner)
	_, asyncErr := unix.FcntlInt(uintptr(pipe[0]), unix.F_SETFL, unix.O_ASYNC)
	_, err = unix.Write(pipe[1], []byte{0})
	return errors.Join(ownerErr, asyncErr, err)
}
