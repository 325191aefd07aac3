package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"lockstep/host"
	"lockstep/internal/sys/cli"
	"lockstep/internal/sys/printable"
	"lockstep/protocol"
)

func budgetCommand() cli.Command {
	return cli.Command{
		Name:    "budget",
		Summary: "Show a budget's canonical text, narrow it, or test it against another",
		Help: `The exit status is 1 if the budget, after --meet, is not --within the other, and
2 if a budget is malformed.

Example:
  vel budget --allow io,net:api.example.org:443 --within io,net`,
		Setup: setUpBudget,
	}
}

func setUpBudget(flags *pflag.FlagSet) cli.Action {
	var query host.Query
	budgetFlags(flags, &query.Budget)
	flags.Func("meet", "narrow it to what this `BUDGET` covers too", parseInto(&query.Meet, parseText))
	flags.Func("within", "test that this `BUDGET` covers it", parseInto(&query.Within, parseText))
	asJSON := flags.Bool("json", false, "write the canonical text and the grants as JSON")
	return withRuntime(flags, func(ctx context.Context, s session, operands []string) (int, error) {
		if len(operands) > 0 {
			return 0, errors.New("give the budget with --allow; see 'vel budget --help'")
		}
		query.Dir = s.dir
		reply, err := s.Settle(ctx, query)
		if err != nil {
			return 0, err
		}
		warnOfUnknownModules(s.Err, query.Budget.ProfileFile, reply)
		if *asJSON {
			err = writeJSON(s.Out, protocol.BudgetReply{Canonical: reply.Canonical, Grants: reply.Grants, Outside: reply.Outside})
		} else {
			_, err = fmt.Fprintln(s.Out, printable.Line(*reply.Canonical))
		}
		if reply.Outside != "" {
			fmt.Fprintf(s.Err, "vel: not within '%s': %s\n", printable.Line(*query.Within), printable.Line(reply.Outside))
			return 1, err
		}
		return 0, err
	})
}
