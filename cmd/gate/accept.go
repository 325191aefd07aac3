package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"lockstep/gate"
	"lockstep/internal/sys/cli"
	"lockstep/internal/sys/printable"
	"lockstep/internal/workbench/accepted"
	"lockstep/internal/workbench/project"
	"lockstep/internal/workbench/settings"
)

func acceptCommand() cli.Command {
	return cli.Command{
		Name: "accept", Operands: "FINDING...",
		Summary: "Record known differences, with the reason for them",
		Help: `A FINDING is one of the last 'gate check' or 'gate release' in this directory: its
id, or the id of its case or of its group. What the sides wrote is kept in
accepted/check.toml, or for a release in accepted/since-COMMIT.toml. Review that
file and commit it.

If a side comes to write something else, the gate is red again. Accepting the
new finding updates the entry, or with --also adds a second known output. If the
difference has gone, accepting that finding removes the entry.

Examples:
  gate accept 3f2a9c0d41b7 --reason 'mawk counts bytes, not characters'
  gate accept g-9fe36e65 --reason 'gojq sorts the keys of an object'
  gate accept --all --report report.json --reason 'E204 has new wording'`,
		Setup: setUpAccept,
	}
}

// An accept is what the flags of "gate accept" ask for.
type accept struct {
	reason, report, file string
	all, also            bool
}

func setUpAccept(flags *pflag.FlagSet) cli.Action {
	a := new(accept)
	flags.StringVar(&a.reason, "reason", "", "the `TEXT` that says why the difference is acceptable")
	flags.BoolVar(&a.all, "all", false, "accept every finding that can be, and name the rest")
	flags.BoolVar(&a.also, "also", false, "keep an earlier accepted output beside the new one")
	flags.StringVar(&a.report, "report", "", "take the findings from the JSON report `FILE`")
	declareConfig(flags, &a.file)
	return a.run
}

func (a *accept) run(_ context.Context, std cli.Streams, names []string) (int, error) {
	if a.all == (len(names) > 0) {
		return 0, errors.New("name the findings to accept, or give --all; see 'gate accept --help'")
	}
	offer, err := a.offer()
	if err != nil {
		return 0, err
	}
	findings, passed, err := offer.Choose(names)
	if err != nil {
		return 0, err
	}
	for _, why := range passed {
		fmt.Fprintln(std.Err, "not accepted:", printable.Line(why.Error()))
	}
	decision := accepted.Decision{Reason: strings.TrimSpace(a.reason), Also: a.also, KeepReasons: a.all}
	changes, err := decision.Apply(offer.Path, findings)
	if err != nil {
		return 0, err
	}
	for _, change := range changes {
		fmt.Fprintln(std.Out, printable.Line(change))
	}
	fmt.Fprintln(std.Out, "wrote", printable.Line(offer.Path))
	return 0, nil
}

// offer returns the findings to choose from.
func (a *accept) offer() (accepted.Offer, error) {
	if a.report == "" {
		return accepted.Recall()
	}
	s, err := settings.Open(a.file)
	if err != nil {
		return accepted.Offer{}, err
	}
	result, err := readReport(a.report)
	if err != nil {
		return accepted.Offer{}, err
	}
	return accepted.OfferOf(s.Dir, result), nil
}

// remember keeps the findings of a check or a release for "gate accept". If it
// cannot, that command says so, and the verdict is no worse for it.
func remember(p *project.Project, result *gate.Result) {
	if result.Verdict != gate.Broken {
		accepted.OfferOf(p.Dir, result).Remember()
	}
}
