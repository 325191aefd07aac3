package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"lockstep/host"
	"lockstep/internal/cli"
	"lockstep/internal/printable"
	"lockstep/protocol"
)

func checkCommand() cli.Command {
	return cli.Command{
		Name: "check", Operands: "FILE",
		Summary: "Check a program or a library without running it",
		Help: `The exit status is 0 if it is sound, and 1 if it has problems.

Example:
  vel check shapes.vel`,
		Setup: setUpCheck,
	}
}

func setUpCheck(flags *pflag.FlagSet) cli.Action {
	start := runtimeFlag(flags)
	asJSON := flags.Bool("json", false, "write the problems to standard output as JSON")
	return func(ctx context.Context, std cli.Streams, operands []string) (int, error) {
		if len(operands) != 1 || operands[0] == "" {
			return 0, errors.New("check takes one file; see 'vel check --help'")
		}
		program, err := host.Load(operands[0])
		if err != nil {
			return 0, err
		}
		runtime, err := start(ctx)
		if err != nil {
			return 0, err
		}
		defer runtime.Close()
		problems, err := runtime.Check(ctx, program)
		switch {
		case err != nil:
		case *asJSON:
			err = writeJSON(std.Out, struct {
				Schema   string             `json:"schema"`
				OK       bool               `json:"ok"`
				Problems []protocol.Problem `json:"problems"`
			}{"lockstep.check/1", len(problems) == 0, problems})
		case len(problems) == 0:
			_, err = fmt.Fprintf(std.Out, "%s: ok\n", printable.Line(operands[0]))
		default:
			showProblems(std.Err, program, problems)
		}
		return min(len(problems), 1), err
	}
}
