package fuzz

import (
	"cmp"
	"context"
	"fmt"

	"lockstep/gate"
)

// A draft is the file that holds a finding until it has been reduced. If time runs out
// first, the finding is reported as it is, and stays there.
func (c *Campaign[R]) draftOf(s Specimen[R]) string { return c.pathOf("unreduced-"+s.Finding.ID, s) }

// drafts are the findings at one place that there was no time to reduce.
type drafts struct {
	kept  int
	first *gate.Cause
	// tooLong is half the length of the last program that had a turn and needed more.
	// One as long is given none.
	tooLong int
}

// maxDrafts is how many drafts are kept at one place. Later ones are hits of the first.
const maxDrafts = 4

// turnOf returns the context of one finding's reduction. In a campaign with a time
// limit it ends early, so that one large program cannot take all of the time.
func (c *Campaign[R]) turnOf(ctx context.Context, s Specimen[R], h *history) (context.Context, context.CancelFunc) {
	switch {
	case c.turn == 0:
		return context.WithCancel(ctx)
	case h.kept > 0 && len(s.Case.Program) >= h.tooLong:
		return context.WithTimeout(ctx, 0)
	}
	return context.WithTimeout(ctx, c.turn)
}

// keepDraft reports a finding whose reduction was cut short, having come as far as best.
// Its cause is not known, so it joins no group.
func (c *Campaign[R]) keepDraft(draft string, whole, best Specimen[R], h *history, hits int) error {
	f := best.Finding
	c.unreduced.Cases++
	c.unreduced.First = cmp.Or(c.unreduced.First, f.Case)
	if length := len(whole.Case.Program); h.kept == 0 || length < h.tooLong {
		h.tooLong = length / 2
	}
	if h.kept == maxDrafts {
		c.groups.Hit(h.first)
		return c.dialect.Remove(draft)
	}
	f.Cause = &gate.Cause{Place: fmt.Sprintf("%s, in %s, which is not fully reduced", c.dialect.Place(best), f.Case), Telling: true}
	f.Hits = max(hits, 1)
	f.Saved = draft
	f.Reproduce = c.reproduce(draft)
	c.groups.Add(f)
	h.kept++
	h.first = cmp.Or(h.first, f.Cause)
	if err := c.dialect.Save(draft, best); err != nil {
		return err
	}
	if c.Found != nil {
		c.Found(f)
	}
	return nil
}
