package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"lockstep/host"
	"lockstep/internal/cli"
	"lockstep/internal/door"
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
  vel run report.vel --allow io,fs:read:data --receipt receipt.json -- 2027 march`,
		Setup: setUpRun,
	}
}

// A run is what the flags of "vel run" ask for.
type run struct {
	host.Options
	load            func(operands []string) (host.Program, error)
	receipt, stream string
	toolTimeout     uint32 // seconds
	asJSON          bool
}

func setUpRun(flags *pflag.FlagSet) cli.Action {
	r := new(run)
	budgetFlags(flags, &r.Budget)
	flags.Func("tools", "offer the tools of the manifest `FILE`, served over standard input and output", func(path string) error {
		r.Budget.Manifest = host.ReadPolicy(path)
		return nil
	})
	flags.Uint32Var(&r.toolTimeout, "tool-timeout", 120, "wait this many `SECONDS` for a tool's reply")
	r.load = programFlags(flags)
	flags.StringVar(&r.receipt, "receipt", "", "write the run's receipt to `FILE`")
	flags.StringVar(&r.stream, "audit-stream", "", "write the run's events to `FILE` as they happen")
	flags.Func("seed", "seed randomness with `N`", parseInto(&r.Seed, parseSeed))
	flags.Func("freeze-time", "fix the clock at `TIME`, such as 2027-01-04T08:30:00Z", parseInto(&r.FreezeTime, parseTime))
	flags.Func("max-read", "the largest file that may be read, in `MiB` (default 64)", parseInto(&r.MaxRead, parseMiB))
	flags.Func("max-steps", "stop after `N` calls and loop turns", parseInto(&r.MaxSteps, parseCount))
	flags.Func("max-size", "stop once the values made add up to more than `N`", parseInto(&r.MaxSize, parseCount))
	flags.BoolVar(&r.asJSON, "json", false, "write an error to standard error as JSON")

	return withRuntime(flags, func(ctx context.Context, s session, operands []string) (int, error) {
		switch {
		case len(operands) == 0 || operands[0] == "":
			return 0, errors.New("run needs a file; see 'vel run --help'")
		case r.toolTimeout == 0:
			return 0, errors.New("--tool-timeout must be at least 1")
		}
		r.Args, r.Env, r.Stdin, r.Stdout, r.Stderr = operands[1:], os.Environ(), s.In, s.Out, s.Err
		status, err := r.start(ctx, s, operands[0])
		if ctx.Err() != nil {
			return interrupted, nil
		}
		return status, err
	})
}

// start readies all that a run needs, and runs it.
func (r *run) start(ctx context.Context, s session, path string) (int, error) {
	// A bad budget is a usage error, and must leave no record behind.
	settled, err := s.Settle(ctx, host.Query{Dir: s.dir, Budget: r.Budget})
	if err != nil {
		return 0, err
	}
	// A run that a ceiling refuses goes as far as its receipt, with its program unread.
	program := host.Program{Dir: s.dir, Entry: protocol.File{Path: path, Fault: "a ceiling refused the run"}}
	if settled.Refusal == nil {
		if program, err = r.load([]string{path}); err != nil {
			return 0, err
		}
		if allow := r.Budget.Allow; allow != nil && strings.TrimSpace(*allow) == "all" {
			fmt.Fprintf(s.Err, "vel: note: --allow all lets this run use %s\n", *settled.Canonical)
		}
	}
	records, err := openRecords(r.receipt, r.stream, r.inputs(path, settled))
	if err != nil {
		return 0, err
	}
	if r.stream != "" {
		r.Event = records.writeEvent
	}
	if r.Budget.Manifest == nil {
		status, _, err := r.execute(ctx, s, program, records)
		return status, err
	}

	tools, err := door.Open(s.In, s.Out, time.Duration(r.toolTimeout)*time.Second, *settled.Canonical, settled.Tools)
	if err != nil {
		records.abandon()
		return 0, err
	}
	r.Stdin, r.Stdout, r.Tool = nil, tools, tools.Call
	status, receipt, err := r.execute(ctx, s, program, records)
	return status, cmp.Or(err, tools.Close(status, receipt))
}

// inputs returns the paths of the files that the run is made from.
func (r *run) inputs(program string, settled *protocol.BudgetReply) []string {
	paths := []string{program}
	for _, file := range []*protocol.File{r.Budget.ProfileFile, r.Budget.Manifest} {
		if file != nil {
			paths = append(paths, file.Path)
		}
	}
	for _, ceiling := range settled.Ceilings {
		paths = append(paths, ceiling.Path)
	}
	return append(paths, host.SystemCeiling())
}

// execute runs the program, reports how it ended, and closes its records.
func (r *run) execute(ctx context.Context, s session, program host.Program, records *records) (status int, receipt []byte, err error) {
	reply, err := s.Run(ctx, program, r.Options)
	if err != nil {
		records.abandon()
		return cli.Trouble, nil, err
	}
	status = r.report(program, &reply.Document)
	if err := records.finish(reply.Receipt); err != nil {
		fmt.Fprintf(s.Err, "vel: %s\n", printable.Lines(err.Error(), "vel: "))
		status = cmp.Or(status, cli.Trouble)
	}
	return status, reply.Receipt, nil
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
