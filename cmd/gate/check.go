package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"lockstep/corpus"
	"lockstep/gate"
	"lockstep/internal/sys/cli"
	"lockstep/internal/workbench/settings"
	"lockstep/plain"
)

func checkCommand() cli.Command {
	return cli.Command{
		Name: "check", Operands: "[PATH...]",
		Summary: "Put every case to each side and compare what they write",
		Help: `A side is a command, split as a shell would split it and run without one.

One with {} is a plain command, started for each case with the case's file in
that place. A PATH is then a file, or a directory of them. The stages are
` + settings.List(plain.Stages()) + `.

One without {} speaks the exec protocol. A PATH is then a Sabline program, a
.txtar case file, or a directory of them. The stages are
` + settings.List(corpus.Stages()) + `.

With no PATH the cases are those of gate.toml, or else the built-in corpus.

Examples:
  gate check
  gate check --left 'gawk -f {}' --right 'mawk -f {}' cases/
  gate check --side 'gawk -f {}' --side 'mawk -f {}' --side 'busybox awk -f {}' cases/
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
	repeat      int
}

func setUpCheck(flags *pflag.FlagSet) cli.Action {
	c := new(check)
	c.sides.declare(flags)
	c.sides.declareJobs(flags)
	flags.StringVar(&c.only, "only", "", "only the case whose id is `TEXT`, or else those whose id holds it")
	flags.StringSliceVar(&c.stages, "stage", nil, "only the stage `NAME`; may be given more than once")
	declareShard(flags, &c.shard)
	flags.IntVar(&c.maxFindings, "max-findings", 1000, "stop after `N` findings; 0 for no limit")
	flags.IntVar(&c.repeat, "repeat", 1, "give each side each case `N` times, to find one that differs from itself")
	c.reporting.declare(flags)
	return c.reporting.afresh(c.run)
}

func (c *check) run(ctx context.Context, std cli.Streams, paths []string) (int, error) {
	if c.maxFindings < 0 {
		return 0, errors.New("--max-findings may not be negative")
	}
	if c.repeat < 1 {
		return 0, errors.New("--repeat must be 1 or more")
	}
	p, err := c.sides.built(ctx, std)
	if err != nil {
		return c.reporting.report(std.Out, broken(err))
	}
	o, err := c.sides.options(p)
	if err != nil {
		return c.reporting.report(std.Out, broken(err))
	}
	o.Paths = paths
	o.Only = c.only
	o.Shard = c.shard
	o.MaxFindings = c.maxFindings
	o.Repeat = c.repeat
	for _, name := range c.stages {
		o.Stages = append(o.Stages, gate.Stage(name))
	}
	o.Reproduce = func(id string) string {
		line := c.sides.checkLine(id, paths...)
		if c.repeat > 1 {
			line = strings.Replace(line, "gate check", fmt.Sprint("gate check --repeat ", c.repeat), 1)
		}
		return line
	}
	var bar *progress
	o.Progress = func(done, total int) {
		if bar == nil {
			bar = new(newProgress(std.Err, total))
		}
		bar.set(done)
	}
	result, err := p.Check(ctx, o)
	if bar != nil {
		bar.clear()
	}
	if err != nil {
		return 0, err
	}
	remember(p, result)
	return c.reporting.report(std.Out, result)
}
