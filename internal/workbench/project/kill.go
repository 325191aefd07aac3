package project

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"lockstep/gate"
	"lockstep/internal/sys/scratch"
	"lockstep/internal/workbench/reduce"
	"lockstep/internal/workbench/settings"
)

// A Duel is two copies of a project, built: one as it is, and one with a mutant in it.
type Duel struct {
	Original, Mutant *Project
	// Side is the index of the side that the mutant is in.
	Side int
	// Name names the file of the case that kills it.
	Name string
}

// A Kill is what came of looking for a case that catches a mutant.
type Kill struct {
	// Campaign compared the side with its mutant.
	Campaign *gate.Result
	// Finding, unless there is no such case, is the mutant's on it. Saved is its file.
	Finding *gate.Finding
	// Check is the green check of the original on that case. It is nil if only one
	// side runs, since the others are expected outputs.
	Check *gate.Result
}

// Kill looks for a case on which the gate is green with the original, and red with the
// mutant. It stops at the first, and saves that, reduced, in o.Out.
//
// The campaign compares the side with its own mutant, so that it spends nothing on the
// differences that the project's sides have anyway.
func (p *Project) Kill(ctx context.Context, d Duel, o FuzzOptions) (Kill, error) {
	return p.work.kill(ctx, p, d, o)
}

func (k typed[R]) kill(ctx context.Context, p *Project, d Duel, o FuzzOptions) (Kill, error) {
	if err := os.MkdirAll(o.Out, 0o777); err != nil {
		return Kill{}, fmt.Errorf("making the directory for findings: %w", err)
	}
	hunting, stop := context.WithCancel(ctx)
	defer stop()
	h := &killer[R]{ctx: ctx, stop: stop, stem: filepath.Join(o.Out, d.Name)}
	if len(p.Sides)-len(p.expectedSides()) > 1 {
		var errs [2]error
		h.original, errs[0] = k.configForNewCases(ctx, d.Original, Options{KnownLively: true})
		h.mutant, errs[1] = k.configForNewCases(ctx, d.Mutant, Options{KnownLively: true})
		if err := cmp.Or(errs[:]...); err != nil {
			return Kill{}, err
		}
	}

	// What the campaign itself saves is whatever did not kill the mutant.
	discarded, err := scratch.New()
	if err != nil {
		return Kill{}, err
	}
	defer discarded.Remove()
	o.Out = discarded.Path
	o.Accepted = nil
	o.Found = nil
	h.Campaign, err = typed[R]{killingKind[R]{k.Kind, h}}.fuzz(hunting, d.facing(p), o)
	return h.Kill, cmp.Or(h.err, err)
}

func (p *Project) expectedSides() []settings.Side {
	return slices.DeleteFunc(slices.Clone(p.Sides), func(side settings.Side) bool { return side.Expected == "" })
}

// facing returns p with the original and the mutant for the sides that run. It keeps
// the others, since they say which files are not cases.
func (d Duel) facing(p *Project) *Project {
	original, mutant := d.Original.Sides[d.Side], d.Mutant.Sides[d.Side]
	original.Name, original.From = "original", d.Original.Dir
	mutant.Name, mutant.From = "mutant", d.Mutant.Dir
	facing := p.In(p.Dir)
	facing.Listed = true
	facing.Sides = append([]settings.Side{original, mutant}, p.expectedSides()...)
	return facing
}

// A killingKind is a kind whose reducer has a killer for its dialect.
type killingKind[R any] struct {
	Kind[R]
	killer *killer[R]
}

func (k killingKind[R]) NewReducer(s *settings.Settings, cfg gate.Config[R]) (*reduce.Reducer[R], error) {
	inner, err := k.Kind.NewReducer(s, cfg)
	if err != nil {
		return nil, err
	}
	k.killer.inner = inner
	k.killer.Dialect = reduce.DialectOf(inner)
	return reduce.New(cfg, k.killer)
}

// A killer is a dialect that ends its campaign once it has reduced a case that kills.
type killer[R any] struct {
	reduce.Dialect[R]
	inner *reduce.Reducer[R] // whose dialect that is

	ctx  context.Context // outlasts the campaign's
	stop context.CancelFunc
	stem string // of the file to save
	// original and mutant are the project's own sides. They are zero if only one runs.
	original, mutant gate.Config[R]

	Kill
	err error
}

func (k *killer[R]) Close() { k.inner.Close() }

// Trace changes nothing, since it would not keep to cases on which the project's own sides agree.
func (k *killer[R]) Trace(_ context.Context, s reduce.Specimen[R]) reduce.Specimen[R] { return s }

// Shrink holds a reduction to cases on which the project's own sides agree, from the
// first such case on. A long program often shows one of their differences too, which
// goes as it shrinks.
func (k *killer[R]) Shrink(ctx context.Context, s reduce.Specimen[R], budget *reduce.Budget, adopt func(reduce.Specimen[R]) bool) (small reduce.Specimen[R], others []reduce.Specimen[R]) {
	if s.Finding.Kind == gate.Flaky || k.Finding != nil {
		return s, nil
	}
	agreed := k.agree(s.Case)
	small, _ = k.Dialect.Shrink(ctx, s, budget, func(smaller reduce.Specimen[R]) bool {
		agrees := k.agree(smaller.Case)
		if agreed && !agrees {
			return false
		}
		agreed = agrees
		return adopt(smaller)
	})
	if agreed && k.keepIfItKills(small) {
		k.stop()
	}
	return small, nil
}

// agree reports whether the project's own sides agree on a case, without the mutant.
func (k *killer[R]) agree(c gate.Case[R]) bool {
	return k.original.Left == nil || gate.Check(k.ctx, k.original, []gate.Case[R]{c}).Verdict == gate.Green
}

// steadyRuns is how often the sides must agree on a case for it to be worth keeping.
const steadyRuns = 5

// keepIfItKills saves a case that is green every time without the mutant, and red with it.
func (k *killer[R]) keepIfItKills(s reduce.Specimen[R]) bool {
	if k.original.Left != nil {
		cases := []gate.Case[R]{s.Case}
		steady := k.original
		steady.Repeat = steadyRuns
		green := gate.Check(k.ctx, steady, cases)
		red := gate.Check(k.ctx, k.mutant, cases)
		if green.Verdict != gate.Green || len(red.Findings) == 0 || red.Findings[0].Kind == gate.Flaky {
			return false
		}
		k.Check = green
		s.Finding = red.Findings[0]
	}
	s.Finding.Saved = k.stem + k.Extension(s)
	k.Finding = &s.Finding
	k.err = k.Save(s.Finding.Saved, s)
	return true
}
