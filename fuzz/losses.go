package fuzz

import (
	"cmp"
	"errors"
	"fmt"

	"lockstep/gate"
	"lockstep/internal/workbench/maker"
)

// How many cases in a row may be lost before a campaign gives up. A generator that
// has never worked is soon given up; most mutants may well be invalid.
const (
	maxFailuresAtFirst = 10
	maxFailures        = 100
	maxInvalid         = 1000
)

// losses count the seeds that gave nothing to compare.
type losses struct {
	total   int   // that gave no case at all
	first   error // of those
	inARow  int
	anyMade bool

	unmade, invalid, endless tally
	firstFailure             error // of the generator
}

// A tally is some cases: how many, and the id of the first.
type tally struct {
	cases int
	first string
}

func (t *tally) add(id string) {
	t.cases++
	t.first = cmp.Or(t.first, id)
}

// count notes a case, which was lost unless why is nil. It returns an error if the
// campaign cannot go on.
func (l *losses) count(id string, why error) error {
	if why == nil {
		l.anyMade = true
		l.inARow = 0
		return nil
	}
	l.total++
	l.inARow++
	l.first = cmp.Or(l.first, why)
	limit := maxFailures
	switch {
	case why == errInvalid:
		l.anyMade = true
		l.invalid.add(id)
		limit = maxInvalid
	case errors.Is(why, maker.ErrSeedLost):
		l.unmade.add(id)
		l.firstFailure = cmp.Or(l.firstFailure, why)
		if !l.anyMade {
			limit = maxFailuresAtFirst
		}
	default:
		return why
	}
	if l.inARow >= limit {
		return fmt.Errorf("%d seeds in a row gave no case; with the last, %w", l.inARow, why)
	}
	return nil
}

func (l *losses) remarks() (remarks []gate.Remark) {
	for _, r := range []struct {
		tally
		text string
	}{
		{l.unmade, fmt.Sprintf("the seed gave no program (the first time, %v)", l.firstFailure)},
		{l.invalid, "the program is not valid, and was discarded"},
		{l.endless, "no side finished the program, so it was not compared"},
	} {
		if r.cases > 0 {
			remarks = append(remarks, gate.Remark{Text: r.text, Cases: r.cases, First: r.first})
		}
	}
	return remarks
}
