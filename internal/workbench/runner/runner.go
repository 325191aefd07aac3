// Package runner runs other people's programs within bounds: a fixed environment,
// limits on output and memory, no process left behind, and a sandbox if asked.
//
// Make a [Runner] with [New]. [Runner.Run] collects what a program writes, and
// [Runner.Attach] leaves its streams to the caller.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"lockstep/gate"
	"lockstep/internal/sys/printable"
	"lockstep/internal/sys/proc"
)

// The limits, unless the Options say.
const (
	defaultMaxOutput = 16 << 20
	defaultMaxMemory = 2000 << 20
)

// Options are the bounds of every program that a [Runner] runs.
type Options struct {
	// Env holds NAME=VALUE pairs. They are added to LC_ALL=C.UTF-8 and the
	// caller's PATH, which are otherwise the whole environment.
	Env []string
	// MaxOutput is how many bytes it may write to each stream; 0 means 16 MiB.
	MaxOutput int
	// MaxMemory is how many bytes its processes may hold, on Linux; 0 means 2000 MiB.
	MaxMemory int
	// Sandbox takes away its network, and lets it write only in Writable, in the
	// Program's own directories and in its TMPDIR.
	Sandbox bool
	// Writable are absolute paths. One that is absent is made, as a directory.
	Writable []string
}

// A Runner runs one program at a time. It must be closed.
type Runner struct {
	options    Options
	supervisor proc.Supervisor
	// granted are the directories of the last Program, if there is a sandbox.
	granted []directory
}

// New returns a Runner. It fails if a sandbox is asked for and cannot be had.
func New(o Options) (*Runner, error) {
	if o.Sandbox {
		if err := prepareSandbox(o.Writable); err != nil {
			return nil, err
		}
	}
	o.MaxOutput = cmp.Or(o.MaxOutput, defaultMaxOutput)
	o.MaxMemory = cmp.Or(o.MaxMemory, defaultMaxMemory)
	r := &Runner{options: o}
	r.supervisor = proc.NewSupervisor(r.start)
	return r, nil
}

// Close ends r. No program may be running.
func (r *Runner) Close() { r.supervisor.Close() }

// MaxOutput returns how many bytes a program may write to each stream.
func (r *Runner) MaxOutput() int { return r.options.MaxOutput }

// Find returns the absolute path of a command's program, from the caller's
// directory and PATH.
func Find(command []string) (string, error) {
	if len(command) == 0 {
		return "", errors.New("the command is empty")
	}
	program, err := exec.LookPath(command[0])
	if err != nil {
		return "", err
	}
	return filepath.Abs(program)
}

// Fill returns words with each {} replaced by ./FILE, which cannot pass for an
// option, and each {out} by out, unless that is "".
func Fill(words []string, file, out string) []string {
	filled := make([]string, len(words))
	for i, word := range words {
		parts := strings.Split(word, "{}")
		for j := range parts {
			parts[j] = strings.ReplaceAll(parts[j], "{out}", cmp.Or(out, "{out}"))
		}
		filled[i] = strings.Join(parts, "./"+file)
	}
	return filled
}

// A Program is one run of a program.
type Program struct {
	// Path is absolute, as [Find] gives it. Args begins with the program's name.
	Path string
	Args []string
	// Env is added to that of the Options, which in turn is added to DefaultEnv.
	Env, DefaultEnv []string
	// Dir is the working directory.
	Dir string
	// Own are the directories in which it may write, if there is a sandbox. It is
	// then also given Temp, emptied, as its TMPDIR.
	Own  []string
	Temp string
}

// Attach runs p to its end on new pipes, which then read as ended. It fails if p
// does not start, holds too much memory, or outlasts ctx.
func (r *Runner) Attach(ctx context.Context, p Program, pipes *Pipes) (proc.Exit, error) {
	defer pipes.hangUp()
	env := []string{"LC_ALL=C.UTF-8", "PATH=" + os.Getenv("PATH")}
	if r.options.Sandbox {
		if err := r.grant(p); err != nil {
			return proc.Exit{}, fmt.Errorf("making a sandbox: %w", err)
		}
		env = append(env, "TMPDIR="+p.Temp)
	}
	exit, err := r.supervisor.Run(ctx, proc.Command{
		Path: p.Path, Args: p.Args, Env: slices.Concat(env, p.DefaultEnv, r.options.Env, p.Env), Dir: p.Dir,
		Stdin: pipes.theirs[0], Stdout: pipes.theirs[1], Stderr: pipes.theirs[2],
		MaxMemory: r.options.MaxMemory,
	})
	if errors.Is(err, proc.ErrPastCap) {
		err = fmt.Errorf("%w: more than %d MiB", gate.ErrGreedy, r.options.MaxMemory>>20)
	}
	return exit, err
}

// An Output is what a program wrote, and the status that it exited with.
type Output struct {
	Stdout, Stderr []byte
	Status         int
}

// ErrCrashed marks the error of a program that a signal or an exception ended.
var ErrCrashed = errors.New("crashed")

// Run runs p to its end. It fails as [Runner.Attach] does, or if p writes too
// much or crashes. With [ErrCrashed] it returns what p had written.
func (r *Runner) Run(ctx context.Context, p Program, stdin []byte) (Output, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	pipes, err := OpenPipes()
	if err != nil {
		return Output{}, err
	}
	defer pipes.Close()
	feed(pipes.Stdin, stdin)
	stdout := capture(pipes.Stdout, "stdout", r.options.MaxOutput, stop)
	stderr := capture(pipes.Stderr, "stderr", r.options.MaxOutput, stop)

	exit, err := r.Attach(ctx, p, pipes)
	out := Output{<-stdout, <-stderr, exit.Status}
	switch {
	case ctx.Err() != nil:
		return Output{}, context.Cause(ctx)
	case err != nil:
		return Output{}, err
	case exit.Crash != "":
		return out, fmt.Errorf("%w (%v)%s", ErrCrashed, exit, Saying(out.Stderr))
	}
	return out, nil
}

// Misbehaved reports whether an error of [Runner.Run] is the program's doing: it
// crashed, or passed a limit. The text of such an error begins with a verb.
func Misbehaved(err error) bool {
	faults := []error{ErrCrashed, gate.ErrTimedOut, gate.ErrGarbled, gate.ErrGreedy}
	return slices.ContainsFunc(faults, func(fault error) bool { return errors.Is(err, fault) })
}

// maxMessage is how many bytes of standard error explain a failure.
const maxMessage = 1 << 10

// Saying returns the end of a sentence about a program that failed, which quotes
// its standard error. It is "" if the program wrote none.
func Saying(stderr []byte) string {
	if len(stderr) == 0 {
		return ""
	}
	return ", saying: " + printable.Clip(strings.TrimSpace(string(stderr)), maxMessage)
}
