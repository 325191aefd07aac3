package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/pflag"

	"lockstep/gate"
	"lockstep/internal/sys/atomicfile"
	"lockstep/internal/sys/cli"
	"lockstep/internal/sys/printable"
	"lockstep/internal/workbench/project"
	"lockstep/internal/workbench/reduce"
)

func reduceCommand() cli.Command {
	return cli.Command{
		Name: "reduce", Operands: "CASE",
		Summary: "Make a case smaller while it keeps the same difference",
		Help: `For plain commands, CASE is a file. Its input, CASE.stdin, is reduced with it and
written beside the output. What each side writes where they first differ is kept.

Otherwise CASE is a Sabline program, a case file, or the id of a built-in case. A
program is written back as a program, and any other case as a case file. Another
difference that is met on the way is reduced too, and saved beside the output.

The exit status is 1 if there was a finding to reduce, and 0 if there was none.

Examples:
  gate reduce big.vel -o small.vel
  gate reduce generated/123
  gate reduce --left 'gawk -f {}' --right 'mawk -f {}' big.awk -o small.awk`,
		Setup: setUpReduce,
	}
}

// A reducing is what the flags of "gate reduce" ask for.
type reducing struct {
	sides        sides
	only, output string
}

func setUpReduce(flags *pflag.FlagSet) cli.Action {
	r := new(reducing)
	r.sides.declare(flags)
	flags.StringVar(&r.only, "only", "", "of a case file's cases, the one whose id holds `TEXT`")
	flags.StringVarP(&r.output, "output", "o", "", "write the result to `FILE` (default standard output)")
	return r.run
}

func (r *reducing) run(ctx context.Context, std cli.Streams, operands []string) (int, error) {
	if len(operands) != 1 {
		return 0, errors.New("reduce takes one case; see 'gate reduce --help'")
	}
	if r.output != "" {
		if err := atomicfile.Probe(r.output); err != nil {
			return 0, fmt.Errorf("--output: %w", err)
		}
	}
	p, err := r.sides.built(ctx, std)
	if err != nil {
		return 0, err
	}
	status := newStatus(std.Err)
	found, err := p.Reduce(ctx, project.ReduceOptions{
		Case: operands[0], Only: r.only, Output: r.output, Stdout: erasing{std.Out, status}, Log: erasing{std.Err, status},
		Progress: func(p reduce.Progress, best string) {
			status.show(func() string { return describeReduction(status, p) + ", in " + printable.Line(best) })
		},
	})
	switch {
	case err != nil:
		return 0, err
	case !found:
		fmt.Fprintln(std.Err, "nothing to reduce: the sides agree (a case's own expectations play no part)")
		return 0, nil
	}
	return gate.Red.ExitStatus(), nil
}

func describeReduction(status *status, p reduce.Progress) string {
	return fmt.Sprintf("%v: reducing, try %d, from %d bytes to %d", time.Since(status.start).Round(time.Second), p.Tries, p.From, p.Best)
}

// erasing clears the line of a status before each write.
type erasing struct {
	w      io.Writer
	status *status
}

func (e erasing) Write(text []byte) (int, error) {
	fmt.Fprint(e.status.w, e.status.erase)
	return e.w.Write(text)
}
