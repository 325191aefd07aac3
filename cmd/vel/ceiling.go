package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"lockstep/host"
	"lockstep/internal/sys/cli"
	"lockstep/internal/sys/printable"
	"lockstep/protocol"
)

func ceilingCommand() cli.Command {
	return cli.Command{
		Name:    "ceiling",
		Summary: "Show the ceilings that bound every budget here",
		Help: `They are the system's file, and the one that SABLINE_CEILING names. The exit
status is 1 if one is broken, since nothing can then run.

Example:
  SABLINE_CEILING=team.json vel ceiling`,
		Setup: setUpCeiling,
	}
}

func setUpCeiling(flags *pflag.FlagSet) cli.Action {
	asJSON := flags.Bool("json", false, "write them as JSON")
	return withRuntime(flags, func(ctx context.Context, s session, operands []string) (int, error) {
		if len(operands) > 0 {
			return 0, errors.New("ceiling takes no file; name one in SABLINE_CEILING")
		}
		ceilings, err := s.ceilings(ctx)
		switch {
		case err != nil:
		case *asJSON:
			err = writeJSON(s.Out, struct {
				SystemPath string             `json:"system_path"`
				Ceilings   []protocol.Ceiling `json:"ceilings"`
			}{host.SystemCeiling(), ceilings})
		case len(ceilings) == 0:
			_, err = fmt.Fprintf(s.Out, "no ceiling: there is no %s, and SABLINE_CEILING is not set\n", host.SystemCeiling())
		default:
			for _, c := range ceilings {
				text := printable.Line(describeCeiling(c))
				if c.SHA256 != nil {
					text += "\n  sha256: " + *c.SHA256
				}
				_, err = fmt.Fprintln(s.Out, text)
			}
		}
		if slices.ContainsFunc(ceilings, func(c protocol.Ceiling) bool { return c.Allow == nil }) {
			return 1, err
		}
		return 0, err
	})
}

func (s session) ceilings(ctx context.Context) ([]protocol.Ceiling, error) {
	reply, err := s.Settle(ctx, host.Query{Dir: s.dir})
	if err != nil {
		return nil, err
	}
	return reply.Ceilings, nil
}

func describeCeiling(c protocol.Ceiling) string {
	if c.Broken != nil {
		return fmt.Sprintf("%s is broken, so nothing may run: %s", c.Path, *c.Broken)
	}
	return fmt.Sprintf("%s allows '%s'", c.Path, *c.Allow)
}
