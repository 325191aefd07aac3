package project

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"lockstep/fuzz"
	"lockstep/gate"
	"lockstep/internal/workbench/reduce"
)

// FuzzOptions say what a campaign tries, and where its findings go.
type FuzzOptions struct {
	Plan fuzz.Plan
	// Paths, from the working directory, are cases of plain commands to mutate.
	// They take the place of the project's cases and of its generator.
	Paths []string
	// Guided steers the campaign by the coverage of the sides.
	Guided bool
	Jobs   int
	// Accepted are the known differences. A finding with the cause of one is
	// counted as accepted.
	Accepted map[string][]gate.Acceptance

	// Out is the directory for findings. Reproduce gives the command that checks
	// some paths, narrowed as by [Options.Only].
	Out       string
	Reproduce func(only string, paths ...string) string

	// Found, if set, is called for each new finding, and Progress after each case.
	Found    func(gate.Finding)
	Progress func(cases, findings int)
	// Reducing, if set, is called before each try of a reduction.
	Reducing func(reduce.Progress)
	// Say is told of anything that the user should know. Steered is told how a guided
	// campaign is going, and must be set for one.
	Say     func(line string)
	Steered func(Steering)
}

// Steering is the state of the engine that steers a guided campaign.
type Steering struct {
	Executions int
	Kept       int // inputs
	Counters   int // of coverage, that have been reached
	Findings   int
	Done       bool
}

// A Supply is where the cases of a campaign come from.
type Supply[R any] struct {
	// Feed gives a campaign its cases, and returns the result.
	Feed func(context.Context, *fuzz.Campaign[R]) *gate.Result
	// Known are the project's own cases, or at least those with accepted differences.
	Known []gate.Case[R]
	// Patience is as in a [gate.Config].
	Patience time.Duration
	// Judged, if set, is told how each case went, in the order that they were made.
	// A case that could not be made, or is not valid, has the zero Account.
	Judged func(*gate.Case[R], gate.Account)
	// Prepare, if set, is called before Feed. It may try the sides, and change how
	// the campaign and its reducer run them.
	Prepare func(context.Context, *gate.Config[R])
	// ByName says that a saved finding is to be checked with [Options.Only].
	ByName bool
}

// Fuzz looks for differences in new cases. An error means that it could not begin.
func (p *Project) Fuzz(ctx context.Context, o FuzzOptions) (*gate.Result, error) {
	result, err := p.work.fuzz(ctx, p, o)
	if err == nil {
		p.Stamp(result, Options{Paths: o.Paths, Accepted: o.Accepted})
	}
	return result, err
}

func (k typed[R]) fuzz(ctx context.Context, p *Project, o FuzzOptions) (*gate.Result, error) {
	cfg, err := k.configForNewCases(ctx, p, Options{Jobs: o.Jobs})
	if err != nil {
		return nil, err
	}
	cfg.Suite = nil // the cases are the fuzzer's
	supply, err := k.Supply(&p.Settings, cfg, o)
	if err != nil {
		return nil, err
	}
	cfg.Patience = supply.Patience
	if supply.Prepare != nil {
		supply.Prepare(ctx, &cfg)
	}
	reducer, err := k.NewReducer(&p.Settings, cfg)
	if err != nil {
		return nil, err
	}
	defer reducer.Close()
	if o.Reducing != nil {
		reduce.ShowProgress(reducer, o.Reducing)
	}

	cfg.Judged = supply.Judged
	var campaign *fuzz.Campaign[R]
	if o.Progress != nil {
		cfg.Progress = func(done int) { o.Progress(done, len(campaign.Findings())) }
	}
	campaign, err = fuzz.Start(cfg, reducer, o.Out, func(path string) string {
		if supply.ByName {
			return o.Reproduce(filepath.Base(path), path)
		}
		return o.Reproduce("", path)
	})
	if err != nil {
		return nil, fmt.Errorf("making the directory for findings: %w", err)
	}
	campaign.Found = o.Found
	campaign.Know(supply.Known, o.Accepted)
	return supply.Feed(ctx, campaign), nil
}

// configForNewCases is config without the sides that are only expected outputs, and so
// have no answer to a program that nobody has written.
func (k typed[R]) configForNewCases(ctx context.Context, p *Project, o Options) (gate.Config[R], error) {
	running := p.In(p.Dir)
	running.Sides = nil
	for i, name := range p.Names() {
		side := p.Sides[i]
		if p.Listed {
			side.Name = name // which might otherwise change with its position
		}
		if side.Expected == "" {
			running.Sides = append(running.Sides, side)
		}
	}
	if len(running.Sides) < 2 {
		return gate.Config[R]{}, errors.New("fuzzing and reducing need two sides that run: an expected output is true only of the case as it is written")
	}
	return k.config(ctx, running, o)
}
