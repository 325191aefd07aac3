// Package project does the gate's work on a pair of any kind: it checks, fuzzes
// and reduces. All that depends on the kind of pair is behind [Kind].
//
// Package pairs chooses the kind and returns a [Project]. Call its Build, and then
// [Project.Check], [Project.Fuzz] or [Project.Reduce]. Work that goes over the same
// cases many times loads a [Suite].
package project

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"lockstep/gate"
	"lockstep/internal/workbench/settings"
)

// A Project is the settings of a pair, with its kind.
type Project struct {
	settings.Settings
	rules Rules
	work  work
}

// work is a Kind with its type of request hidden. [typed] is the one implementation.
type work interface {
	check(context.Context, *Project, Options) (*gate.Result, error)
	suite(*Project, Options) (Suite, error)
	fuzz(context.Context, *Project, FuzzOptions) (*gate.Result, error)
	kill(context.Context, *Project, Duel, FuzzOptions) (Kill, error)
	reduce(context.Context, *Project, ReduceOptions) (bool, error)
}

type typed[R any] struct{ Kind[R] }

// New returns the project of some settings and their kind.
func New[R any](s *settings.Settings, kind Kind[R]) *Project {
	return &Project{Settings: *s, rules: kind, work: typed[R]{kind}}
}

// In returns a copy of p in another directory. Its sides may be changed.
func (p *Project) In(dir string) *Project {
	moved := *p
	moved.Dir = dir
	moved.Sides = slices.Clone(p.Sides)
	return &moved
}

// SameKind reports whether the sides of two projects can be compared.
func (p *Project) SameKind(other *Project) bool { return p.rules == other.rules }

// Stages returns the stages that the pair has.
func (p *Project) Stages() []gate.Stage { return p.rules.Stages(&p.Settings) }

// Ignores reports whether a stage is never compared.
func (p *Project) Ignores(stage gate.Stage) bool {
	compares := func(o settings.Override) bool { return cmp.Or(o.Policies[stage], gate.Ignored) != gate.Ignored }
	return p.rules.Policies(&p.Settings)[stage] == gate.Ignored && !slices.ContainsFunc(p.Overrides, compares)
}

// Validate returns the first setting that cannot be honoured.
func (p *Project) Validate() error { return cmp.Or(p.CheckSides(), p.rules.Validate(&p.Settings)) }

// SidesFromSource is that of the project's [Rules].
func (p *Project) SidesFromSource(checkout string) []settings.Side {
	return p.rules.SidesFromSource(&p.Settings, checkout)
}

// CheckFresh is that of the project's [Rules].
func (p *Project) CheckFresh() error { return p.rules.CheckFresh(&p.Settings) }

// config returns the gate's terms for a piece of work.
func (k typed[R]) config(ctx context.Context, p *Project, o Options) (gate.Config[R], error) {
	cfg := gate.Config[R]{
		Stages:      p.Stages(),
		Policies:    k.Policies(&p.Settings),
		Timeout:     p.Timeout,
		Jobs:        o.Jobs,
		MaxFindings: o.MaxFindings,
		Repeat:      o.Repeat,
		Accepted:    o.Accepted,
		Reproduce:   o.Reproduce,
	}
	if p.Listed {
		cfg.Names = p.Names()
	}
	for _, stage := range o.Stages {
		if !slices.Contains(cfg.Stages, stage) {
			return cfg, fmt.Errorf("there is no stage %q; the stages are %s", stage, settings.List(cfg.Stages))
		}
	}
	if len(o.Stages) > 0 {
		cfg.Stages = slices.DeleteFunc(cfg.Stages, func(s gate.Stage) bool { return !slices.Contains(o.Stages, s) })
	}
	if o.Triage != nil {
		cfg.Triage = func(_ *gate.Case[R], found []gate.Finding) (accepted bool, err error) { return false, o.Triage(found) }
	}
	if err := p.Validate(); err != nil {
		return cfg, err
	}
	err := k.Configure(ctx, &p.Settings, o, &cfg)
	if o.KnownLively {
		cfg.Lively = nil
		cfg.Suite = nil
	}
	if cfg.Suite != nil {
		cfg.Suite.Extent = o.extent()
		if o.Only == "" {
			cfg.Suite.LeastFinished = p.LeastFinished
		}
	}
	return cfg, err
}

// cases returns the cases that o chooses, in all shards, each made in full.
func (k typed[R]) cases(p *Project, o Options) ([]gate.Case[R], error) {
	cases, err := k.Cases(&p.Settings, o)
	for i, c := range cases {
		cases[i] = c.Made()
	}
	return cases, err
}

// Broken returns the result of work that could not begin.
func Broken(err error) *gate.Result { return &gate.Result{Verdict: gate.Broken, Reason: err.Error()} }
