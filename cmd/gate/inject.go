package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/spf13/pflag"

	"lockstep/gate"
	"lockstep/injections"
	"lockstep/internal/sys/cli"
	"lockstep/internal/sys/printable"
)

func injectCommand() cli.Command {
	return cli.Command{
		Name: "inject", Operands: "[NAME...]",
		Summary: "Put known faults into the sides and see that each turns the gate red",
		Help: `Each fault is patched into a scratch copy of the source, the sides are built
there, and the gate must be red in the fault's stage. The faults of your own pair
are the files injections/NAME.toml beside gate.toml:

  schema = "lockstep.fault/1"
  fault = "Division rounds toward zero."
  stage = "stdout"

  [[edit]]
  file = "src/arith.c"
  old = "text that is in the file exactly once"
  new = "what takes its place"

Those of the built-in pair need Go, and must be run inside a Lockstep checkout.

Examples:
  gate inject
  gate inject --list
  gate inject division-truncates --json faults.json`,
		Setup: setUpInject,
	}
}

func setUpInject(flags *pflag.FlagSet) cli.Action {
	var sides sides
	var opts injections.Options
	var reporting reporting
	list := flags.Bool("list", false, "list the faults and do nothing else")
	flags.IntVar(&opts.FuzzCases, "fuzz", 0, "look with `N` generated cases instead of the corpus, and want one small finding")
	sides.declareProject(flags)
	sides.declareJobs(flags)
	declareShard(flags, &opts.Shard)
	reporting.declare(flags)
	return reporting.afresh(func(ctx context.Context, std cli.Streams, names []string) (int, error) {
		if opts.FuzzCases < 0 {
			return 0, errors.New("--fuzz may not be negative")
		}
		p, err := sides.project()
		if err != nil {
			return 0, err
		}
		faults, err := injections.Load(p, names...)
		if err != nil {
			return 0, err
		}
		if opts.FuzzCases > 0 && len(names) == 0 {
			// Generated cases have no expectations.
			faults = slices.DeleteFunc(faults, func(f injections.Fault) bool { return f.Stage == "expectations" })
		}
		if *list {
			return 0, listFaults(std.Out, faults)
		}
		check, err := sides.options(p)
		if err != nil {
			return 0, err
		}
		status := newStatus(std.Err)
		opts.Jobs = check.Jobs
		opts.Accepted = check.Accepted
		opts.Checked = func(done, total int) {
			status.show(func() string { return fmt.Sprintf("with no fault: %d of %d cases", done, total) })
		}
		opts.Judged = func(i gate.Injection, done, total int) {
			status.say(printable.Line(fmt.Sprintf("%d/%d %-10s %s", done, total, i.Fate, i.Name)))
		}
		result := injections.Run(ctx, p, faults, opts)
		p.Stamp(result, check)
		return reporting.report(std.Out, result)
	})
}

func listFaults(w io.Writer, faults []injections.Fault) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, f := range faults {
		fmt.Fprintf(table, "%s\t%s\t%s\n", printable.Line(f.Name), f.Stage, printable.Line(f.Summary))
	}
	return table.Flush()
}
