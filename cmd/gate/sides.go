package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"lockstep/gate"
	"lockstep/internal/pairs"
	"lockstep/internal/sys/cli"
	"lockstep/internal/sys/cmdline"
	"lockstep/internal/workbench/accepted"
	"lockstep/internal/workbench/buildlock"
	"lockstep/internal/workbench/project"
	"lockstep/internal/workbench/settings"
)

// maxJobs keeps a slip of the finger from starting a process for every case.
const maxJobs = 1024

// sides are the flags that say what is compared with what.
type sides struct {
	flags       *pflag.FlagSet
	file        string
	left, right string
	listed      []string
	noBuild     bool
	jobs        int
	timeout     time.Duration
}

func (s *sides) declare(flags *pflag.FlagSet) {
	s.declareProject(flags)
	s.declareCommands(flags)
	s.declareNoBuild(flags)
}

func (s *sides) declareCommands(flags *pflag.FlagSet) {
	flags.StringVar(&s.left, "left", "", "the left side's `CMD` (default the built-in reference)")
	flags.StringVar(&s.right, "right", "", "the right side's `CMD` (default the built-in fastrt)")
	flags.StringArrayVar(&s.listed, "side", nil, "a side's `CMD`; give it twice or more, in place of --left and --right")
}

func (s *sides) declareNoBuild(flags *pflag.FlagSet) {
	flags.BoolVar(&s.noBuild, "no-build", false, "do not run the sides' build commands first")
}

// declareProject is declare for work that builds the project's own sides itself.
func (s *sides) declareProject(flags *pflag.FlagSet) {
	s.flags = flags
	declareConfig(flags, &s.file)
	flags.DurationVar(&s.timeout, "timeout", gate.DefaultTimeout, "the time `D` that a side has to start, and for each request")
}

func (s *sides) declareJobs(flags *pflag.FlagSet) {
	flags.IntVar(&s.jobs, "jobs", 0, "judge `N` cases at once (default one for each CPU)")
}

func declareConfig(flags *pflag.FlagSet, path *string) {
	flags.StringVar(path, "config", "", "the `FILE` that describes the pair (default "+settings.FileName+", if there is one)")
}

// project returns the project, with the flags laid over its file.
func (s *sides) project() (*project.Project, error) {
	switch {
	case s.jobs < 0 || s.jobs > maxJobs:
		return nil, fmt.Errorf("--jobs must be from 1 to %d", maxJobs)
	case s.timeout <= 0:
		return nil, errors.New("--timeout must be more than 0")
	}
	if err := s.checkCommands(); err != nil {
		return nil, err
	}
	given, err := settings.Open(s.file)
	if err != nil {
		return nil, err
	}
	here, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	for i, command := range []string{s.left, s.right} {
		if command != "" {
			given.Sides[i] = settings.Side{Command: command, Waive: given.Sides[i].Waive, From: here}
		}
	}
	if len(s.listed) > 0 {
		given.Listed = true
		given.Sides = nil
		for _, command := range s.listed {
			given.Sides = append(given.Sides, settings.Side{Command: command, From: here})
		}
	}
	if s.flags.Changed("timeout") {
		given.Timeout = s.timeout
	}
	p := pairs.Of(given)
	return p, p.Validate()
}

func (s *sides) checkCommands() error {
	switch {
	case len(s.listed) > 0 && s.left+s.right != "":
		return errors.New("give the sides with --left and --right, or each with --side, but not both ways")
	case len(s.listed) == 1 || slices.Contains(s.listed, ""):
		return errors.New("give --side twice or more, each time with a command")
	}
	return nil
}

// built returns the project, with its sides built. No other command rebuilds them until ctx ends.
func (s *sides) built(ctx context.Context, std cli.Streams) (*project.Project, error) {
	p, err := s.project()
	if err != nil || !p.HasBuild() {
		return p, err
	}
	if s.noBuild {
		return p, lockOnSides(p, std).Use(ctx)
	}
	return p, lockOnSides(p, std).Build(ctx, func() error { return p.Build(ctx, std.Err) })
}

func lockOnSides(p *project.Project, std cli.Streams) *buildlock.Lock {
	return buildlock.For(p.Dir, func() {
		fmt.Fprintln(std.Err, "waiting for another gate command that builds or runs these sides; with --no-build, commands run side by side")
	})
}

// options returns those for judging the project as "gate check" does: with its
// accepted differences.
func (s *sides) options(p *project.Project) (project.Options, error) {
	known, err := accepted.Read(accepted.Path(p.Dir, accepted.Check))
	return project.Options{Jobs: s.jobs, Accepted: accepted.ByCase(known)}, err
}

// checkLine returns the command line that puts paths to the same sides: the one
// case whose id is only, or all of them if that is "".
func (s *sides) checkLine(only string, paths ...string) string {
	words := []string{"gate", "check"}
	for _, flag := range [][2]string{{"--only", only}, {"--config", s.file}, {"--left", s.left}, {"--right", s.right}} {
		if flag[1] != "" {
			words = append(words, flag[:]...)
		}
	}
	for _, command := range s.listed {
		words = append(words, "--side", command)
	}
	if s.flags.Changed("timeout") {
		words = append(words, "--timeout", s.timeout.String())
	}
	if slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(path, "-") }) {
		words = append(words, "--")
	}
	return cmdline.Join(append(words, paths...)...)
}
