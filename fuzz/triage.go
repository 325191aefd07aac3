package fuzz

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"lockstep/gate"
	"lockstep/internal/workbench/reduce"
)

// A history is what came of the findings at one place.
type history struct {
	drafts
	findings int
	// The causes that they had: those that are reported, and those that are not.
	causes, accepted []*gate.Cause
}

// alwaysReduced is how many findings at one place are reduced whatever they look
// like. A later one that could have one of their causes is only counted, but for
// the 8th, the 16th and so on: a fault that many programs meet would otherwise
// take all the campaign's time. So would timeouts and flaky findings, of which only
// the first is.
const alwaysReduced = 4

func (c *Campaign[R]) historyOf(s Specimen[R]) *history {
	at := c.dialect.Place(s)
	if c.history[at] == nil {
		c.history[at] = new(history)
	}
	return c.history[at]
}

// triage deals with a case's finding, and reports whether its cause is accepted.
func (c *Campaign[R]) triage(ctx context.Context, s Specimen[R]) (accepted bool, err error) {
	h := c.historyOf(s)
	h.findings++
	routine := h.findings > alwaysReduced && bits.OnesCount(uint(h.findings)) > 1
	if routine || s.Finding.Failure == gate.Hung || s.Finding.Kind == gate.Flaky || ctx.Err() != nil {
		if counted, accepted := c.countIfFamiliar(s, h); counted {
			return accepted, nil
		}
	}
	// It is on disk before the slow part, so that not even a kill loses it.
	draft := c.draftOf(s)
	if err := c.dialect.Save(draft, s); err != nil {
		return false, err
	}
	settled := reduce.Settle(ctx, c.reducer, s)
	if settled.Finding.Kind == gate.Flaky && s.Finding.Kind != gate.Flaky {
		if err := c.dialect.Remove(draft); err != nil {
			return false, err
		}
		return c.triage(ctx, settled)
	}
	others, accepted, err := c.study(ctx, settled, draft, h, 1)
	for _, other := range others {
		if h := c.historyOf(other); err == nil && h.causes == nil && h.accepted == nil {
			if other, ok := c.reducer.Confirm(ctx, other); ok {
				_, _, err = c.study(ctx, other, c.draftOf(other), h, 0)
			}
		}
	}
	return accepted, err
}

// countIfFamiliar counts a finding under a cause that has been met at its place, if
// it could have one.
func (c *Campaign[R]) countIfFamiliar(s Specimen[R], h *history) (counted, accepted bool) {
	has := c.dialect.Features(s)
	possible := func(cause *gate.Cause) bool {
		return s.Finding.Kind == gate.Flaky || hasAll(has, c.dialect.Needs(cause))
	}
	if i := slices.IndexFunc(h.causes, possible); i >= 0 {
		c.groups.Hit(h.causes[i])
		return true, false
	}
	accepted = slices.ContainsFunc(h.accepted, possible)
	return accepted, accepted
}

// study reduces a settled specimen that stands for hits cases, and keeps it unless its
// cause is accepted. Meanwhile the file draft holds the best that it has.
func (c *Campaign[R]) study(ctx context.Context, s Specimen[R], draft string, h *history, hits int) (others []Specimen[R], accepted bool, err error) {
	if err := c.dialect.Save(draft, s); err != nil {
		return nil, false, err
	}
	turn, endTurn := c.turnOf(ctx, s, h)
	defer endTurn()
	small, others := reduce.Shrink(turn, c.reducer, s, func(best Specimen[R]) {
		c.dialect.Save(draft, best) // if it cannot, the draft stays as it was
	})
	if turn.Err() != nil {
		return nil, false, c.keepDraft(draft, s, small, h, hits)
	}
	small.Finding.Cause = c.dialect.Cause(ctx, small)
	accepted = c.known.covers(ctx, c.reducer, small)
	switch {
	case accepted:
		h.accepted = append(h.accepted, small.Finding.Cause)
	case ctx.Err() != nil:
		return nil, false, c.keepDraft(draft, s, small, h, hits)
	default:
		h.causes = append(h.causes, small.Finding.Cause)
		err = c.keep(small, hits)
	}
	return others, accepted, cmp.Or(err, c.dialect.Remove(draft))
}

// hasAll reports whether every one of needs is among features.
func hasAll(features, needs []string) bool {
	return !slices.ContainsFunc(needs, func(needed string) bool { return !slices.Contains(features, needed) })
}
