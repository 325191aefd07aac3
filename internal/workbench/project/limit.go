package project

import (
	"cmp"
	"slices"
	"time"

	"lockstep/gate"
)

// withTimeLimits returns the cases, each with the time that limit gives it in the
// place of the time that it is allowed. If limit is nil they are as they were.
func withTimeLimits[R any](cfg gate.Config[R], cases []gate.Case[R], limit func(id string, allowed time.Duration) time.Duration) []gate.Case[R] {
	if limit == nil {
		return cases
	}
	cases = slices.Clone(cases)
	for i, c := range cases {
		terms := *cmp.Or(c.Terms, &gate.Terms{Policies: cfg.Policies, Tolerance: cfg.Tolerance, Filters: cfg.Filters})
		terms.Timeout = limit(c.ID, cmp.Or(terms.Timeout, cfg.Timeout))
		cases[i].Terms = &terms
	}
	return cases
}
