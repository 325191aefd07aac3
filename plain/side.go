package plain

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

// A Side's limits, unless it says.
const (
	defaultMaxOutput = 16 << 20
	defaultMaxMemory = 2000 << 20
)

// maxCrashMessage is how many bytes of standard error explain a crash.
const maxCrashMessage = 1 << 10

// A Side is a command that is started once for each case, without a shell.
//
// It breaks down if a signal ends it, or if it writes or holds too much. Its
// process group is ended as soon as it exits.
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
	if len(s.Command) == 0 {
		return nil, errors.New("the command is empty")
	}
	program, err := exec.LookPath(s.Command[0])
	if err == nil {
		program, err = filepath.Abs(program)
	}
	if err != nil {
		return nil, err
	}
	s.Env = slices.Concat([]string{"LC_ALL=C.UTF-8", "PATH=" + os.Getenv("PATH")}, s.Env)
	s.MaxOutput = cmp.Or(s.MaxOutput, defaultMaxOutput)
	s.MaxMemory = cmp.Or(s.MaxMemory, defaultMaxMemory)
	return session{s, program, proc.NewGuard()}, nil
}

type session struct {
	side    Side
	program string
	guard   *proc.Guard
}

func (s session) Identity() gate.Identity { return s.side.Identity }

func (s session) Close() error {
	s.guard.Close()
	return nil
}

func (s session) Observe(ctx context.Context, dir string, request Request) (gate.Observation, error) {
	cmd := &exec.Cmd{Path: s.program, Args: slices.Clone(s.side.Command), Dir: dir, Env: s.side.Env}
	for i := 1; i < len(cmd.Args); i++ {
		cmd.Args[i] = strings.ReplaceAll(cmd.Args[i], "{}", "./"+request.File)
	}
	seen, err := s.run(ctx, cmd, request.Stdin)
	switch {
	case err != nil:
		return nil, err
	case cmd.ProcessState.Exited():
		seen[Status] = fmt.Appendf(nil, "%d\n", cmd.ProcessState.ExitCode())
		return seen, nil
	case len(seen[Stderr]) == 0:
		return nil, fmt.Errorf("crashed (%v)", cmd.ProcessState)
	}
	message := printable.Clip(strings.TrimSpace(string(seen[Stderr])), maxCrashMessage)
	return nil, fmt.Errorf("crashed (%v), saying: %s", cmd.ProcessState, message)
}
