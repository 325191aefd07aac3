package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"lockstep/corpus"
	"lockstep/gate"
	"lockstep/internal/cli"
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

// A check is what the flags of "gate check" ask for.
type check struct {
	sides       sides
	reporting   reporting
	only        string
	shard       gate.Shard
	stages      []string
	maxFindings int
}

func setUpCheck(flags *pflag.FlagSet) cli.Action {
	c := new(check)
	c.sides.declare(flags)
	c.sides.declareJobs(flags)
	flags.StringVar(&c.only, "only", "", "only the case whose id is `TEXT`, or else those whose id holds it")
	flags.StringSliceVar(&c.stages, "stage", nil, "only the stage `NAME`: "+stageNames())
	declareShard(flags, &c.shard)
	flags.IntVar(&c.maxFindings, "max-findings", 1000, "stop after `N` findings; 0 for no limit")
	c.reporting.declare(flags)
	return c.run
}

func (c *check) run(ctx context.Context, std cli.Streams, paths []string) (int, error) {
	cfg, err := c.config()
	if err != nil {
		return 0, err
	}
	cfg.Reproduce = func(id string) string { return c.sides.checkLine(id, paths...) }
	cases, err := load(paths, c.only)
	if err != nil {
		return c.reporting.report(std.Out, broken(err))
	}
	share := gate.Deal(cases, c.shard)
	bar := newProgress(std.Err, len(share))
	cfg.Progress = bar.set
	result := gate.Check(ctx, cfg, share)
	bar.clear()
	result.Command, result.Work, result.Shard = "check", workOf(cases, cfg.Stages), c.shard
	return c.reporting.report(std.Out, result)
}

func (c *check) config() (gate.Config[corpus.Request], error) {
	cfg, err := c.sides.config()
	if cfg.MaxFindings = c.maxFindings; c.maxFindings < 0 {
		return cfg, errors.New("--max-findings may not be negative")
	}
	for _, name := range c.stages {
		if !slices.Contains(corpus.Stages(), gate.Stage(name)) {
			return cfg, fmt.Errorf("there is no stage %q; the stages are %s", name, stageNames())
		}
	}
	if len(c.stages) > 0 {
		cfg.Stages = slices.DeleteFunc(cfg.Stages, func(s gate.Stage) bool { return !slices.Contains(c.stages, string(s)) })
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
