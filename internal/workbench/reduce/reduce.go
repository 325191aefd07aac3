// Package reduce makes a case smaller while it keeps its finding. It knows no
// language: a [Dialect] supplies the edits, and says when two findings are alike.
//
// A [Reducer] confirms a finding, lets its dialect shrink it within a [Budget] of
// tries, and confirms the result.
package reduce

import (
	"cmp"
	"context"
	"errors"

	"lockstep/gate"
)

// A Specimen is a finding with the case that gives it.
type Specimen[R any] struct {
	Case    gate.Case[R]
	Finding gate.Finding
}

// A Dialect is all that depends on the kind of case.
type Dialect[R any] interface {
	// Bare returns a case without its expectations, and whether it can be reduced.
	Bare(gate.Case[R]) (gate.Case[R], bool)
	// Valid reports whether a case is one on which the sides ought to agree. An
	// error means that it cannot tell.
	Valid(context.Context, gate.Case[R]) (bool, error)
	// Shrink is [Reducer.Reduce], without the confirmation before and after. It
	// spends the budget, and asks adopt whether each smaller specimen is to be the best so far.
	// If s is flaky it is to try each candidate several times, or else return s.
	Shrink(ctx context.Context, s Specimen[R], budget *Budget, adopt func(Specimen[R]) bool) (small Specimen[R], others []Specimen[R])
	// Trace returns a specimen whose difference seems to give rise to that of s, or
	// else s. It is quick, and may return another difference, which Shrink may not.
	Trace(ctx context.Context, s Specimen[R]) Specimen[R]

	// Place says where a finding is, without what varies from case to case.
	Place(Specimen[R]) string
	// Cause guesses at the cause of a reduced finding.
	Cause(context.Context, Specimen[R]) *gate.Cause
	// Features returns all that a specimen has, and Needs those features that a
	// specimen must have for a cause to be its own.
	Features(Specimen[R]) []string
	Needs(*gate.Cause) []string

	// Save writes a specimen as a case, to a path that ends in its Extension.
	// Remove deletes what Save wrote.
	Save(path string, s Specimen[R]) error
	Extension(Specimen[R]) string
	Remove(path string) error

	// Close ends any sides that the dialect has started.
	Close()
}

// A Reducer makes cases smaller. It keeps a pair of sides waiting.
//
// Its methods are part of package fuzz's API, so all else that can be done with one
// is a function.
type Reducer[R any] struct {
	dialect  Dialect[R]
	judge    *gate.Pair[R]
	progress *func(Progress) // a pointer, since the released type is comparable
}

// New returns a Reducer that confirms findings by cfg. It takes over the dialect,
// and closes it even if it fails.
func New[R any](cfg gate.Config[R], dialect Dialect[R]) (*Reducer[R], error) {
	judge, err := gate.NewPair(Searching(cfg))
	if err != nil {
		dialect.Close()
		return nil, err
	}
	return &Reducer[R]{dialect: dialect, judge: judge, progress: new(func(Progress) {})}, nil
}

// Searching returns cfg for the tries of a search, where no difference is accepted
// and no case is given up on.
func Searching[R any](cfg gate.Config[R]) gate.Config[R] {
	cfg.Accepted = nil
	cfg.Patience = 0
	cfg.Timeout = cmp.Or(cfg.Timeout, gate.DefaultTimeout)
	return cfg
}

// Close ends the sides. What they do as they exit is for a check to report.
func (r *Reducer[R]) Close() {
	r.judge.Close()
	r.dialect.Close()
}

// Judge returns a case with its first finding, confirmed, or nil if it has none.
// The case's own expectations play no part.
func (r *Reducer[R]) Judge(ctx context.Context, c gate.Case[R]) (*Specimen[R], error) {
	c, ok := r.dialect.Bare(c)
	if !ok {
		return nil, errors.New(c.ID + " has no program or budget of its own to reduce")
	}
	findings, err := r.judge.Judge(ctx, c)
	if len(findings) == 0 {
		return nil, err
	}
	return &Specimen[R]{c, findings[0]}, err
}

// Confirm judges a specimen again, and reports whether it still has a finding.
func (r *Reducer[R]) Confirm(ctx context.Context, s Specimen[R]) (Specimen[R], bool) {
	if again, _ := r.Judge(ctx, s.Case); again != nil {
		return *again, true
	}
	return s, false
}

// Reduce returns the smallest specimen that it can find with the same difference
// as s. others has one for each different difference that it met on the way and
// thinks worth a look, unconfirmed. If ctx ends, it returns what it has so far.
//
// A difference that does not show in every run is reduced only for plain commands.
func (r *Reducer[R]) Reduce(ctx context.Context, s Specimen[R]) (small Specimen[R], others []Specimen[R]) {
	return Shrink(ctx, r, Settle(ctx, r, s), func(Specimen[R]) {})
}
