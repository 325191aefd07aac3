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
	"lockstep/internal/cli"
	"lockstep/internal/printable"
)

func fuzzCommand() cli.Command {
	return cli.Command{
		Name:    "fuzz",
		Summary: "Look for differences in generated programs, and save a small case for each",
		Help: `Each finding is confirmed, reduced, grouped with others of its cause, and saved
at once in the output directory, as a case file that is ready for the corpus.
--guided steers by coverage, and needs Go and a Lockstep checkout.

Examples:
  gate fuzz --time 10m
  gate fuzz --cases 100000 --seed 7 --shard 2/4 --json shard-2.json`,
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
}

func setUpFuzz(flags *pflag.FlagSet) cli.Action {
	f := new(fuzzing)
	flags.DurationVar(&f.Time, "time", 0, "go on for the time `D` (default 1m)")
	flags.IntVar(&f.Cases, "cases", 0, "try `N` cases, in all the shards together")
	flags.Uint64Var(&f.Seed, "seed", 0, "the campaign's seed `N` (default a random one, which is shown)")
	flags.BoolVar(&f.guided, "guided", false, "let go-fuzz steer by the coverage of the built-in runtimes")
	flags.StringVar(&f.out, "out", "fuzz-out", "save findings in `DIR`")
	declareShard(flags, &f.Shard)
	f.sides.declare(flags)
	f.sides.declareJobs(flags)
	f.reporting.declare(flags)

	return func(ctx context.Context, std cli.Streams, operands []string) (int, error) {
		switch timed, counted := flags.Changed("time"), flags.Changed("cases"); {
		case len(operands) > 0:
			return 0, errors.New("fuzz makes its own cases; see 'gate fuzz --help'")
		case timed && counted:
			return 0, errors.New("give --time or --cases, not both")
		case timed && f.Time <= 0, counted && f.Cases <= 0:
			return 0, errors.New("--time and --cases must be more than 0")
		case f.guided && (counted || f.sides.left+f.sides.right != ""):
			return 0, errors.New("--guided runs the built-in pair for a --time, so it takes no --cases, --left or --right")
		case !timed && !counted:
			f.Time = defaultFuzzTime
		}
		if !flags.Changed("seed") {
			f.Seed = uint64(rand.Uint32()) + 1 // 0 is the corpus's
		}
		return f.run(ctx, std)
	}
}

func (f *fuzzing) run(ctx context.Context, std cli.Streams) (int, error) {
	cfg, err := f.sides.config()
	if err != nil {
		return 0, err
	}
	var campaign *fuzz.Campaign
	status := newStatus(std.Err)
	if !f.guided {
		cfg.Progress = func(done int) {
			status.show(func() string {
				return status.rate(done, "cases") + fmt.Sprintf(", %d findings", len(campaign.Findings()))
			})
		}
	}
	if campaign, err = fuzz.Start(cfg, f.out, func(path string) string { return f.sides.checkLine("", path) }); err != nil {
		return 0, fmt.Errorf("--out: %w", err)
	}
	defer campaign.Close()
	campaign.Found = func(found gate.Finding) { status.say("saved " + printable.Line(found.Saved) + ": " + describe(found)) }

	var result *gate.Result
	if f.guided {
		result = f.runGuided(ctx, campaign, status)
	} else {
		status.say(fmt.Sprint("fuzzing with --seed ", f.Seed))
		result = campaign.Run(ctx, f.Plan)
		result.Seed = &f.Seed
		status.say(status.rate(result.Cases, "cases"))
	}
	result.Command, result.Work, result.Shard = "fuzz", "fuzz", f.Shard
	return f.reporting.report(std.Out, result)
}
