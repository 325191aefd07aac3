package corpus

import (
	"slices"
	"strings"
)

// effects are the nine effects, in canonical order.
var effects = []string{"clock", "declassify", "env", "ffi", "fs", "io", "net", "rand", "tool"}

// budgetCases allows each pair of effects, in each order, and denies each
// effect from all. What they expect follows from the rule alone: the canonical
// text is the granted effects, sorted, each once.
func budgetCases() []Case {
	var cases []Case
	add := func(id, allow, deny string, granted []string) {
		w := newWritten("budget/" + id)
		w.Allow, w.Deny, w.Canonical = &allow, deny, new(strings.Join(granted, ","))
		cases = append(cases, w.gateCase())
	}
	for i, a := range effects {
		for _, b := range effects {
			add(a+"-and-"+b, a+","+b, "", slices.Compact([]string{min(a, b), max(a, b)}))
		}
		add("all-but-"+a, "all", a, slices.Concat(effects[:i], effects[i+1:]))
	}
	return cases
}
