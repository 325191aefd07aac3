package casefiles

import (
	"fmt"
	"slices"
)

// notes count the things that a load passed over, with one example of each kind.
type notes struct{ tallies []tally }

type tally struct {
	noun, what string
	count      int
	first      string
}

// add counts one thing. noun makes its plural with an s, and what must read well
// after either form, as a verb in the past tense does.
func (n *notes) add(noun, what, example string) { n.count(tally{noun, what, 1, asText(example)}) }

func (n *notes) merge(other *notes) {
	for _, t := range other.tallies {
		n.count(t)
	}
}

func (n *notes) count(more tally) {
	if i := slices.IndexFunc(n.tallies, func(t tally) bool { return t.noun == more.noun && t.what == more.what }); i >= 0 {
		n.tallies[i].count += more.count
	} else {
		n.tallies = append(n.tallies, more)
	}
}

func (n *notes) has(what string) bool {
	return slices.ContainsFunc(n.tallies, func(t tally) bool { return t.what == what })
}

func (n *notes) lines() (lines []string) {
	for _, t := range n.tallies {
		if t.count == 1 {
			lines = append(lines, fmt.Sprintf("1 %s %s: %s", t.noun, t.what, t.first))
		} else {
			lines = append(lines, fmt.Sprintf("%d %ss %s; the first is %s", t.count, t.noun, t.what, t.first))
		}
	}
	return lines
}
