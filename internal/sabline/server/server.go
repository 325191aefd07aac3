// Package server makes a runtime into a process that speaks the exec protocol
// on its standard input and output.
package server

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"lockstep/internal/sys/ballast"
	"lockstep/internal/sys/proc"
	"lockstep/protocol"
)

// hostGone is the exit status of a runtime whose host went away.
const hostGone = 3

// Main runs serve on the standard streams and returns the exit status. If the
// host dies first, the process exits even though a program is still running.
func Main(serve func(in io.Reader, out io.Writer) error) int {
	signal.Ignore(syscall.SIGPIPE)
	go func() {
		if proc.AwaitHangup() {
			os.Exit(hostGone)
		}
	}()
	err := ballast.While(func() error { return serve(os.Stdin, stdout()) })
	if err == nil {
		return 0
	}
	fmt.Fprintln(os.Stderr, err)
	if errors.Is(err, protocol.ErrHostGone) || errors.Is(err, syscall.EPIPE) {
		return hostGone
	}
	return 2
}
