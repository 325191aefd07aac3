package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"lockstep/host"
	"lockstep/internal/cli"
	"lockstep/internal/printable"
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

// budgetFlags declares the flags that choose a budget.
func budgetFlags(flags *pflag.FlagSet, budget *host.Budget) {
	flags.Func("allow", "the `BUDGET`: grants parted by commas, or all (default io)", parseInto(&budget.Allow, parseText))
	flags.Func("deny", "`EFFECTS` to take away from the budget", func(effects string) error {
		budget.Deny += "," + effects // a second --deny must not undo the first
		return nil
	})
	flags.Func("profile", "the `PROFILE`, which --allow may only narrow: locked-down, default, trusted or a file", func(profile string) error {
		switch {
		case profile == "" || budget.Profile != "" || budget.ProfileFile != nil:
			return errors.New("give one profile")
		case strings.ContainsAny(profile, `./\`):
			budget.ProfileFile = host.ReadPolicy(profile)
		default:
			budget.Profile = profile
		}
		return nil
	})
}
