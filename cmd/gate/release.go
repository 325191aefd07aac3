package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/pflag"

	"lockstep/gate"
	"lockstep/injections"
	"lockstep/internal/sys/cli"
	"lockstep/internal/sys/cmdline"
	"lockstep/internal/sys/printable"
	"lockstep/internal/workbench/accepted"
	"lockstep/internal/workbench/project"
	"lockstep/internal/workbench/release"
)

func releaseCommand() cli.Command {
	return cli.Command{
		Name:    "release",
		Summary: "Stop a release unless every change in behaviour since the last has a reason",
		Help: `The sides are built at REF and at HEAD, in scratch clones, and each is compared
with its former self over today's cases. Then come the check, the injections and
a bounded fuzz. Give a change its reason with 'gate accept', and commit that.
This needs git, and a checkout with everything committed.

Examples:
  gate release --against v1.2.0 --markdown /tmp/notes.md
  gate release --against main --only cases/substr.awk`,
		Setup: setUpRelease,
	}
}

// A releasing is what the flags of "gate release" ask for.
type releasing struct {
	sides         sides
	reporting     reporting
	against, only string
	fuzzCases     int
	out           string
}

func setUpRelease(flags *pflag.FlagSet) cli.Action {
	r := new(releasing)
	flags.StringVar(&r.against, "against", "", "the earlier release: a commit, tag or branch `REF`")
	flags.StringVar(&r.only, "only", "", "only compare and check the cases that `TEXT` chooses, as for check")
	flags.IntVar(&r.fuzzCases, "fuzz-cases", 10000, "fuzz with `N` cases; 0 skips that step")
	flags.StringVar(&r.out, "out", "", "save what fuzzing finds in `DIR` (default a new temporary one)")
	r.sides.declareProject(flags)
	r.sides.declareJobs(flags)
	r.reporting.declare(flags)
	return r.reporting.afresh(r.run)
}

func (r *releasing) run(ctx context.Context, std cli.Streams, operands []string) (int, error) {
	switch {
	case r.against == "" || len(operands) > 0:
		return 0, errors.New("name the earlier release with --against REF; see 'gate release --help'")
	case r.fuzzCases < 0:
		return 0, errors.New("--fuzz-cases may not be negative")
	}
	p, check, err := r.sides.committed()
	if err != nil {
		return r.reporting.report(std.Out, broken(err))
	}
	status := newStatus(std.Err)
	check.Only = r.only
	check.Reproduce = func(id string) string { return r.sides.checkLine(id) }
	check.Progress = func(done, total int) {
		status.show(func() string { return fmt.Sprintf("%d of %d cases", done, total) })
	}
	o := release.Options{
		Against: r.against, Check: check, Reproduce: r.line, FuzzCases: r.fuzzCases, Out: r.out,
		ReproduceFile: r.sides.checkLine,
		Say:           func(line string) { status.say(printable.Line(line)) },
	}
	for _, file := range r.reporting.files {
		o.Reports = append(o.Reports, file.Path)
	}
	result := release.Run(ctx, p, o)
	fmt.Fprint(std.Err, status.erase)
	remember(p, result)
	exit, err := r.reporting.report(std.Out, result)
	if result.Verdict == gate.Red && len(result.Findings) > 0 {
		path, _ := filepath.Rel(p.Dir, accepted.OfferOf(p.Dir, result).Path) // it is below p.Dir
		status.say("If a change is meant, run 'gate accept FINDING --reason TEXT' and commit " + path + ".")
	}
	return exit, err
}

// line returns the command that compares one case with the earlier release, or
// all of them if id is "".
func (r *releasing) line(id string) string {
	words := []string{"gate", "release", "--against", r.against}
	for _, flag := range [][2]string{{"--only", id}, {"--config", r.sides.file}} {
		if flag[1] != "" {
			words = append(words, flag[:]...)
		}
	}
	return cmdline.Join(words...)
}

// committed returns the project whose history is wanted, and how it is checked.
func (s *sides) committed() (p *project.Project, o project.Options, err error) {
	if p, err = s.project(); err != nil {
		return nil, o, err
	}
	if p.Path == "" {
		if p.Dir, err = injections.FindCheckout(p.Dir); err != nil {
			return nil, o, errors.New("the sides are built from commits, so run this beside a gate.toml, or in a Lockstep checkout")
		}
	}
	o, err = s.options(p)
	return p, o, err
}
