package proc

import (
	"context"
	"os"
	"os/exec"
)

// A Command is a program to run under a [Supervisor].
type Command struct {
	Path string
	// Args begins with the program's name.
	Args []string
	// Env is the whole environment. Of two values for one name, the later wins.
	Env []string
	Dir string
	// The streams are all needed, and stay the caller's to close.
	Stdin, Stdout, Stderr *os.File
	// MaxMemory is how many bytes its processes may hold, on Linux; 0 means any number.
	MaxMemory int
}

func (c Command) cmd() *exec.Cmd {
	return &exec.Cmd{Path: c.Path, Args: c.Args, Env: c.Env, Dir: c.Dir, Stdin: c.Stdin, Stdout: c.Stdout, Stderr: c.Stderr}
}

// A Supervisor runs one command at a time, and ends whatever the command started
// when it exits, when its context ends, or when this process dies.
//
// On Linux that is every descendant, even one that has left its process group
// or session. On other Unix systems it is the process group, and on Windows the
// command alone.
type Supervisor interface {
	// Run runs c to its end. It fails if c does not start; with [ErrPastCap]; or
	// with the cause of ctx.
	Run(ctx context.Context, c Command) (Exit, error)
	// Reset makes the next command go through the Starter anew.
	Reset()
	// Close ends the Supervisor. No command may be running.
	Close()
}

// A Starter starts a command, as [exec.Cmd.Start] does. It may confine it.
type Starter func(*exec.Cmd) error

// A groupSupervisor starts each command in a process group, and ends that.
type groupSupervisor struct {
	start Starter
	guard *Guard
}

func (s groupSupervisor) Run(ctx context.Context, c Command) (Exit, error) {
	cmd := c.cmd()
	Isolate(cmd)
	if err := s.start(cmd); err != nil {
		return Exit{}, err
	}
	defer s.guard.Watch(cmd.Process)()
	release := context.AfterFunc(ctx, func() { Kill(cmd.Process) })
	defer release()
	defer Kill(cmd.Process) // the group's number is not given out again while anything is left in it
	err := cmd.Wait()
	switch {
	case ctx.Err() != nil:
		return Exit{}, context.Cause(ctx)
	case cmd.ProcessState == nil:
		return Exit{}, err
	}
	return exitOf(cmd.ProcessState), nil
}

func (s groupSupervisor) Reset() {}
func (s groupSupervisor) Close() { s.guard.Close() }
