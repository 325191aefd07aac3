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
	"lockstep/internal/workbench/mutation"
	"lockstep/internal/workbench/project"
)

func mutateCommand() cli.Command {
	return cli.Command{
		Name: "mutate", Operands: "[PATH...]",
		Summary: "Make small random changes to a side's source and count those that the gate notices",
		Help: `Mutants are drawn from the files that gate.toml names, or from those of them under
each PATH. They may be Go, C, C++, Rust, Java, JavaScript or Python.

  [mutate]
  sources = ["src/**/*.c"]

Each is built in a scratch copy of the project and judged on its cases. Those that
do not build are left out of the score. "gate fuzz --mutant ID" looks for a case
that catches a survivor.

Size mutants narrow an integer, cap a length or a loop, or skip a statement, from a
size of 256, 4096 or 65536 on. They are drawn and scored apart from the others.

The mutants of the built-in pair are of reference and fastrt. Those need Go, and
must be run inside a Lockstep checkout.

Examples:
  gate mutate --sample 300 --seed 7 --json mutants.json
  gate mutate --since origin/main --html mutants.html
  gate mutate --sample 20 src/vm
  gate mutate --sample 0 --size-sample 50
  gate mutate --id 3f2a9c01b7de,90be11c4a2f0`,
		Setup: setUpMutate,
	}
}

func setUpMutate(flags *pflag.FlagSet) cli.Action {
	var sides sides
	var opts mutation.Options
	var reporting reporting
	flags.IntVar(&opts.Sample, "sample", 100, "judge `N` mutants")
	flags.IntVar(&opts.SizeSample, "size-sample", 0, "also judge `N` mutants of Go that show only past a size")
	flags.Uint64Var(&opts.Seed, "seed", 1, "choose them by the seed `N`")
	flags.StringSliceVar(&opts.IDs, "id", nil, "judge the mutants with these `IDS` instead")
	flags.StringVar(&opts.Since, "since", "", "mutate only the lines that have changed since the git `REF`")
	flags.Float64Var(&opts.Least, "least", 90, "be red if the score is under `PERCENT`")
	flags.Float64Var(&opts.SizeLeast, "size-least", 85, "be red if the score of the size mutants is under `PERCENT`")
	flags.BoolVar(&opts.EveryCase, "every-case", false, "put to a mutant even the cases that never run the changed code")
	flags.IntVar(&sides.jobs, "jobs", 0, "judge `N` mutants at once (default one for each CPU)")
	sides.declareProject(flags)
	declareShard(flags, &opts.Shard)
	reporting.declare(flags)
	return reporting.afresh(func(ctx context.Context, std cli.Streams, paths []string) (int, error) {
		switch {
		case opts.SizeSample < 0:
			return 0, errors.New("--size-sample must be at least 0")
		case opts.Sample < 0 || opts.Sample == 0 && opts.SizeSample == 0:
			return 0, errors.New("--sample must be at least 1, or 0 beside a --size-sample")
		case flags.Changed("id") && flags.Changed("size-sample"):
			return 0, errors.New("--id does not go with --size-sample; it takes the ids of size mutants too")
		case flags.Changed("id") && (len(opts.IDs) == 0 || flags.Changed("sample") || flags.Changed("seed")):
			return 0, errors.New("--id needs at least one id, and goes with neither --sample nor --seed")
		case !(opts.Least >= 0 && opts.Least <= 100):
			return 0, errors.New("--least must be from 0 to 100")
		case !(opts.SizeLeast >= 0 && opts.SizeLeast <= 100):
			return 0, errors.New("--size-least must be from 0 to 100")
		case flags.Changed("since") && opts.Since == "":
			return 0, errors.New("--since needs a branch, a tag or a commit")
		}
		p, err := sides.project()
		if err != nil {
			return 0, err
		}
		status := newStatus(std.Err)
		opts.Checked = func(done, total int) {
			status.show(func() string { return fmt.Sprintf("with no mutant: %d of %d cases", done, total) })
		}
		opts.Surveyed = func(done, total int) {
			status.show(func() string { return fmt.Sprintf("timing the cases: %d of %d", done, total) })
		}
		opts.Judged = func(m gate.Mutant, done, total int) {
			status.say(printable.Line(fmt.Sprintf("%d/%d %-9s %s %s:%d (%s) %s", done, total, m.Fate, m.ID, m.File, m.Line, m.Kind, m.Case)))
		}
		check, err := sides.options(p)
		if err != nil {
			return 0, err
		}
		opts.Jobs, opts.Accepted = check.Jobs, check.Accepted
		run := mutateProject
		if p.BuiltIn() {
			run = mutateRuntimes
		}
		result, err := run(ctx, p, paths, opts)
		if err != nil {
			return 0, err
		}
		p.Stamp(result, check)
		return reporting.report(std.Out, result)
	})
}

func mutateProject(ctx context.Context, p *project.Project, paths []string, o mutation.Options) (_ *gate.Result, err error) {
	if o.Paths, err = fromRoot(p.Dir, paths); err != nil {
		return nil, err
	}
	return mutation.Run(ctx, p, o), nil
}

func mutateRuntimes(ctx context.Context, p *project.Project, paths []string, o mutation.Options) (*gate.Result, error) {
	root, err := injections.FindCheckout(p.Dir)
	if err != nil {
		return nil, err
	}
	if paths, err = fromRoot(root, paths); err != nil {
		return nil, err
	}
	return mutate.Run(ctx, mutate.Options{
		Checkout: root, Paths: paths, Since: o.Since, Sample: o.Sample, Seed: o.Seed, IDs: o.IDs, Shard: o.Shard, Least: o.Least,
		SizeSample: o.SizeSample, SizeLeast: o.SizeLeast,
		EveryCase: o.EveryCase, Jobs: o.Jobs, Timeout: p.Timeout, Surveyed: o.Checked, Judged: o.Judged,
	}), nil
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
