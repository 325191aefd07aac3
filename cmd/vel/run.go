package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"github.com/spf13/pflag"

	"lockstep/host"
	"lockstep/internal/sys/cli"
	"lockstep/internal/vel/toolsdoor"
)

func runCommand() cli.Command {
	return cli.Command{
		Name: "run", Operands: "FILE [-- ARGS]",
		Summary: "Check a program, then run it within a budget",
		Help: `The exit status is the program's own, 124 at --timeout, 1 after a coded error or
at another limit, and 2 for a bad command line or a record that could not be written.

Example:
  vel run report.vel --allow io,fs:read:data --receipt receipt.json -- 2027 march`,
		Setup: setUpRun,
	}
}

// A run is what the flags of "vel run" ask for.
type run struct {
	host.Options
	records     records
	toolTimeout uint32 // seconds
	asJSON      bool
}

func setUpRun(flags *pflag.FlagSet) cli.Action {
	r := new(run)
	runFlags(flags, &r.Options)
	load := programFlags(flags)
	flags.Func("tools", "offer the tools of the manifest `FILE`, served over standard input and output", func(path string) error {
		r.Budget.Manifest = host.ReadPolicy(path)
		return nil
	})
	flags.Uint32Var(&r.toolTimeout, "tool-timeout", 120, "wait this many `SECONDS` for a tool's reply")
	connect := ownerFlags(flags)
	flags.StringVar(&r.records.receiptPath, "receipt", "", "write the run's receipt to `FILE`")
	flags.StringVar(&r.records.streamPath, "audit-stream", "", "write the run's events to `FILE` as they happen")
	flags.StringVar(&r.records.responsesPath, "record-responses", "", "write what Python answered to `FILE`, for a replay")
	flags.BoolVar(&r.asJSON, "json", false, "write an error to standard error as JSON")

	return withRuntime(flags, func(ctx context.Context, s session, operands []string) (int, error) {
		if r.records.wanted() {
			outliveReaders()
		}
		if r.toolTimeout == 0 {
			return 0, errors.New("--tool-timeout must be at least 1")
		}
		if err := noteConfinement(s.Err, flags, r.NoConfine); err != nil {
			return 0, err
		}
		var err error
		if r.Tool, err = connect(ctx); err != nil {
			return 0, err
		}
		r.Budget.Executor = r.Tool != nil
		l, err := s.prepare(ctx, r.Budget, load, operands)
		if err != nil {
			return 0, err
		}
		l.noteBudget(s.Err, &r.Options)
		r.Args, r.Env = operands[1:], os.Environ()
		r.Stdin, r.Stdout, r.Stderr = s.In, s.Out, s.Err
		return r.start(ctx, s, l)
	})
}

// start opens the run's records, and the door for its tools, and runs it.
func (r *run) start(ctx context.Context, s session, l launch) (int, error) {
	if err := r.records.check(l.inputs); err != nil {
		return 0, err
	}
	if err := r.records.open(); err != nil {
		return 0, err
	}
	if r.records.streamPath != "" {
		r.Event = r.records.writeEvent
	}
	if r.records.responsesPath != "" {
		r.Python = r.records.responses.Answer
	}
	if r.Budget.Manifest == nil {
		r.NoReceipt = r.records.receiptPath == ""
		status, _, err := r.execute(ctx, s, l)
		return status, err
	}

	tools, err := toolsdoor.Open(s.In, s.Out, time.Duration(r.toolTimeout)*time.Second, *l.settled.Canonical, l.settled.Tools)
	if err != nil {
		return 0, errors.Join(err, r.records.finish(nil))
	}
	r.Stdin, r.Stdout = nil, tools
	r.Tool = joinTools(r.Tool, tools.Call)
	status, receipt, err := r.execute(ctx, s, l)
	return status, cmp.Or(err, tools.Close(status, receipt))
}

// execute runs the program, finishes its records, and reports how it ended.
func (r *run) execute(ctx context.Context, s session, l launch) (status int, receipt []byte, err error) {
	result, err := s.Run(ctx, l.program, r.Options)
	lost := r.records.finish(result) // first, since standard error may block
	status, err = l.report(s.Err, result, err, r.asJSON)
	if lost != nil {
		s.warn(lost)
		status = cmp.Or(status, cli.Trouble)
	}
	if result != nil {
		receipt = result.Receipt
	}
	return status, receipt, err
}
