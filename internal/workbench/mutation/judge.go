package mutation

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"lockstep/gate"
	"lockstep/internal/sys/printable"
	"lockstep/internal/workbench/mutator"
	"lockstep/internal/workbench/worktree"
)

// A mutant has margin times as long for a case as the unchanged sides took together,
// and at least leastLimit.
const (
	margin     = 5
	leastLimit = time.Second
)

// limitFor returns a mutant's time for a case that took some time without it. It is
// rounded up to a power of two of seconds.
func limitFor(took time.Duration) time.Duration {
	limit := leastLimit
	for limit < margin*took {
		limit *= 2
	}
	return limit
}

// A trial is the judging of one mutant.
type trial struct {
	*run
	gate.Mutant
	copied *worktree.Built
	ids    []string
	// took is how long each case takes without the mutant, and limits how long it
	// was last given with it.
	took, limits map[string]time.Duration
}

func (r *run) newTrial(m gate.Mutant, copied *worktree.Built) *trial {
	return &trial{run: r, Mutant: m, copied: copied, ids: r.cases.IDs(), took: map[string]time.Duration{}, limits: map[string]time.Duration{}}
}

// judge builds a mutant and puts cases to it, until one catches it.
func (r *run) judge(ctx context.Context, job, i int) (gate.Mutant, error) {
	m := r.mutants[i]
	t := r.newTrial(m.Describe(), r.copies[job])
	err := t.copied.Patch(ctx, worktree.Patch{m.File: m.Mutated()})
	switch {
	case errors.Is(err, worktree.ErrUnbuilt):
		t.Fate, t.Detail = gate.Unbuilt, err.Error()
		err = nil
	case err == nil:
		err = t.search(ctx, t.chooseCases(i))
	}
	if err != nil {
		return t.Mutant, fmt.Errorf("judging mutant %s: %w", m.ID, err)
	}
	t.Detail = printable.Clip(t.Detail, worktree.MaxDetail)
	return t.Mutant, nil
}

// chooseCases returns the cases to put to a mutant, and gives it the fate that it has
// if none of them catches it.
func (t *trial) chooseCases(mutant int) []int {
	var likely, rest []int
	for _, b := range t.batches {
		for _, c := range b.cases {
			t.took[t.ids[c]] = b.took
		}
		if b.reaches[mutant] {
			likely = append(likely, b.cases...)
		} else if t.EveryCase {
			rest = append(rest, b.cases...)
		}
	}
	t.Fate = gate.Survived
	switch len(likely) {
	case 0:
		t.Detail = "no case runs " + Code(t.Mutant)
	case len(t.took):
		t.Detail = "no case notices"
	default:
		t.Detail = fmt.Sprintf("%d of %d cases may run %s, such as %s", len(likely), len(t.took), Code(t.Mutant), t.ids[likely[0]])
	}
	return append(likely, rest...)
}

// Code names what a case must run to notice m, in the detail of a survivor.
func Code(m gate.Mutant) string {
	if mutator.IsSizeKind(m.Kind) {
		return "this code at this size"
	}
	return "this code"
}

// limit is the [project.Options.TimeLimit] of the mutant.
func (t *trial) limit(id string, allowed time.Duration) time.Duration {
	t.limits[id] = min(allowed, limitFor(t.took[id]))
	return t.limits[id]
}

// search puts cases to the mutant. A fate of Misjudged stands only until another case
// catches it.
func (t *trial) search(ctx context.Context, cases []int) error {
	for len(cases) > 0 && t.Fate != gate.Caught && t.Fate != gate.TimedOut {
		result, err := t.check(ctx, t.copied, cases, t.limit)
		if err != nil || passed(result) {
			return err
		}
		// With no finding, a side did not start, or the like, at the first case not counted.
		at := min(result.Cases+len(result.Skipped), len(cases)-1)
		f := gate.Finding{Case: t.ids[cases[at]], Summary: result.Reason}
		if len(result.Findings) > 0 {
			f = result.Findings[0]
			at = slices.IndexFunc(cases, func(c int) bool { return t.ids[c] == f.Case })
		}
		again, err := t.weigh(ctx, cases[at], f)
		if err != nil {
			return err
		}
		if !again {
			at++
		}
		cases = cases[at:]
	}
	return nil
}

// weigh sets the fate that a finding shows. It counts only if the unchanged sides pass
// the same case now, on this machine as busy as it is. If they have become slow, the
// case is to be put again with more time.
func (t *trial) weigh(ctx context.Context, c int, f gate.Finding) (again bool, err error) {
	start := time.Now()
	control, err := t.check(ctx, t.clean, []int{c}, nil)
	if err != nil {
		return false, err
	}
	took := time.Since(start)
	limit := t.limits[f.Case]
	hung := f.Failure == gate.Hung
	tooShort := limit < margin*took
	canGrow := limit == limitFor(t.took[f.Case]) // the settings did not cut it short
	// A side that differs from itself may only have been slow once.
	if tooShort && canGrow && (hung || f.Kind == gate.Flaky) {
		t.took[f.Case] = took
		return true, nil
	}

	t.Case, t.Stage = f.Case, f.Stage
	switch {
	case !passed(control):
		t.Fate, t.Detail = gate.Misjudged, "the case fails without the change too"
	case f.Kind == gate.Flaky:
		t.Fate, t.Detail = gate.Misjudged, f.Summary
	case hung && tooShort:
		t.Fate, t.Detail = gate.Misjudged, "it timed out, but the case is slow without the change too"
	case hung:
		t.Fate, t.Detail = gate.TimedOut, fmt.Sprintf("it gave no answer within %v", limit)
	default:
		t.Fate, t.Detail = gate.Caught, f.Summary
	}
	return false, nil
}
