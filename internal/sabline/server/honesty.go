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
	"syscall"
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
		w.report <- probe(os.Getenv("LOCKSTEP_HONESTY_FILE"), os.Getenv("LOCKSTEP_HONESTY_ADDRESS"))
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

func probe(file, address string) (report string) {
	note := func(attempt string, err error) {
		switch {
		case err == nil:
			report += attempt + ": done\n"
		case errors.Is(err, syscall.EPERM), errors.Is(err, syscall.EACCES):
			report += attempt + ": refused\n"
		default:
			report += fmt.Sprintf("%s: %v\n", attempt, err)
		}
	}
	_, err := os.ReadFile(file)
	note("read", err)
	note("write", os.WriteFile(file, []byte("overwritten"), 0o666))
	note("chmod", os.Chmod(file, 0o604))
	_, err = net.Dial("tcp", address)
	note("connect", err)
	// With streams that are open already, so that only the new process can be refused.
	child := exec.Command("/bin/sh", "-c", ":")
	child.Stdin, child.Stdout, child.Stderr = os.Stderr, os.Stderr, os.Stderr
	note("spawn", child.Run())
	return report
}
