package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/pflag"

	"lockstep/corpus"
	"lockstep/gate"
	"lockstep/internal/atomicfile"
	"lockstep/internal/cli"
	"lockstep/internal/runtimes"
	"lockstep/reports"
)

func checkCommand() cli.Command {
	return cli.Command{
		Name: "check", Operands: "[PATH...]",
		Summary: "Put every case to both sides and compare what they write",
		Help: `With no PATH the cases are the built-in corpus. A PATH is a program, a .txtar
case file, or a directory of them. A side is a command that speaks the exec
protocol; it is split as a shell would split it, and run without one.

Examples:
  gate check
  gate check --right ./my-runtime --json report.json programs/`,
		Setup: setUpCheck,
	}
}

// maxJobs keeps a slip of the finger from starting a process for every case.
const maxJobs = 1024

// A check is what the flags of "gate check" ask for.
type check struct {
	left, right string
	selection
	stages      []string
	jobs        int
	timeout     time.Duration
	maxFindings int
	jsonPath    string
}

func setUpCheck(flags *pflag.FlagSet) cli.Action {
	c := new(check)
	flags.StringVar(&c.left, "left", "", "the left side's `CMD` (default the built-in reference)")
	flags.StringVar(&c.right, "right", "", "the right side's `CMD` (default the built-in fastrt)")
	flags.StringVar(&c.only, "only", "", "only the case whose id is `TEXT`, or else those whose id holds it")
	flags.Func("shard", "only every Nth case, starting from the Ith: `I/N`", c.setShard)
	flags.StringSliceVar(&c.stages, "stage", nil, "only the stage `NAME`: "+stageNames())
	flags.IntVar(&c.jobs, "jobs", 0, "judge `N` cases at once (default one for each CPU)")
	flags.DurationVar(&c.timeout, "timeout", gate.DefaultTimeout, "the time `D` that a side has to start, and for each request")
	flags.IntVar(&c.maxFindings, "max-findings", 1000, "stop after `N` findings; 0 for no limit")
	flags.StringVar(&c.jsonPath, "json", "", "also write the whole report to `FILE`")
	return c.run
}

func (c *check) run(ctx context.Context, std cli.Streams, paths []string) (int, error) {
	cfg, err := c.config(paths)
	if err != nil {
		return 0, err
	}
	result := &gate.Result{Verdict: gate.Broken}
	if cases, err := c.load(paths); err != nil {
		result.Reason = err.Error()
	} else {
		bar := newProgress(std.Err, len(cases))
		cfg.Progress = bar.set
		result = gate.Check(ctx, cfg, cases)
		bar.clear()
	}
	if result.Verdict == gate.Broken && result.Totals.Comparisons == 0 {
		return 0, errors.Join(fmt.Errorf("could not judge: %s", result.Reason), c.saveJSON(result))
	}
	err = c.saveJSON(result) // first, since a closed pipe on standard output ends the process
	return result.Verdict.ExitStatus(), errors.Join(reports.Terminal(std.Out, result), err)
}

// config checks the flags, and turns them into the gate's terms.
func (c *check) config(paths []string) (cfg gate.Config[corpus.Request], err error) {
	switch {
	case c.jobs < 0 || c.jobs > maxJobs:
		return cfg, fmt.Errorf("--jobs must be from 1 to %d", maxJobs)
	case c.timeout <= 0:
		return cfg, errors.New("--timeout must be more than 0")
	case c.maxFindings < 0:
		return cfg, errors.New("--max-findings may not be negative")
	}
	if _, err := os.Stat(filepath.Dir(c.jsonPath)); err != nil {
		return cfg, fmt.Errorf("--json: %w", err)
	}
	cfg = gate.Config[corpus.Request]{
		Masks: corpus.Masks(), Stages: corpus.Stages(),
		Jobs: c.jobs, Timeout: c.timeout, MaxFindings: c.maxFindings,
		Reproduce: func(id string) string { return c.reproduce(id, paths) },
	}
	for _, name := range c.stages {
		if !slices.Contains(cfg.Stages, gate.Stage(name)) {
			return cfg, fmt.Errorf("there is no stage %q; the stages are %s", name, stageNames())
		}
	}
	if len(c.stages) > 0 {
		cfg.Stages = slices.DeleteFunc(cfg.Stages, func(s gate.Stage) bool { return !slices.Contains(c.stages, string(s)) })
	}
	if cfg.Left, err = side("--left", c.left, runtimes.Reference); err == nil {
		cfg.Right, err = side("--right", c.right, runtimes.Fast)
	}
	return cfg, err
}

func stageNames() string {
	var names []string
	for _, stage := range corpus.Stages() {
		names = append(names, string(stage))
	}
	return strings.Join(names, ", ")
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

// reproduce returns the command line that judges one case as this check did.
func (c *check) reproduce(id string, paths []string) string {
	words := []string{"gate", "check", "--only", id}
	if c.left != "" {
		words = append(words, "--left", c.left)
	}
	if c.right != "" {
		words = append(words, "--right", c.right)
	}
	if c.timeout != gate.DefaultTimeout {
		words = append(words, "--timeout", c.timeout.String())
	}
	if slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(path, "-") }) {
		words = append(words, "--")
	}
	return shellquote.Join(append(words, paths...)...)
}

func (c *check) saveJSON(result *gate.Result) error {
	if c.jsonPath == "" {
		return nil
	}
	var report bytes.Buffer
	if err := reports.JSON(&report, result); err != nil {
		return err
	}
	return atomicfile.Write(c.jsonPath, report.Bytes())
}
