package main

import (
	"context"
	"fmt"

	"github.com/spf13/pflag"

	"lockstep/internal/sys/cli"
	"lockstep/internal/workbench/project"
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
		p, err := project.Create(project.FileName, *left, *right, paths)
		if err != nil {
			return 0, err
		}
		next := "run 'gate check'"
		if p.Left.Command+p.Right.Command == "" {
			next = "give it your two commands; until then its sides are the built-in runtimes"
		} else if p.Plain() && len(paths) == 0 {
			next = "put cases in " + p.Cases[0] + "/ and " + next
		}
		_, err = fmt.Fprintf(std.Out, "wrote %s; now %s\n", p.Path, next)
		return 0, err
	}
}
