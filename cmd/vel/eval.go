package main

import (
	"context"
	"errors"

	"github.com/spf13/pflag"

	"lockstep/host"
	"lockstep/internal/sys/cli"
	"lockstep/internal/vel/eval"
)

// undelivered is the exit status of an eval whose receipt did not arrive.
const undelivered = 3

func evalCommand() cli.Command {
	return cli.Command{
		Name: "eval", Operands: "FILE [-- ARGS]",
		Summary: "Run an untrusted program under a profile that flags cannot loosen",
		Help: `It is always confined and limited, always has a receipt, and never gets env, ffi,
net or fs without a path. An interrupt asks it to stop. The exit status is the
run's, 2 if it was not started, or 3 if the receipt was not delivered.

Example:
  vel eval answer.vel --allow io,fs:read:task --timeout 10 --receipt receipt.json`,
		Setup: setUpEval,
	}
}

func setUpEval(flags *pflag.FlagSet) cli.Action {
	var req eval.Request
	req.Limits = host.Limits{Timeout: eval.DefaultTimeout, MaxMemoryMB: eval.DefaultMemoryMB}
	grantFlags(flags, &req.Budget)
	repeatFlags(flags, &req.Options)
	limitFlags(flags, &req.Limits)
	stopFlags(flags, &req.Options)
	load := loadFlags(flags, "root", "refuse imports from outside `DIR` (default the program's directory)")
	flags.StringVar(&req.ReceiptFile, "receipt", "", "write the run's receipt to `FILE`, which no fs grant may hold")
	flags.StringVar(&req.ReceiptURL, "receipt-url", "", "post the run's events and receipt to `URL`")
	asJSON := flags.Bool("json", false, "write an error to standard error as JSON")
	defer flags.VisitAll(func(f *pflag.Flag) { f.Value = &once{Value: f.Value} })

	return withRuntime(flags, func(ctx context.Context, s session, operands []string) (int, error) {
		l, err := s.prepare(ctx, req.Budget, load, operands)
		if err == nil {
			err = (&records{receiptPath: req.ReceiptFile}).check(l.inputs)
		}
		if err != nil {
			return 0, err
		}
		req.Program, req.Args = l.program, operands[1:]
		req.Stdin, req.Stdout, req.Stderr = s.In, s.Out, s.Err
		req.Stop = ctx.Done()
		outliveReaders()
		result, err := eval.Run(context.WithoutCancel(ctx), s.Runtime, req)
		if errors.Is(err, eval.ErrUndelivered) {
			l.report(s.Err, result, nil, *asJSON)
			s.warn(err)
			return undelivered, nil
		}
		return l.report(s.Err, result, err, *asJSON)
	})
}

// once is a flag that may not be repeated, so that words added to a command line
// cannot undo those before them.
type once struct {
	pflag.Value
	given bool
}

func (o *once) Set(text string) error {
	if o.given {
		return errors.New("eval takes each flag once")
	}
	o.given = true
	return o.Value.Set(text)
}
