package project

import (
	"context"
	"slices"

	"lockstep/gate"
)

// A Suite is cases that have been loaded, to be put to the sides of any project of
// their kind. It never changes.
type Suite interface {
	// IDs returns the ids of the cases, in order.
	IDs() []string
	// Pick returns the cases at some indexes, in that order.
	Pick(indexes []int) Suite
	// Deal returns a shard's share of the cases.
	Deal(gate.Shard) Suite
	// Digest covers what the sides are given: each case's id, files and requests,
	// but for any mention of the directory dir.
	Digest(dir string) (gate.Digest, error)

	// Check puts the cases to p's sides. The options that choose cases play no part.
	Check(ctx context.Context, p *Project, o Options) (*gate.Result, error)
	// Agree judges all of p's sides by agreement alone, since the laws of today's
	// cases need not be true of another day.
	Agree(ctx context.Context, p *Project, o Options) (*gate.Result, error)
	// Compare is Agree for two sides of different projects.
	Compare(ctx context.Context, c Comparison, o Options) (*gate.Result, error)
}

// A Comparison is of a side and its former self.
type Comparison struct {
	Left, Right SideOf
	// Masks apply before those that the kind has for this.
	Masks []gate.Mask
	// Prefix goes before the name of each trial.
	Prefix string
}

// SideOf is one of a project's sides, by its index.
type SideOf struct {
	Project *Project
	Index   int
}

// Suite loads the cases that o chooses, in all shards.
func (p *Project) Suite(o Options) (Suite, error) { return p.work.suite(p, o) }

func (k typed[R]) suite(p *Project, o Options) (Suite, error) {
	cases, err := k.cases(p, o)
	if err != nil {
		return nil, err
	}
	return suite[R]{k, cases}, nil
}

// NewSuite returns the Suite of some cases of a kind.
func NewSuite[R any](kind Kind[R], cases []gate.Case[R]) Suite {
	return suite[R]{typed[R]{kind}, cases}
}

type suite[R any] struct {
	kind  typed[R]
	cases []gate.Case[R]
}

func (s suite[R]) IDs() []string {
	ids := make([]string, len(s.cases))
	for i, c := range s.cases {
		ids[i] = c.ID
	}
	return ids
}

func (s suite[R]) Pick(indexes []int) Suite {
	picked := make([]gate.Case[R], len(indexes))
	for i, index := range indexes {
		picked[i] = s.cases[index]
	}
	return suite[R]{s.kind, picked}
}

func (s suite[R]) Deal(shard gate.Shard) Suite { return suite[R]{s.kind, gate.Deal(s.cases, shard)} }

func (s suite[R]) Check(ctx context.Context, p *Project, o Options) (*gate.Result, error) {
	cfg, err := s.kind.config(ctx, p, o)
	if err != nil {
		return nil, err
	}
	return check(ctx, cfg, withTimeLimits(cfg, s.cases, o.TimeLimit), o), nil
}

func (s suite[R]) Agree(ctx context.Context, p *Project, o Options) (*gate.Result, error) {
	cfg, err := s.configOverTime(ctx, p, o)
	if err != nil {
		return nil, err
	}
	return check(ctx, cfg, s.lawless("", o), o), nil
}

func (s suite[R]) Compare(ctx context.Context, c Comparison, o Options) (*gate.Result, error) {
	other, err := s.configOverTime(ctx, c.Left.Project, o)
	if err != nil {
		return nil, err
	}
	cfg, err := s.configOverTime(ctx, c.Right.Project, o)
	if err != nil {
		return nil, err
	}
	cfg.SetSides([]gate.Side[R]{other.Sides()[c.Left.Index], cfg.Sides()[c.Right.Index]})
	cfg.Names = nil
	cfg.Masks = slices.Concat(c.Masks, s.kind.MasksOverTime(cfg))
	return check(ctx, cfg, s.lawless(c.Prefix, o), o), nil
}

// configOverTime returns the terms for sides that may be of any commit.
func (s suite[R]) configOverTime(ctx context.Context, p *Project, o Options) (gate.Config[R], error) {
	// A few chosen cases may well be ones that every side refuses.
	o.KnownLively = o.Only != "" || len(o.Paths) > 0
	cfg, err := s.kind.config(ctx, p, o)
	if cfg.Suite != nil {
		cfg.Suite.LeastFinished = 0 // that is asked of today's sides
	}
	return cfg, err
}

// lawless returns the cases without their laws, and with a prefix to their trials' names.
func (s suite[R]) lawless(prefix string, o Options) []gate.Case[R] {
	cases := make([]gate.Case[R], len(s.cases))
	for i, whole := range s.cases {
		cases[i] = gate.Case[R]{ID: whole.ID, Make: func() gate.Case[R] {
			made := whole
			made.Trials = withoutLaws(whole.Trials, prefix, o)
			return made
		}}
	}
	return cases
}

// withoutLaws returns trials, and those that follow from them, without their laws
// and with a prefix to their names.
func withoutLaws[R any](trials []gate.Trial[R], prefix string, o Options) []gate.Trial[R] {
	trials = slices.DeleteFunc(slices.Clone(trials), func(t gate.Trial[R]) bool { return t.Optional && o.NoOptionalTrials })
	for i, t := range trials {
		trials[i].Name = prefix + t.Name
		trials[i].Laws = nil
		if t.Then != nil {
			trials[i].Then = func(seen gate.Observation) []gate.Trial[R] { return withoutLaws(t.Then(seen), prefix, o) }
		}
	}
	return trials
}
