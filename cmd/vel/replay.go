package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"lockstep/host"
	"lockstep/internal/sys/cli"
	"lockstep/internal/sys/printable"
	"lockstep/internal/vel/replay"
)

func replayCommand() cli.Command {
	return cli.Command{
		Name: "replay", Operands: "RECEIPT [-- ARGS]",
		Summary: "Run again what a receipt records, and compare",
		Help: `The sources must have the receipt's digests. A receipt holds no arguments or input,
and no step or size limit, so give them again. Of a limit that it does hold, the
tighter counts. The exit status is 0 if the run is the same, 1 if it differs, and 2
if it is refused.

Example:
  vel replay receipt.json --max-allow io,fs:read:data --expect-output out.txt -- 2027 march`,
		Setup: setUpReplay,
	}
}

func setUpReplay(flags *pflag.FlagSet) cli.Action {
	var req replay.Request
	flags.StringVar(&req.Root, "root", ".", "the `DIR` in which the run was, under which its sources are")
	flags.StringVar(&req.MaxAllow, "max-allow", "io", "the `BUDGET` that must cover the receipt's")
	flags.StringVar(&req.Stdin, "stdin", "", "give the run `FILE` as its input")
	flags.StringVar(&req.ExpectOutput, "expect-output", "", "also compare its output with `FILE`")
	flags.StringVar(&req.Responses, "responses", "", "answer Python calls from `FILE`, as --record-responses wrote it")
	guardFlags(flags, &req.Options)
	asJSON := flags.Bool("json", false, "write the outcome as sabline.replay/1")
	return withRuntime(flags, func(ctx context.Context, s session, operands []string) (int, error) {
		if len(operands) == 0 {
			return 0, errors.New("replay needs a receipt; see 'vel replay --help'")
		}
		if err := noteConfinement(s.Err, flags, req.NoConfine); err != nil {
			return 0, err
		}
		req.Receipt = operands[0]
		req.Args = operands[1:]
		req.Env = os.Environ()
		switch report := replay.Run(ctx, s.Runtime, req); {
		case ctx.Err() != nil:
			return interrupted, nil
		case *asJSON:
			return report.Exit, writeJSON(s.Out, report)
		case report.Refused != nil:
			return 0, errors.New(*report.Refused)
		default:
			return report.Exit, s.showReplay(report, req.Root)
		}
	})
}

func (s session) showReplay(report *replay.Report, root string) error {
	if len(report.Differences) == 0 {
		output := "; its output was not compared"
		if report.OutputCompared {
			output = ", and so is its output"
		}
		_, err := fmt.Fprintf(s.Out, "same: the run is as %s records%s\n", printable.Line(report.Receipt), output)
		return err
	}
	showProblems(s.Err, host.Program{Dir: root}, report.Problems, report.Calls...)
	fmt.Fprintf(s.Out, "different: the run is not as %s records\n", printable.Line(report.Receipt))
	out := newTable(s.Out)
	for _, d := range report.Differences {
		out.row("field", d.Field)
		out.row("  recorded", printable.Clip(string(d.Recorded), maxValueBytes))
		out.row("  replayed", printable.Clip(string(d.Replayed), maxValueBytes))
	}
	return out.Flush()
}
