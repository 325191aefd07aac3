package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/spf13/pflag"

	"lockstep/fuzz"
	"lockstep/gate"
	"lockstep/internal/sys/cli"
	"lockstep/internal/sys/printable"
	"lockstep/internal/workbench/project"
	"lockstep/internal/workbench/reduce"
)

func fuzzCommand() cli.Command {
	return cli.Command{
		Name: "fuzz", Operands: "[PATH...]",
		Summary: "Look for differences in new programs, and save a small case for each",
		Help: `The programs are those that the generator in gate.toml prints. With no generator
they are Sabline programs; or, for plain commands, statements carved from the
cases of gate.toml, and changes to those. A PATH names other cases to start from.

Each finding is confirmed, reduced, grouped with others of its cause, and saved
at once in the output directory, as a case that is ready to keep. One with the
cause of an accepted difference is only counted.
--guided steers by coverage. For the built-in pair it needs Go and a Lockstep
checkout, and for plain commands a side that is built with go build -cover.

Examples:
  gate fuzz --time 10m
  gate fuzz --cases 100000 --seed 7 --shard 2/4 --json shard-2.json
  gate fuzz --mutant 3f2a9c01b7de --time 5m
  gate fuzz --left 'gawk -f {}' --right 'mawk -f {}' cases/`,
		Setup: setUpFuzz,
	}
}

// defaultFuzzTime bounds a campaign that is given no bound.
const defaultFuzzTime = time.Minute

// A fuzzing is what the flags of "gate fuzz" ask for.
type fuzzing struct {
	fuzz.Plan
	sides     sides
	reporting reporting
	guided    bool
	out       string
	mutant    string
}

func setUpFuzz(flags *pflag.FlagSet) cli.Action {
	f := new(fuzzing)
	flags.DurationVar(&f.Time, "time", 0, "go on for the time `D` (default 1m)")
	flags.IntVar(&f.Cases, "cases", 0, "try `N` cases, in all the shards together")
	flags.Uint64Var(&f.Seed, "seed", 0, "the campaign's seed `N` (default a random one, which is shown)")
	flags.BoolVar(&f.guided, "guided", false, "steer by the coverage of the built-in runtimes, or of a side built with go build -cover")
	flags.StringVar(&f.out, "out", "fuzz-out", "save findings in `DIR`")
	flags.StringVar(&f.mutant, "mutant", "", "look instead for one case that catches the mutant `ID`, which gate mutate has shown")
	declareShard(flags, &f.Shard)
	f.sides.declare(flags)
	f.sides.declareJobs(flags)
	f.reporting.declare(flags)

	return f.reporting.afresh(func(ctx context.Context, std cli.Streams, paths []string) (int, error) {
		switch timed, counted := flags.Changed("time"), flags.Changed("cases"); {
		case timed && counted:
			return 0, errors.New("give --time or --cases, not both")
		case timed && f.Time <= 0, counted && f.Cases <= 0:
			return 0, errors.New("--time and --cases must be more than 0")
		case !timed && !counted:
			f.Time = defaultFuzzTime
		}
		if !flags.Changed("seed") {
			f.Seed = uint64(rand.Uint32()) + 1 // 0 is the corpus's
		}
		run := f.run
		if flags.Changed("mutant") {
			run = f.kill
		}
		result, err := run(ctx, std, paths)
		if err != nil {
			result = broken(err)
		}
		result.Command = "fuzz"
		result.Work = "fuzz"
		result.Shard = f.Shard
		return f.reporting.report(std.Out, result)
	})
}

func (f *fuzzing) run(ctx context.Context, std cli.Streams, paths []string) (*gate.Result, error) {
	p, err := f.sides.built(ctx, std)
	if err != nil {
		return nil, err
	}
	checking, err := f.sides.options(p)
	if err != nil {
		return nil, err
	}
	status := newStatus(std.Err)
	o := project.FuzzOptions{
		Plan: f.Plan, Paths: paths, Guided: f.guided, Jobs: checking.Jobs, Accepted: checking.Accepted,
		Out: f.out, Reproduce: f.sides.checkLine, Say: status.say,
		Reducing: func(p reduce.Progress) { status.show(func() string { return describeReduction(status, p) }) },
		Found: func(found gate.Finding) {
			status.say("saved " + printable.Line(found.Saved) + ": " + project.Describe(found))
		},
	}
	o.Steered = func(s project.Steering) { showSteering(status, s) }
	o.Progress = func(cases, findings int) {
		status.show(func() string { return fmt.Sprintf("%s, %d findings", status.rate(cases, "cases"), findings) })
	}
	status.say(fmt.Sprint("fuzzing with --seed ", f.Seed))
	result, err := p.Fuzz(ctx, o)
	if err == nil && result.Cases > 0 && result.Executions == 0 {
		status.say(status.rate(result.Cases, "cases"))
	}
	return result, err
}

func showSteering(status *status, s project.Steering) {
	line := fmt.Sprintf("%s, %d inputs kept", status.rate(s.Executions, "executions"), s.Kept)
	if s.Done {
		status.say(fmt.Sprintf("%s, %d counters reached", line, s.Counters))
	} else {
		status.show(func() string { return fmt.Sprintf("%s, %d findings", line, s.Findings) })
	}
}
