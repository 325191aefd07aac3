package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"lockstep/host"
	"lockstep/internal/cli"
	"lockstep/internal/printable"
	"lockstep/lang"
	"lockstep/protocol"
)

// interrupted is the exit status that shells give a command ended by Ctrl-C.
const interrupted = 130

func runCommand() cli.Command {
	return cli.Command{
		Name: "run", Operands: "FILE [-- ARGS]",
		Summary: "Check a program, then run it within a budget",
		Help: `The exit status is the program's own, 1 after a coded error or at a limit, and
2 for a bad command line or a receipt or stream that could not be written.

Example:
  vel run report.vel --receipt receipt.json -- 2027 march`,
		Setup: setUpRun,
	}
}

// A run is what the flags of "vel run" ask for.
type run struct {
	host.Options
	start           func(context.Context) (*host.Runtime, error)
	receipt, stream string
	asJSON          bool
}

func setUpRun(flags *pflag.FlagSet) cli.Action {
	r := &run{start: runtimeFlag(flags)}
	flags.Func("allow", "the `BUDGET`: effects parted by commas, or all (default io)", parseInto(&r.Budget.Allow, parseText))
	flags.Func("deny", "`EFFECTS` to take away from the budget", func(effects string) error {
		r.Budget.Deny += "," + effects // a second --deny must not undo the first
		return nil
	})
	flags.StringVar(&r.receipt, "receipt", "", "write the run's receipt to `FILE`")
	flags.StringVar(&r.stream, "audit-stream", "", "write the run's events to `FILE` as they happen")
	flags.Func("seed", "seed randomness with `N`", parseInto(&r.Seed, parseSeed))
	flags.Func("freeze-time", "fix the clock at `TIME`, such as 2027-01-04T08:30:00Z", parseInto(&r.FreezeTime, parseTime))
	flags.Func("max-read", "the largest file that may be read, in `MiB` (default 64)", parseInto(&r.MaxRead, parseMiB))
	flags.Func("max-steps", "stop after `N` calls and loop turns", parseInto(&r.MaxSteps, parseCount))
	flags.Func("max-size", "stop once the values made add up to more than `N`", parseInto(&r.MaxSize, parseCount))
	flags.BoolVar(&r.asJSON, "json", false, "write an error to standard error as JSON")

	return func(ctx context.Context, std cli.Streams, operands []string) (int, error) {
		if len(operands) == 0 || operands[0] == "" {
			return 0, errors.New("run needs a file; see 'vel run --help'")
		}
		r.Args, r.Stdin, r.Stdout, r.Stderr = operands[1:], std.In, std.Out, std.Err
		status, err := r.execute(ctx, operands[0])
		if ctx.Err() != nil {
			return interrupted, nil
		}
		return status, err
	}
}

func (r *run) execute(ctx context.Context, path string) (int, error) {
	program, err := host.Load(path)
	if err != nil {
		return 0, err
	}
	runtime, err := r.start(ctx)
	if err != nil {
		return 0, err
	}
	defer runtime.Close()

	// A bad budget is a usage error, and must leave no record behind.
	budget, err := runtime.Canonical(ctx, r.Budget)
	if err != nil {
		return 0, err
	}
	if allow := r.Budget.Allow; allow != nil && strings.TrimSpace(*allow) == "all" {
		fmt.Fprintf(r.Stderr, "vel: note: --allow all lets this run use %s\n", budget)
	}
	records, err := openRecords(r.receipt, r.stream, path)
	if err != nil {
		return 0, err
	}
	if r.stream != "" {
		r.Event = records.writeEvent
	}

	reply, err := runtime.Run(ctx, program, r.Options)
	if err != nil {
		records.abandon()
		return 0, err
	}
	status := r.report(program, &reply.Document)
	if err := records.finish(reply.Receipt); err != nil {
		fmt.Fprintf(r.Stderr, "vel: %s\n", printable.Lines(err.Error(), "vel: "))
		if status == 0 {
			status = cli.Trouble
		}
	}
	return status, nil
}

// report shows what ended the run, if anything did, and returns the exit status.
func (r *run) report(program host.Program, d *protocol.Document) int {
	problems := d.Problems()
	if d.Stopped != nil {
		m := lang.SizeLimit(*d.Stopped)
		if *d.StoppedBy == "steps" {
			m = lang.StepLimit(*d.Stopped)
		}
		problems = []protocol.Problem{{Code: m.Code, Message: m.Text, Fixes: m.Fixes, Line: *d.Stopped}}
	}
	if r.asJSON && len(problems) > 0 {
		writeProblemJSON(r.Stderr, problems[0]) // there is nowhere to report a failure
	} else {
		showProblems(r.Stderr, program, problems)
	}
	if d.Exit == nil {
		return 1
	}
	return *d.Exit
}
