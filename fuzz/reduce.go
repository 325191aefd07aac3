package fuzz

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"lockstep/gate"
)

// What one reduction may spend. They are counts and not times, so that it is
// repeatable.
const (
	maxTries = 30_000
	// hangCost is how many tries a timeout stands for.
	hangCost = 600
	// probeTimeout is how long a side has for a try. A longer wait confirms the end result.
	probeTimeout = time.Second
)

// A Specimen is a finding with the case that gives it.
type Specimen[R any] struct {
	Case    gate.Case[R]
	Finding gate.Finding
}

// A dialect is all that depends on the kind of case: Sabline's, or a plain file.
type dialect[R any] interface {
	// bare returns a case without its expectations, and whether it can be reduced.
	bare(gate.Case[R]) (gate.Case[R], bool)
	// place says where a finding is, without what varies from case to case.
	place(Specimen[R]) string
	// features returns all that a specimen has, of which its cause needs some.
	features(Specimen[R]) []string
	// shrink is Reduce, without the confirmation before and after.
	shrink(context.Context, Specimen[R]) (small Specimen[R], others []Specimen[R])
	// cause guesses at the cause of a reduced finding.
	cause(context.Context, Specimen[R]) *gate.Cause

	// save writes a specimen as a case, to a path that ends in its extension.
	save(path string, s Specimen[R]) error
	extension(Specimen[R]) string
	remove(path string) error
	close()
}

// A Reducer makes cases smaller. It keeps a pair of sides waiting.
type Reducer[R any] struct {
	dialect[R]
	judge *gate.Pair[R]
}

// searching returns cfg for the tries of a search, where no difference is accepted.
func searching[R any](cfg gate.Config[R]) gate.Config[R] {
	cfg.Accepted, cfg.Patience = nil, 0
	if cfg.Timeout == 0 {
		cfg.Timeout = gate.DefaultTimeout
	}
	return cfg
}

// Close ends the sides. What they do as they exit is for a check to report.
func (r *Reducer[R]) Close() {
	r.judge.Close()
	r.close()
}

// Judge returns a case with its first finding, confirmed, or nil if it has none.
// The case's own expectations play no part.
func (r *Reducer[R]) Judge(ctx context.Context, c gate.Case[R]) (*Specimen[R], error) {
	c, ok := r.bare(c)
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
// A flaky finding is not reduced, nor one that the case does not give again.
func (r *Reducer[R]) Reduce(ctx context.Context, s Specimen[R]) (small Specimen[R], others []Specimen[R]) {
	first, ok := s, true
	if !timedOut(s.Finding) { // which is too slow to see a third time
		first, ok = r.Confirm(ctx, s)
	}
	if !ok || first.Finding.Kind == gate.Flaky {
		return first, nil
	}
	small, others = r.shrink(ctx, first)
	if last, ok := r.Confirm(ctx, small); ok && last.Finding.Kind == small.Finding.Kind || ctx.Err() != nil {
		return last, others
	}
	return first, others // it was only slower than a try may be
}

// couldHave reports whether a case, with the given features, has all that a
// cause needs.
func couldHave(features []string, cause *gate.Cause) bool {
	return !slices.ContainsFunc(cause.Features, func(needed string) bool {
		return !errorCode.MatchString(needed) && !slices.Contains(features, needed)
	})
}

// timedOut reports whether a side ran out of time in a finding.
func timedOut(f gate.Finding) bool {
	return f.Kind != gate.Difference && strings.Contains(f.Left+f.Right, "timed out")
}
