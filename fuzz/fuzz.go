// Package fuzz looks for differences that the cases at hand lack, and hands back
// one small case for each cause.
//
// A [Reducer] makes one case smaller: [NewReducer] for Sabline, and
// [NewPlainReducer] for plain commands. [Start] a [Campaign] with one, and give
// it cases: those of a [Maker] with [Campaign.Run], or any others with
// [Campaign.Try]. Each finding is reduced, grouped with those that share its
// cause, and saved at once.
package fuzz

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"lockstep/gate"
	"lockstep/internal/sys/printable"
	"lockstep/internal/workbench/reduce"
)

// A Reducer makes cases smaller. It keeps a pair of sides waiting until it is
// closed. Its Judge gives a case's finding, Confirm looks for that again, and
// Reduce returns the smallest case that it can find with the same difference.
type Reducer[R any] = reduce.Reducer[R]

// A Specimen is a Finding with the Case that gives it.
type Specimen[R any] = reduce.Specimen[R]

// A Campaign collects findings. It is for one goroutine at a time.
type Campaign[R any] struct {
	// Found, if set, is called when a finding has a cause that is new.
	Found func(gate.Finding)

	cfg       gate.Config[R]
	reducer   *Reducer[R]
	dialect   reduce.Dialect[R]
	dir       string
	reproduce func(path string) string
	groups    gate.Groups
	saved     map[string]Specimen[R] // by path
	history   map[string]*history    // by place
	known     known[R]
	turn      time.Duration // if positive, how long one reduction may take
	unreduced gate.Remark   // counts the findings that there was no time to reduce
}

// Start begins a campaign that judges by cfg, and saves its findings in dir.
// reproduce gives the command that judges a saved file.
func Start[R any](cfg gate.Config[R], reducer *Reducer[R], dir string, reproduce func(path string) string) (*Campaign[R], error) {
	return &Campaign[R]{
		cfg: cfg, reducer: reducer, dialect: reduce.DialectOf(reducer), dir: dir, reproduce: reproduce,
		saved: map[string]Specimen[R]{}, history: map[string]*history{},
		unreduced: gate.Remark{Text: "there was no time to finish reducing the finding"},
	}, os.MkdirAll(dir, 0o777)
}

// Findings returns one finding for each cause so far.
func (c *Campaign[R]) Findings() []gate.Finding { return c.groups.Findings() }

// Try judges cases. The result has every finding of the campaign so far.
func (c *Campaign[R]) Try(ctx context.Context, source gate.Source[R]) *gate.Result {
	return c.try(ctx, ctx, c.cfg, source)
}

// try is Try by cfg. Findings are reduced until reducing ends.
func (c *Campaign[R]) try(ctx, reducing context.Context, cfg gate.Config[R], source gate.Source[R]) *gate.Result {
	cfg.Triage = func(found *gate.Case[R], findings []gate.Finding) (accepted bool, err error) {
		return c.triage(reducing, Specimen[R]{Case: *found, Finding: findings[0]})
	}
	result := gate.Stream(ctx, cfg, source)
	result.Command = "fuzz"
	result.Work = "fuzz"
	result.Accepted = c.known.met
	result.Findings = c.Findings()
	if c.unreduced.Cases > 0 {
		result.Remarks = append(slices.Clip(result.Remarks), c.unreduced)
	}
	if len(result.Findings) > 0 && result.Verdict == gate.Green {
		result.Verdict = gate.Red
	}
	return result
}

// Suspect takes a case that something other than the gate has seen fail, as its
// report says. If the gate cannot make it fail too, that is a flaky finding.
func (c *Campaign[R]) Suspect(ctx context.Context, suspect gate.Case[R], report string) error {
	found, err := c.reducer.Judge(ctx, suspect)
	if err != nil {
		return err
	} else if found != nil {
		_, err := c.triage(ctx, *found)
		return err
	}
	how, _, _ := strings.Cut(strings.TrimSpace(report), "\n")
	return c.keep(Specimen[R]{Case: suspect, Finding: gate.Finding{
		Kind: gate.Flaky, Case: suspect.ID, Stage: suspect.Trials[0].Stages[0],
		Summary: "it failed elsewhere, and not in the gate", Again: printable.Clip(report, 2<<10), Program: string(suspect.Program),
		Cause: &gate.Cause{Place: how, Telling: true},
	}}, 1)
}
