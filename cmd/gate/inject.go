package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"text/tabwriter"

	"github.com/spf13/pflag"

	"lockstep/injections"
	"lockstep/internal/cli"
	"lockstep/internal/printable"
)

func injectCommand() cli.Command {
	return cli.Command{
		Name: "inject", Operands: "[NAME...]",
		Summary: "Put known faults into the runtimes and see that each turns the gate red",
		Help: `Each fault is a patch in injections/faults. It is applied to a scratch copy of
the checkout, and the gate built from that copy must be red in the fault's
stage. This needs Go, and must be run inside a Lockstep checkout.

Examples:
  gate inject
  gate inject --list`,
		Setup: setUpInject,
	}
}

func setUpInject(flags *pflag.FlagSet) cli.Action {
	list := flags.Bool("list", false, "list the faults and do nothing else")
	var opts injections.Options
	flags.IntVar(&opts.FuzzCases, "fuzz", 0, "look with `N` generated cases instead of the corpus, and want one small finding")
	return func(ctx context.Context, std cli.Streams, names []string) (int, error) {
		checkout, err := injections.FindCheckout(".")
		if err != nil {
			return 0, err
		}
		faults, err := injections.Load(checkout, names...)
		if err != nil {
			return 0, err
		}
		if opts.FuzzCases > 0 && len(names) == 0 {
			// Generated cases have no expectations.
			faults = slices.DeleteFunc(faults, func(f injections.Fault) bool { return f.Stage == "expectations" })
		}
		if *list {
			table := tabwriter.NewWriter(std.Out, 0, 0, 2, ' ', 0)
			for _, f := range faults {
				fmt.Fprintf(table, "%s\t%s\t%s\n", printable.Line(f.Name), f.Stage, printable.Line(f.Summary))
			}
			return 0, table.Flush()
		}

		fmt.Fprintln(std.Err, "checking that the gate is green before any fault")
		caught := 0
		err = injections.Run(ctx, checkout, faults, opts, func(o injections.Outcome) {
			line := fmt.Sprintf("MISSED %s: %v", o.Fault.Name, o.Err)
			if o.Err == nil {
				caught++
				line = fmt.Sprintf("caught %s: red in the %s, at %s", o.Fault.Name, o.Finding.Stage, o.Finding.Case)
			}
			if o.Err == nil && opts.FuzzCases > 0 {
				line += fmt.Sprintf("; %d hits, one finding of %d lines", o.Finding.Hits, o.Finding.Lines())
			}
			fmt.Fprintln(std.Out, printable.Lines(line, "  "))
		})
		if ctx.Err() != nil {
			err = errors.New("interrupted")
		}
		if err != nil {
			return 0, fmt.Errorf("could not judge: %w", err)
		}
		fmt.Fprintf(std.Out, "injections: %d faults, %d caught, %d missed\n", len(faults), caught, len(faults)-caught)
		return min(len(faults)-caught, 1), nil
	}
}
