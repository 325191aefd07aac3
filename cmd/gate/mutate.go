package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/pflag"

	"lockstep/gate"
	"lockstep/injections"
	"lockstep/injections/mutate"
	"lockstep/internal/sys/cli"
	"lockstep/internal/sys/printable"
)

func mutateCommand() cli.Command {
	return cli.Command{
		Name: "mutate", Operands: "[PATH...]",
		Summary: "Make small random changes to the runtimes and count those that the gate notices",
		Help: `Mutants are drawn from all the source of reference and fastrt, or from the
files and directories given. Each is built in a scratch copy of the checkout and
judged on the built-in corpus. This needs Go, and must be run inside a Lockstep
checkout.

Examples:
  gate mutate --sample 300 --seed 7 --json mutants.json
  gate mutate --sample 20 fastrt/internal/vm
  gate mutate --id 3f2a9c01b7de,90be11c4a2f0`,
		Setup: setUpMutate,
	}
}

func setUpMutate(flags *pflag.FlagSet) cli.Action {
	var opts mutate.Options
	var reporting reporting
	flags.IntVar(&opts.Sample, "sample", 100, "judge `N` mutants")
	flags.Uint64Var(&opts.Seed, "seed", 1, "choose them by the seed `N`")
	flags.StringSliceVar(&opts.IDs, "id", nil, "judge the mutants with these `IDS` instead")
	flags.Float64Var(&opts.Least, "least", 90, "be red if the score is under `PERCENT`")
	flags.BoolVar(&opts.EveryCase, "every-case", false, "put to a mutant even the cases that never run the changed code")
	flags.IntVar(&opts.Jobs, "jobs", 0, "judge `N` mutants at once (default one for each CPU)")
	flags.DurationVar(&opts.Timeout, "timeout", gate.DefaultTimeout, "the time `D` that a side has to start, and for each request")
	declareShard(flags, &opts.Shard)
	reporting.declare(flags)
	return reporting.afresh(func(ctx context.Context, std cli.Streams, paths []string) (_ int, err error) {
		switch {
		case opts.Sample < 1:
			return 0, errors.New("--sample must be at least 1")
		case flags.Changed("id") && (len(opts.IDs) == 0 || flags.Changed("sample") || flags.Changed("seed")):
			return 0, errors.New("--id needs at least one id, and goes with neither --sample nor --seed")
		case !(opts.Least >= 0 && opts.Least <= 100):
			return 0, errors.New("--least must be from 0 to 100")
		case opts.Jobs < 0 || opts.Jobs > maxJobs:
			return 0, fmt.Errorf("--jobs must be from 1 to %d", maxJobs)
		case opts.Timeout <= 0:
			return 0, errors.New("--timeout must be more than 0")
		}
		if opts.Checkout, err = injections.FindCheckout("."); err != nil {
			return 0, err
		}
		if opts.Paths, err = fromRoot(opts.Checkout, paths); err != nil {
			return 0, err
		}
		status := newStatus(std.Err)
		opts.Surveyed = func(done, total int) {
			status.show(func() string { return fmt.Sprintf("with no mutant: %d of %d cases", done, total) })
		}
		opts.Judged = func(m gate.Mutant, done, total int) {
			status.say(printable.Line(fmt.Sprintf("%d/%d %-9s %s %s:%d (%s) %s", done, total, m.Fate, m.ID, m.File, m.Line, m.Kind, m.Case)))
		}
		return reporting.report(std.Out, mutate.Run(ctx, opts))
	})
}

// fromRoot returns paths as they are named from root, with slashes.
func fromRoot(root string, paths []string) (names []string, err error) {
	for _, path := range paths {
		if path, err = filepath.Abs(path); err == nil {
			path, err = filepath.Rel(root, path)
		}
		if err != nil {
			return nil, err
		}
		names = append(names, filepath.ToSlash(path))
	}
	return names, nil
}
