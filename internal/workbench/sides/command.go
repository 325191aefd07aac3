// Package sides holds the kinds of side that a project's settings can describe
// for plain cases: a [Command], a [Worker] and an [Expected] output. A [Tool] is a
// command that helps to judge them.
//
// Each may use the directory whose path is the trial's with ".out" added.
package sides

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"lockstep/gate"
	"lockstep/internal/sys/scratch"
	"lockstep/internal/workbench/runner"
	"lockstep/plain"
)

// A Command is a side that starts a program for each case, without a shell.
//
// In its words {} stands for the case's file. If there is a compile step, {out}
// stands for a path in an empty directory outside the trial's.
type Command struct {
	Identity gate.Identity
	// Compile, if set, is run first, with no input. If it fails, Run is not run.
	Compile []string
	Run     []string
	// Args are added to Run, unless the case has its own.
	Args    []string
	Options runner.Options
	// Coverage asks a Go program for the blocks that it runs; see [Covered].
	Coverage bool
}

// Start finds the programs, from the caller's directory and PATH.
func (c Command) Start(context.Context) (gate.Session[plain.Request], error) {
	s := &commandSession{side: c}
	var err error
	if c.compiles() {
		if s.compiler, err = runner.Find(c.Compile); err != nil {
			return nil, err
		}
	}
	if !c.runsWhatItCompiles() {
		if s.program, err = runner.Find(c.Run); err != nil {
			return nil, err
		}
	}
	if s.runner, err = runner.New(c.Options); err != nil {
		return nil, err
	}
	return s, nil
}

func (c Command) compiles() bool { return len(c.Compile) > 0 }

func (c Command) runsWhatItCompiles() bool {
	return c.compiles() && len(c.Run) > 0 && strings.Contains(c.Run[0], "{out}")
}

type commandSession struct {
	side     Command
	compiler string // the path of Compile's program
	program  string // that of Run's, unless the compiler makes it
	runner   *runner.Runner
}

func (s *commandSession) Identity() gate.Identity { return s.side.Identity }

func (s *commandSession) Close() error {
	s.runner.Close()
	return nil
}

// argsOf returns a case's own arguments, or else the usual ones.
func argsOf(request plain.Request, usual []string) []string {
	if request.Args != nil {
		return request.Args
	}
	return usual
}

// outDir returns the directory that the sides may use beside that of a trial.
func outDir(dir string) string { return dir + ".out" }

// programIn returns where and with what a request is run, in the trial's dir.
func programIn(dir string, request plain.Request) runner.Program {
	return runner.Program{Env: request.Env, Dir: filepath.Join(dir, request.Dir), Own: []string{dir}, Temp: filepath.Join(outDir(dir), "tmp")}
}

func (s *commandSession) Observe(ctx context.Context, dir string, request plain.Request) (gate.Observation, error) {
	program := programIn(dir, request)
	var out string
	if s.side.compiles() {
		out = filepath.Join(outDir(dir), "build", "program")
		program.Own = append(program.Own, filepath.Dir(out))
		if failure, err := s.compile(ctx, program, request.File, out); failure != nil || err != nil {
			return failure, err
		}
	}

	program.Path = s.program
	program.Args = runner.Fill(slices.Concat(s.side.Run, argsOf(request, s.side.Args)), request.File, out)
	if s.side.runsWhatItCompiles() {
		var err error
		if program.Path, err = exec.LookPath(program.Args[0]); err != nil { // which adds .exe on Windows
			return nil, fmt.Errorf("the compiler exited with status 0, but left no program at %s", s.side.Run[0])
		}
	}
	if s.side.Coverage {
		return s.runCovered(ctx, program, request.Stdin, filepath.Join(outDir(dir), "coverage"))
	}
	return runner.Observation(s.runner.Run(ctx, program, request.Stdin))
}

// compile runs the compiler where program is to run. It returns the side's whole
// observation if the compiler refuses the case, and nil if it does not.
func (s *commandSession) compile(ctx context.Context, program runner.Program, file, out string) (failure gate.Observation, err error) {
	if err := scratch.Empty(filepath.Dir(out)); err != nil {
		return nil, fmt.Errorf("making room for {out}: %w", err)
	}
	program.Path = s.compiler
	program.Args = runner.Fill(s.side.Compile, file, out)
	if home, ok := os.LookupEnv("HOME"); ok { // where Go and Rust keep caches and toolchains
		program.DefaultEnv = []string{"HOME=" + home}
	}
	switch said, err := s.runner.Run(ctx, program, nil); {
	case runner.Misbehaved(err):
		return nil, fmt.Errorf("the compiler %w", err)
	case err != nil:
		return nil, fmt.Errorf("running the compiler: %w", err)
	case said.Status != 0:
		// Some compilers write their messages to standard output.
		return gate.Observation{plain.Compile: []byte(runner.Uncompiled), plain.Stderr: append(said.Stderr, said.Stdout...)}, nil
	}
	return nil, nil
}
