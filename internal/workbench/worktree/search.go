package worktree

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

// Interleave returns an order for the cases with some ids, as indexes: the first
// case of every subject, then the second of each, and so on, so that a search soon
// meets one that catches any given fault. The cases derived from others count as
// one subject.
func Interleave(ids []string) []int {
	order := make([]int, len(ids))
	turnOf := make([]int, len(ids))
	turns := map[string]int{}
	for i, id := range ids {
		subject, _, _ := strings.Cut(id, "/")
		if strings.Contains(id, "~") {
			subject = "~"
		}
		order[i] = i
		turnOf[i] = turns[subject]
		turns[subject]++
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(turnOf[a], turnOf[b]) })
	return order
}
