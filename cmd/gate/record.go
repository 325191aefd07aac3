package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/pflag"

	"lockstep/gate"
	"lockstep/internal/sys/cli"
	"lockstep/internal/sys/printable"
	"lockstep/internal/workbench/commands"
)

func recordCommand() cli.Command {
	return cli.Command{
		Name: "record", Operands: "[PATH...]",
		Summary: "Store what one side prints as the expected output",
		Help: `It writes the files of each side that has expected in gate.toml. In a split file
it rewrites only the expected group. The side runs each case twice, and a case is
left as it was unless the side answered and repeated itself.

With no PATH the cases are those of gate.toml. The exit status is 1 if any was left.

Examples:
  gate record --from gawk
  gate record --from 'gawk -f {}' tests/new.awk`,
		Setup: setUpRecord,
	}
}

func setUpRecord(flags *pflag.FlagSet) cli.Action {
	var sides sides
	var o commands.RecordOptions
	sides.declareProject(flags)
	sides.declareJobs(flags)
	sides.declareNoBuild(flags)
	flags.StringVar(&o.From, "from", "", "the `SIDE` to run: its name, or a command")
	flags.StringArrayVar(&o.To, "to", nil, "write only the expected side `NAME`; may be given more than once")
	flags.StringVar(&o.Only, "only", "", "only the case whose id is `TEXT`, or else those whose id holds it")
	return func(ctx context.Context, std cli.Streams, paths []string) (int, error) {
		if o.From == "" {
			return 0, errors.New("name the side to run with --from SIDE; see 'gate record --help'")
		}
		p, err := sides.built(ctx, std)
		if err != nil {
			return 0, err
		}
		if o.Here, err = os.Getwd(); err != nil {
			return 0, err
		}
		o.Paths = paths
		o.Jobs = sides.jobs
		done, err := commands.Record(ctx, &p.Settings, o)
		for _, path := range done.Files {
			fmt.Fprintln(std.Out, "wrote", printable.Line(path))
		}
		if err != nil {
			return 0, err
		}
		summarizeRecording(std.Out, done)
		if len(done.Left) > 0 {
			return gate.Red.ExitStatus(), nil
		}
		return 0, nil
	}
}

func summarizeRecording(w io.Writer, done commands.Recording) {
	for _, left := range done.Left {
		fmt.Fprintln(w, printable.Line(fmt.Sprintf("left %s: %s", left.ID, left.Why)))
	}
	fmt.Fprintf(w, "outputs: %d written, %d unchanged, %d left", done.Written, done.Unchanged, len(done.Left))
	if done.Groupless > 0 {
		fmt.Fprintf(w, ", %d with no expected group", done.Groupless)
	}
	if done.Skipped > 0 {
		fmt.Fprintf(w, ", %d skipped", done.Skipped)
	}
	if done.Failing > 0 {
		fmt.Fprintf(w, "; in %d the side's exit status, which is not stored, was not 0", done.Failing)
	}
	fmt.Fprintln(w)
}
