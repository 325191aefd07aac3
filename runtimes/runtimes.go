// Package runtimes puts both runtimes inside a command, which starts them as
// child processes by executing itself. One installed binary then works from
// any directory.
package runtimes

import (
	"fmt"
	"os"
	"runtime"

	"lockstep/fastrt"
	"lockstep/internal/sabline/server"
	"lockstep/reference"
)

// The runtimes' names on a command line.
const (
	Reference = "reference"
	Fast      = "fast"
)

// childFlag is the first argument of a process started as a runtime.
const childFlag = "--serve-runtime"

// Command returns the command line that starts the named runtime.
func Command(name string) ([]string, error) {
	if name != Reference && name != Fast {
		return nil, fmt.Errorf("unknown runtime %q: use %s or %s", name, Fast, Reference)
	}
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("finding this program, to start the %s runtime: %w", name, err)
	}
	return []string{self, childFlag, name}, nil
}

// ServeIfChild serves and exits if this process was started by a [Command],
// and otherwise returns. Call it first in main.
func ServeIfChild() {
	if !isChild() {
		return
	}
	switch os.Args[2] {
	case Reference:
		os.Exit(server.Main(reference.Serve))
	case Fast:
		os.Exit(server.Main(fastrt.Serve))
	}
}

// ServeIfWorker is [ServeIfChild] for a command that keeps a child busy on every
// CPU. Each child then keeps to one, and wakes no second thread for each request.
func ServeIfWorker() {
	if isChild() {
		runtime.GOMAXPROCS(1)
		ServeIfChild()
	}
}

func isChild() bool { return len(os.Args) == 3 && os.Args[1] == childFlag }
