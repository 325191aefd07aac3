package gate

import (
	"context"
	"fmt"
	"slices"
)

// An Account is what the sides made of a case, for a maker of cases to learn from.
// It is zero for a case with no trial.
type Account struct {
	// Seen is what each side that answered wrote, after the masks, trial by trial.
	Seen []Observation
	// Differed says that there was a finding, whether or not it is accepted.
	Differed bool
	// RanAway says that some side had to be stopped.
	RanAway bool
}

// errRanAway excuses every side from a trial in which they all had to be stopped.
var errRanAway = fmt.Errorf("%w: every side ran away", ErrWaived)

func (a *Account) add(attempts round) {
	for _, side := range attempts.where((*attempt).answered) {
		a.Seen = append(a.Seen, attempts[side].whole)
	}
	a.RanAway = a.RanAway || slices.ContainsFunc(attempts, func(at attempt) bool { return at.ranAway() || at.breakdown == errRanAway })
}

// workingContext returns the context in which a check's jobs work. It keeps the
// Config's TimeLimit, and calls its Stopping when it ends.
func (cfg *Config[R]) workingContext(ctx context.Context) (working context.Context, stop context.CancelFunc) {
	if cfg.TimeLimit > 0 {
		working, stop = context.WithTimeout(ctx, cfg.TimeLimit)
	} else {
		working, stop = context.WithCancel(ctx)
	}
	if cfg.Stopping != nil {
		context.AfterFunc(working, cfg.Stopping)
	}
	return working, stop
}
