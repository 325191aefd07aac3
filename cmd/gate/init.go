package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"lockstep/internal/pairs"
	"lockstep/internal/sys/cli"
	"lockstep/internal/sys/printable"
	"lockstep/internal/workbench/casefiles"
	"lockstep/internal/workbench/settings"
)

func initCommand() cli.Command {
	return cli.Command{
		Name: "init", Operands: "[PATH...]",
		Summary: "Write a gate.toml for your own pair, to edit",
		Help: `The sides and the PATHs of the cases are as for 'gate check', which then needs no
arguments. From the files below a directory, it proposes which are the cases, their
inputs and their expected outputs. It turns the sandbox on, where the system has
one. It never overwrites a file.

Example:
  gate init --left 'gawk -f {}' --right 'mawk -f {}' cases/`,
		Setup: setUpInit,
	}
}

func setUpInit(flags *pflag.FlagSet) cli.Action {
	var sides sides
	sides.declareCommands(flags)
	return func(_ context.Context, std cli.Streams, paths []string) (int, error) {
		if err := sides.checkCommands(); err != nil {
			return 0, err
		}
		starter := settings.Starter{Commands: []string{sides.left, sides.right}, Cases: paths}
		if len(sides.listed) > 0 {
			starter.Commands, starter.Listed = sides.listed, true
		}
		s, found, err := pairs.Create(settings.FileName, starter)
		if err != nil {
			return 0, err
		}
		if found.Files > 0 {
			fmt.Fprintln(std.Out, printable.Line(describeProposal(found)))
		}
		next := "run 'gate check'"
		switch {
		case s.BuiltIn() && found.Files == 0:
			next = "give it your two commands; until then its sides are the built-in runtimes"
		case found.Files > 0 && slices.ContainsFunc(s.Sides, settings.Side.BuiltIn):
			next = "give its sides their commands, and " + next
		case len(paths)+found.Files == 0 && len(s.Cases) > 0:
			next = "put cases in " + s.Cases[0] + "/ and " + next
		}
		_, err = fmt.Fprintf(std.Out, "wrote %s; now %s\n", s.Path, next)
		return 0, err
	}
}

func describeProposal(p casefiles.Proposal) string {
	text := fmt.Sprintf("cases: %d in %s", p.Files, strings.Join(p.Cases, ", "))
	if p.WithStdin > 0 {
		text += fmt.Sprintf("; %d with input in %s", p.WithStdin, cmp.Or(p.Stdin, "{path}.stdin"))
	}
	if p.WithExpected > 0 {
		text += fmt.Sprintf("; %d with expected output in %s", p.WithExpected, p.Expected)
	}
	if p.Others > 0 {
		text += fmt.Sprintf("; other files: %d", p.Others)
	}
	return text
}
