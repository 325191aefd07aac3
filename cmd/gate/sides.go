package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/pflag"

	"lockstep/corpus"
	"lockstep/gate"
	"lockstep/internal/runtimes"
)

// maxJobs keeps a slip of the finger from starting a process for every case.
const maxJobs = 1024

// sides are the flags that say what is compared with what.
type sides struct {
	left, right string
	jobs        int
	timeout     time.Duration
}

func (s *sides) declare(flags *pflag.FlagSet) {
	flags.StringVar(&s.left, "left", "", "the left side's `CMD` (default the built-in reference)")
	flags.StringVar(&s.right, "right", "", "the right side's `CMD` (default the built-in fastrt)")
	flags.DurationVar(&s.timeout, "timeout", gate.DefaultTimeout, "the time `D` that a side has to start, and for each request")
}

func (s *sides) declareJobs(flags *pflag.FlagSet) {
	flags.IntVar(&s.jobs, "jobs", 0, "judge `N` cases at once (default one for each CPU)")
}

// config checks the flags, and turns them into the gate's terms.
func (s *sides) config() (cfg gate.Config[corpus.Request], err error) {
	switch {
	case s.jobs < 0 || s.jobs > maxJobs:
		return cfg, fmt.Errorf("--jobs must be from 1 to %d", maxJobs)
	case s.timeout <= 0:
		return cfg, errors.New("--timeout must be more than 0")
	}
	cfg = gate.Config[corpus.Request]{Masks: corpus.Masks(), Stages: corpus.Stages(), Jobs: s.jobs, Timeout: s.timeout}
	if cfg.Left, err = side("--left", s.left, runtimes.Reference); err == nil {
		cfg.Right, err = side("--right", s.right, runtimes.Fast)
	}
	return cfg, err
}

// side returns the side that a flag gives, or else a built-in runtime.
func side(flag, commandLine, builtin string) (corpus.Side, error) {
	if commandLine == "" {
		command, err := runtimes.Command(builtin)
		return corpus.Side{Command: command, Label: "built in"}, err
	}
	command, err := shellquote.Split(commandLine)
	if err != nil {
		return corpus.Side{}, fmt.Errorf("%s: %w", flag, err)
	}
	if strings.Contains(commandLine, "{}") {
		return corpus.Side{}, fmt.Errorf("%s: a side must speak the exec protocol; a plain command with {} is not supported", flag)
	}
	return corpus.Side{Command: command, Label: commandLine}, nil
}

// checkLine returns the command line that puts paths to the same sides: the one
// case whose id is only, or all of them if that is "".
func (s *sides) checkLine(only string, paths ...string) string {
	words := []string{"gate", "check"}
	for _, flag := range [][2]string{{"--only", only}, {"--left", s.left}, {"--right", s.right}} {
		if flag[1] != "" {
			words = append(words, flag[:]...)
		}
	}
	if s.timeout != gate.DefaultTimeout {
		words = append(words, "--timeout", s.timeout.String())
	}
	if slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(path, "-") }) {
		words = append(words, "--")
	}
	return shellquote.Join(append(words, paths...)...)
}
