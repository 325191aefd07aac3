package plain

import (
	"context"
	"path/filepath"
	"slices"

	"lockstep/gate"
	"lockstep/internal/workbench/runner"
)

// A Side is a command that is started once for each case, without a shell.
//
// It breaks down if a signal ends it, or if it writes or holds too much. What it
// started is ended as soon as it exits. On Linux that is the work of a second
// process of the calling program, which is taken over before its main begins.
type Side struct {
	// Command is the program and its arguments. Each {} in an argument is
	// replaced with ./NAME for the case's file, which cannot pass for an option.
	Command []string
	// Env holds NAME=VALUE pairs. They are added to LC_ALL=C.UTF-8 and the
	// caller's PATH, which are otherwise the whole environment.
	Env      []string
	Identity gate.Identity
	// MaxOutput is how many bytes it may write to each stream; 0 means 16 MiB.
	MaxOutput int
	// MaxMemory is how many bytes its processes may hold, on Linux; 0 means 2000 MiB.
	MaxMemory int
}

// Start finds the program, from the caller's directory and PATH.
func (s Side) Start(context.Context) (gate.Session[Request], error) {
	program, err := runner.Find(s.Command)
	if err != nil {
		return nil, err
	}
	r, err := runner.New(runner.Options{Env: s.Env, MaxOutput: s.MaxOutput, MaxMemory: s.MaxMemory})
	if err != nil {
		return nil, err
	}
	return session{s, program, r}, nil
}

type session struct {
	side    Side
	program string
	runner  *runner.Runner
}

func (s session) Identity() gate.Identity { return s.side.Identity }

func (s session) Close() error {
	s.runner.Close()
	return nil
}

func (s session) Observe(ctx context.Context, dir string, request Request) (gate.Observation, error) {
	args := runner.Fill(slices.Concat(s.side.Command, request.Args), request.File, "")
	program := runner.Program{Path: s.program, Args: args, Env: request.Env, Dir: filepath.Join(dir, request.Dir)}
	return runner.Observation(s.runner.Run(ctx, program, request.Stdin))
}
