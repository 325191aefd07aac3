// Package campaign fuzzes a project's pair, of either kind. It chooses where the
// cases come from, and leaves the rest to package fuzz.
package campaign

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"time"

	"lockstep/corpus"
	"lockstep/fuzz"
	"lockstep/gate"
	"lockstep/internal/sabline/gen"
	"lockstep/internal/workbench/project"
	"lockstep/plain"
)

// Options say what a campaign tries, and where its findings go.
type Options struct {
	Plan fuzz.Plan
	// Paths, from the working directory, are cases of plain commands to mutate.
	// They take the place of the project's cases and of its generator.
	Paths []string
	Jobs  int
	// Accepted are the known differences. A finding with the cause of one is
	// counted as accepted.
	Accepted map[string][]gate.Acceptance

	// Out is the directory for findings, and Reproduce gives the command that
	// judges one that is saved there.
	Out       string
	Reproduce func(path string) string

	// Found, if set, is called for each new finding, and Progress after each case.
	Found    func(gate.Finding)
	Progress func(cases, findings int)
}

// Run fuzzes sides that are already built. The cases are those that the project's
// generator prints; or else, for plain commands, mutants of its cases; or else
// generated Sabline programs. An error means that it could not begin.
func Run(ctx context.Context, p *project.Project, o Options) (*gate.Result, error) {
	if p.Plain() {
		return runPlain(ctx, p, o)
	}
	if len(o.Paths) > 0 {
		return nil, errors.New("only the cases of plain commands are mutated; for sides that speak the exec protocol, name none")
	}
	maker := fuzz.Generated
	if p.Generator != "" {
		maker = fuzz.Printed(generator(p), func(id string, program []byte) corpus.Case {
			return corpus.FromSample(&gen.Sample{Sources: []gen.File{{Name: gen.Entry, Text: string(program)}}}).Case(id)
		})
	}
	return Drive(p, o, func(c *fuzz.Campaign[corpus.Request]) *gate.Result { return c.Run(ctx, o.Plan, maker) })
}

// Drive lends drive a campaign on sides that speak the exec protocol, for cases of
// its own choosing.
func Drive(p *project.Project, o Options, drive func(*fuzz.Campaign[corpus.Request]) *gate.Result) (*gate.Result, error) {
	cfg, err := p.ProtocolConfig(project.Options{Jobs: o.Jobs})
	if err != nil {
		return nil, err
	}
	var known []corpus.Case
	if len(o.Accepted) > 0 {
		if known, err = p.ProtocolCases(project.Options{}); err != nil {
			return nil, err
		}
	}
	return conduct(cfg, fuzz.NewReducer, known, o, drive)
}

func runPlain(ctx context.Context, p *project.Project, o Options) (*gate.Result, error) {
	cfg, err := p.PlainConfig(ctx, project.Options{Jobs: o.Jobs})
	if err != nil {
		return nil, err
	}
	generating := p.Generator != "" && len(o.Paths) == 0
	var cases, known []plain.Case
	if !generating || len(p.Cases) > 0 {
		if cases, err = p.PlainCases(project.Options{Paths: o.Paths}); err != nil {
			return nil, err
		}
	}
	for _, id := range slices.Sorted(maps.Keys(o.Accepted)) {
		found, _ := plain.Load(p.Dir, id) // it is for a check to report one that has gone
		known = append(known, found...)
	}

	var maker fuzz.Maker[plain.Request]
	if generating {
		name := "case"
		if len(cases) > 0 { // some commands go by the extension
			name += path.Ext(cases[0].ID)
		}
		maker = fuzz.Printed(generator(p), func(id string, program []byte) plain.Case {
			return plain.NewCase(path.Join(id, name), program, nil)
		})
	} else {
		cfg.Patience = max(p.Timeout/10, min(p.Timeout, time.Second))
		maker = fuzz.Mutants(cfg, cases)
	}
	return conduct(cfg, fuzz.NewPlainReducer, known, o, func(c *fuzz.Campaign[plain.Request]) *gate.Result { return c.Run(ctx, o.Plan, maker) })
}

// conduct starts a campaign, lets drive give it cases, and ends it.
func conduct[R any](cfg gate.Config[R], newReducer func(gate.Config[R]) (*fuzz.Reducer[R], error), known []gate.Case[R], o Options,
	drive func(*fuzz.Campaign[R]) *gate.Result) (*gate.Result, error) {
	reducer, err := newReducer(cfg)
	if err != nil {
		return nil, err
	}
	defer reducer.Close()
	var c *fuzz.Campaign[R]
	if o.Progress != nil {
		cfg.Progress = func(done int) { o.Progress(done, len(c.Findings())) }
	}
	if c, err = fuzz.Start(cfg, reducer, o.Out, o.Reproduce); err != nil {
		return nil, fmt.Errorf("making the directory for findings: %w", err)
	}
	c.Found = o.Found
	c.Know(known, o.Accepted)
	return drive(c), nil
}
