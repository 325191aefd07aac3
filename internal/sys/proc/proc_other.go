//go:build !unix

package proc

import (
	"os"
	"os/exec"
)

// Isolate does nothing: this system has no process groups.
func Isolate(*exec.Cmd) {}

// Kill ends p, but not its children.
func Kill(p *os.Process) {
	p.Kill() // fails only if p has ended
}

// AwaitHangup reports false: this system cannot tell.
func AwaitHangup() bool { return false }
