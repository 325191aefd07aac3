package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"

	"lockstep/host"
	"lockstep/internal/sys/cli"
	"lockstep/internal/sys/printable"
	"lockstep/internal/sys/userfile"
	"lockstep/internal/vel/python"
	"lockstep/protocol"
)

// interrupted is the exit status that shells give a command ended by Ctrl-C.
const interrupted = 130

// A launch is a program whose budget has been settled.
type launch struct {
	program host.Program
	settled *protocol.BudgetReply
	inputs  []string // the paths of what the run is made from, or may read
}

// prepare settles a budget and then loads the program that the first operand
// names. A bad budget is a usage error, and must leave no record behind.
func (s session) prepare(ctx context.Context, budget host.Budget, load loader, operands []string) (l launch, err error) {
	if len(operands) == 0 || operands[0] == "" {
		_, err := load(nil)
		return l, err
	}
	if l.settled, err = s.Settle(ctx, host.Query{Dir: s.dir, Budget: budget}); err != nil {
		return l, err
	}
	// A run that a ceiling refuses goes as far as its receipt, with its program unread.
	l.program = host.Program{Dir: s.dir, Entry: protocol.File{Path: operands[0], Fault: "a ceiling refused the run"}}
	if l.settled.Refusal == nil {
		if l.program, err = load(operands[:1]); err != nil {
			return l, err
		}
	}
	l.inputs = []string{operands[0], host.SystemCeiling(), "/dev/stdin"}
	for _, file := range []*protocol.File{budget.ProfileFile, budget.Manifest} {
		if file != nil {
			l.inputs = append(l.inputs, file.Path)
		}
	}
	for _, ceiling := range l.settled.Ceilings {
		l.inputs = append(l.inputs, ceiling.Path)
	}
	if grants := l.settled.Grants; grants != nil && grants.FS != nil {
		for _, grant := range *grants.FS {
			if grant.Direction == "read" && grant.Path != nil {
				l.inputs = append(l.inputs, *grant.Path)
			}
		}
	}
	return l, nil
}

// noteBudget says what a run's budget lets it do that its user may not expect.
func (l launch) noteBudget(w io.Writer, opts *host.Options) {
	if l.settled.Refusal != nil {
		return
	}
	if allow := opts.Budget.Allow; allow != nil && strings.TrimSpace(*allow) == "all" {
		fmt.Fprintf(w, "vel: note: --allow all lets this run use %s\n", *l.settled.Canonical)
	}
	warnOfUnknownModules(w, opts.Budget.ProfileFile, l.settled)
	if !opts.NoConfine {
		noteUnconfinedPython(w, l.settled, opts.StrictConfinement)
	}
}

// noteUnconfinedPython names the grants, if any, that lift Python's confinement.
func noteUnconfinedPython(w io.Writer, settled *protocol.BudgetReply, strict bool) {
	if settled.Grants.FFI == nil {
		return
	}
	policy := python.Policy{Modules: *settled.Grants.FFI, Strict: strict}
	if grants := policy.LiftedBy(); grants != "" {
		fmt.Fprintf(w, "vel: note: Python is not confined, because of %s; --confine strict would hold it to the budget\n", printable.Line(grants))
	}
}

// warnOfUnknownModules names each module that a profile's file grants as safe, though
// nobody has seen that it is.
func warnOfUnknownModules(w io.Writer, profile *protocol.File, settled *protocol.BudgetReply) {
	if profile == nil || settled.Grants.FFI == nil {
		return
	}
	var marks struct {
		Unsafe bool `json:"unsafe"`
	}
	json.Unmarshal(userfile.Clean(profile.Data), &marks) // the runtime has found it sound
	for _, module := range *settled.Grants.FFI {
		if !marks.Unsafe && !python.IsKnown(module) {
			fmt.Fprintf(w, "vel: warning: the profile %s grants ffi:%s, which vel does not know, and which may be able to run any program; if you trust it, add \"unsafe\": true\n",
				printable.Line(profile.Path), printable.Line(module))
		}
	}
}

// report shows what ended a run that gave result and err, and returns what its
// command should.
func (l launch) report(w io.Writer, result *host.Result, err error, asJSON bool) (int, error) {
	switch {
	case errors.Is(err, context.Canceled):
		return interrupted, nil
	case err != nil:
		return cli.Trouble, err
	case asJSON && len(result.Problems) > 0:
		writeProblemJSON(w, result.Problems[0], result.Calls) // there is nowhere to report a failure
	default:
		showProblems(w, l.program, result.Problems, result.Calls...)
	}
	return result.Status, nil
}
