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
	// closed says that there is no more to learn here: the place itself is a cause,
	// and a short program shows it.
	closed bool
}

// shortProgram is how many lines a program may have for no shorter to be sought.
const shortProgram = 3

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
	routine := h.closed || h.findings > alwaysReduced && bits.OnesCount(uint(h.findings)) > 1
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
	settled = c.dialect.Trace(ctx, settled)
	if origin := c.historyOf(settled); origin != h {
		h = origin
		if counted, accepted := c.countIfFamiliar(settled, h); counted {
			return accepted, c.dialect.Remove(draft)
		}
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
		small.Finding.Cause = h.note(small.Finding)
		err = c.keep(small, hits)
	}
	return others, accepted, cmp.Or(err, c.dialect.Remove(draft))
}

// note records the cause of a reduced finding, and returns the cause to group it by.
// If it is telling, and needs all that an earlier cause does, that one is returned.
// Otherwise a program that happens to meet two faults would join their groups.
func (h *history) note(f gate.Finding) *gate.Cause {
	cause := f.Cause
	onlyItsPlace := cause.Telling && slices.Equal(cause.Features, []string{cause.Place})
	if onlyItsPlace && f.Lines() <= shortProgram {
		h.closed = true
	}
	for _, earlier := range h.causes {
		if cause.Telling && len(earlier.Features) > 0 && hasAll(cause.Features, earlier.Features) {
			return earlier
		}
	}
	h.causes = append(h.causes, cause)
	return cause
}

// hasAll reports whether every one of needs is among features.
func hasAll(features, needs []string) bool {
	return !slices.ContainsFunc(needs, func(needed string) bool { return !slices.Contains(features, needed) })
}
