package main

import (
	"context"
	"fmt"

	"github.com/spf13/pflag"

	"lockstep/host"
	"lockstep/internal/sys/cli"
	"lockstep/internal/sys/printable"
	"lockstep/internal/vel/documents"
)

func checkCommand() cli.Command {
	return cli.Command{
		Name: "check", Operands: "FILE",
		Summary: "Check a program or a library without running it",
		Help: `The exit status is 0 if it is sound, and 1 if it has problems.

Examples:
  vel check shapes.vel
  vel check shapes.vel --bytecode --limits steps,size`,
		Setup: setUpCheck,
	}
}

func setUpCheck(flags *pflag.FlagSet) cli.Action {
	load := programFlags(flags)
	var opts host.CheckOptions
	flags.BoolVar(&opts.Strict, "strict", false, "also refuse each loop that is not shown to end")
	asJSON := flags.Bool("json", false, "write the problems to standard output as JSON")
	limitFlags(flags, &opts.Limits)
	bytecode := bytecodeFlags(flags)
	return withRuntime(flags, func(ctx context.Context, s session, operands []string) (int, error) {
		program, err := load(operands)
		if err != nil {
			return 0, err
		}
		listing, err := bytecode()
		if err != nil {
			return 0, err
		}
		reply, err := s.Check(ctx, program, opts)
		if err != nil {
			return 0, err
		}
		switch problems := reply.Problems; {
		case len(problems) == 0 && listing != nil:
			return s.showBytecode(ctx, program, *listing)
		case *asJSON:
			err = writeJSON(s.Out, documents.NewCheck(problems))
		case len(problems) == 0:
			_, err = fmt.Fprintf(s.Out, "%s: ok\n", printable.Line(operands[0]))
		default:
			showProblems(s.Err, program, problems)
		}
		return min(len(reply.Problems), 1), err
	})
}
