package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"lockstep/host"
	"lockstep/internal/sys/cli"
	"lockstep/internal/sys/printable"
	"lockstep/protocol"
)

func testCommand() cli.Command {
	return cli.Command{
		Name: "test", Operands: "FILE [-- ARGS]",
		Summary: "Run a file's test functions within a budget",
		Help: `A test is a function with no parameters whose name starts with test_. It passes by
returning true. The exit status is 0 if there is a test and all pass.

Example:
  vel test shapes.vel --allow io,fs:read:fixtures`,
		Setup: setUpTest,
	}
}

func setUpTest(flags *pflag.FlagSet) cli.Action {
	var opts host.Options
	runFlags(flags, &opts)
	load := programFlags(flags)
	return withRuntime(flags, func(ctx context.Context, s session, operands []string) (int, error) {
		if err := noteConfinement(s.Err, flags, opts.NoConfine); err != nil {
			return 0, err
		}
		l, err := s.prepare(ctx, opts.Budget, load, operands)
		if err != nil {
			return 0, err
		}
		l.noteBudget(s.Err, &opts)
		opts.Args, opts.Env = operands[1:], os.Environ()
		opts.Stdin, opts.Stdout, opts.Stderr = s.In, s.Out, s.Err
		var ended, passed int
		result, err := s.Test(ctx, l.program, opts, func(v protocol.Verdict) {
			ended++
			if v.Passed {
				passed++
			}
			showVerdict(s.Out, l.program, v)
		})
		switch {
		case err != nil:
		case ended < result.Tests:
			fmt.Fprintf(s.Out, "%d/%d passed, and %d did not finish\n", passed, result.Tests, result.Tests-ended)
		case result.Tests > 0:
			fmt.Fprintf(s.Out, "%d/%d passed\n", passed, result.Tests)
		case len(result.Problems) == 0:
			fmt.Fprintf(s.Err, "vel: %s has no tests: write one as fn test_NAME() -> Bool\n", printable.Line(operands[0]))
		}
		return l.report(s.Err, result, err, false)
	})
}

func showVerdict(w io.Writer, program host.Program, v protocol.Verdict) {
	label := strings.ReplaceAll(strings.TrimPrefix(v.Name, "test_"), "_", " ")
	switch {
	case v.Passed:
		fmt.Fprintf(w, "PASS %s\n", label)
	case v.Error != nil:
		fmt.Fprintf(w, "FAIL %s: ", label)
		showProblems(w, program, []protocol.Problem{*v.Error}, *cmp.Or(v.Calls, new([]protocol.CallSite))...)
	case v.Failed != nil:
		fmt.Fprintf(w, "FAIL %s: it failed: %s\n", label, printable.Line(*v.Failed))
	default:
		fmt.Fprintf(w, "FAIL %s: it returned %s, not true\n", label, v.Returned)
	}
}
