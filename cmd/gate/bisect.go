package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"lockstep/gate"
	"lockstep/internal/sys/cli"
	"lockstep/internal/sys/printable"
	"lockstep/internal/workbench/release"
	"lockstep/reports"
)

func bisectCommand() cli.Command {
	return cli.Command{
		Name: "bisect", Operands: "CASE",
		Summary: "Name the first commit at which a case differs",
		Help: `CASE is a file, or the id of a case. It is put as it is today to the sides of
the commits that git bisect chooses, each built in a scratch clone. Commits that
do not build are skipped. If the sides agree at HEAD, the search is for the
commit that changed them both. The exit status is 0 if one commit is named.

Examples:
  gate bisect cases/substr.awk --good v1.2.0
  gate bisect bench/fib --good HEAD~40`,
		Setup: setUpBisect,
	}
}

func setUpBisect(flags *pflag.FlagSet) cli.Action {
	good := flags.String("good", "", "a commit, tag or branch `REF` at which the case does not differ")
	var sides sides
	sides.declareProject(flags)
	return func(ctx context.Context, std cli.Streams, operands []string) (int, error) {
		if len(operands) != 1 || operands[0] == "" || *good == "" {
			return 0, errors.New("give one CASE and --good REF; see 'gate bisect --help'")
		}
		p, o, err := sides.committed()
		if err != nil {
			return 0, err
		}
		culprit, err := release.Bisect(ctx, p, operands[0], *good, o, func(line string) { fmt.Fprintln(std.Err, printable.Line(line)) })
		if ctx.Err() != nil {
			return 0, errors.New("interrupted")
		} else if err != nil {
			return 0, err
		}
		return 0, nameCulprit(std.Out, operands[0], *good, culprit)
	}
}

func nameCulprit(w io.Writer, name, good string, culprit *release.Culprit) error {
	differs := name + " differs"
	if culprit.Shared {
		differs += " from " + good
		culprit.Finding.Summary = fmt.Sprintf("at %s (left) and at %s (right): %s", good, culprit.Commits[len(culprit.Commits)-1].Short(), culprit.Finding.Summary)
	}
	if err := reports.Terminal(w, &gate.Result{Verdict: gate.Red, Complete: true, Findings: []gate.Finding{culprit.Finding}}); err != nil {
		return err
	}
	if len(culprit.Commits) > 1 {
		text := "commits that could not be judged hide the first at which " + differs + "; it is one of"
		for _, commit := range culprit.Commits {
			text += "\n" + commit.String()
		}
		return errors.New(text)
	}
	first := culprit.Commits[0]
	_, err := fmt.Fprintln(w, printable.Line(fmt.Sprintf("the first commit at which %s: %s %s", differs, first.Hash, first.Subject)))
	return err
}
