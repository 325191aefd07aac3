package scratch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lockstep/gate"
)

// MaxDetail is how many bytes of an error a report keeps.
const MaxDetail = 800

// Green returns nil if the result of checking unpatched source is green, and
// otherwise why nothing can be learnt from patching it.
func Green(baseline *gate.Result) error {
	switch {
	case baseline.Verdict == gate.Green:
		return nil
	case len(baseline.Findings) > 0:
		f := baseline.Findings[0]
		return fmt.Errorf("the gate is red before any change: %s in the %s, at %s", f.Summary, f.Stage, f.Case)
	}
	return fmt.Errorf("the gate is %s before any change: %s", baseline.Verdict, baseline.Reason)
}

// Interleave returns the first case of every subject, then the second of each,
// and so on, so that a search soon meets one that catches any given fault. The
// cases derived from others count as one subject. All are made in full, since
// they will be searched many times.
func Interleave[R any](cases []gate.Case[R]) []gate.Case[R] {
	turns, turnOf := map[string]int{}, map[string]int{}
	for _, c := range cases {
		subject, _, _ := strings.Cut(c.ID, "/")
		if strings.Contains(c.ID, "~") {
			subject = "~"
		}
		turnOf[c.ID] = turns[subject]
		turns[subject]++
	}
	cases = slices.SortedStableFunc(slices.Values(cases), func(a, b gate.Case[R]) int { return cmp.Compare(turnOf[a.ID], turnOf[b.ID]) })
	for i, c := range cases {
		cases[i] = c.Made()
	}
	return cases
}
