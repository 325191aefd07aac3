package main

import (
	"context"
	"fmt"

	"github.com/spf13/pflag"

	"lockstep/internal/pairs"
	"lockstep/internal/sys/cli"
	"lockstep/internal/workbench/settings"
)

func initCommand() cli.Command {
	return cli.Command{
		Name: "init", Operands: "[PATH...]",
		Summary: "Write a gate.toml for your own pair, to edit",
		Help: `The sides and the PATHs of the cases are as for 'gate check', which then needs no
arguments. It never overwrites a file.

Example:
  gate init --left 'gawk -f {}' --right 'mawk -f {}' cases/`,
		Setup: setUpInit,
	}
}

func setUpInit(flags *pflag.FlagSet) cli.Action {
	left := flags.String("left", "", "the left side's `CMD` (default the built-in reference)")
	right := flags.String("right", "", "the right side's `CMD` (default the built-in fastrt)")
	return func(_ context.Context, std cli.Streams, paths []string) (int, error) {
		s, err := pairs.Create(settings.FileName, *left, *right, paths)
		if err != nil {
			return 0, err
		}
		next := "run 'gate check'"
		if s.BuiltIn() {
			next = "give it your two commands; until then its sides are the built-in runtimes"
		} else if len(paths) == 0 && len(s.Cases) > 0 {
			next = "put cases in " + s.Cases[0] + "/ and " + next
		}
		_, err = fmt.Fprintf(std.Out, "wrote %s; now %s\n", s.Path, next)
		return 0, err
	}
}
