package proc

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"
)

// A Guard ends an isolated process's group if this process dies first, even by a
// signal that it cannot catch. On a system with no shell it does nothing.
type Guard struct {
	shell *exec.Cmd
	pipe  io.WriteCloser
}

// guardScript kills the last group that it was told of, once its input ends.
const guardScript = `while read -r line; do group=$line; done; [ -z "$group" ] || kill -s KILL -- "-$group"`

// NewGuard returns a Guard, which must be closed.
func NewGuard() *Guard {
	shell := exec.Command("/bin/sh", "-c", guardScript)
	Isolate(shell)
	pipe, err := shell.StdinPipe()
	if err != nil || shell.Start() != nil {
		return new(Guard)
	}
	return &Guard{shell, pipe}
}

// Watch guards p, and no other process, until release is called.
func (g *Guard) Watch(p *os.Process) (release func()) {
	if g.shell == nil {
		return func() {}
	}
	fmt.Fprintln(g.pipe, p.Pid) // fails only if someone has ended the guard
	return func() { fmt.Fprintln(g.pipe) }
}

// Close ends the guard.
func (g *Guard) Close() {
	if g.shell != nil {
		g.pipe.Close()
		g.shell.Wait()
	}
}

// Run is cmd.Run for a command made by exec.CommandContext. Its process group
// outlives neither the command, nor its context, nor this process.
func Run(cmd *exec.Cmd) error {
	Isolate(cmd)
	cmd.Cancel = func() error {
		Kill(cmd.Process)
		return nil
	}
	// A build may leave a daemon behind, that holds its output open.
	cmd.WaitDelay = time.Second
	guard := NewGuard()
	defer guard.Close()
	if err := cmd.Start(); err != nil {
		return err
	}
	defer guard.Watch(cmd.Process)()
	defer Kill(cmd.Process) // the group's number is not given out again while anything is left in it
	if err := cmd.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
		return err
	}
	return nil
}
