package fuzz

import (
	"bytes"
	"context"
	"slices"

	"lockstep/gate"
	"lockstep/internal/workbench/reduce"
)

// known holds the accepted differences. An acceptance is of one case and its
// exact output, which no new case will match; so the case is reduced, as a finding
// would be, and it is their causes that are compared.
type known[R any] struct {
	unjudged    []gate.Case[R]
	acceptances map[string][]gate.Acceptance
	precedents  []*precedent[R]
	met         []gate.Acceptance
}

// A precedent is a case that still differs as its acceptance says.
type precedent[R any] struct {
	Specimen[R]
	acceptance gate.Acceptance
	cause      *gate.Cause // once it has been needed
}

// Know makes the campaign count a difference as accepted, and not report it, if
// it has the cause of one that is accepted in these cases.
func (c *Campaign[R]) Know(cases []gate.Case[R], accepted map[string][]gate.Acceptance) {
	c.known = known[R]{unjudged: cases, acceptances: accepted}
}

// covers reports whether a reduced finding needs all that an accepted one does.
func (k *known[R]) covers(ctx context.Context, r *Reducer[R], s Specimen[R]) bool {
	k.judge(ctx, r)
	dialect := reduce.DialectOf(r)
	for _, p := range k.precedents {
		if dialect.Place(p.Specimen) != dialect.Place(s) {
			continue
		}
		if p.cause == nil {
			small, _ := r.Reduce(ctx, p.Specimen)
			p.cause = dialect.Cause(ctx, small)
		}
		if p.cause.Same(s.Finding.Cause) && hasAll(s.Finding.Cause.Features, dialect.Needs(p.cause)) {
			if !slices.Contains(k.met, p.acceptance) {
				k.met = append(k.met, p.acceptance)
			}
			return true
		}
	}
	return false
}

// judge finds the precedents. An acceptance that no longer holds excuses nothing.
func (k *known[R]) judge(ctx context.Context, r *Reducer[R]) {
	for _, c := range k.unjudged {
		if len(k.acceptances[c.ID]) == 0 {
			continue
		}
		s, _ := r.Judge(ctx, c.Made())
		if s == nil {
			continue
		}
		now, err := s.Finding.Accept("")
		for _, a := range k.acceptances[c.ID] {
			if err == nil && a.Trial == now.Trial && a.Output == now.Output {
				// A campaign traces only some findings, so both forms are precedents.
				traced := reduce.DialectOf(r).Trace(ctx, *s)
				k.precedents = append(k.precedents, &precedent[R]{Specimen: *s, acceptance: a})
				if !bytes.Equal(traced.Case.Program, s.Case.Program) {
					k.precedents = append(k.precedents, &precedent[R]{Specimen: traced, acceptance: a})
				}
			}
		}
	}
	k.unjudged = nil
}
