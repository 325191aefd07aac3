// Package triage groups findings by their likely cause, without running anything.
//
// Start with [Groups]. It describes each failure in a line that leaves out what
// varies from case to case, and failures with one description are one group. A
// description depends on its failure alone, so a group keeps its id while other
// cases come, go or are accepted.
package triage

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"strings"

	"lockstep/gate"
	"lockstep/internal/sys/printable"
)

// A Failure is the findings of one case, in the order of their stages. The first
// explains the rest, since sides that parse a program differently will run it
// differently too.
type Failure []gate.Finding

// A Group is the failures that seem to have one cause.
type Group struct {
	ID    string
	Title string
	// Failures has the one with the smallest program first.
	Failures []Failure
}

// Cases counts the group's cases, with those that a reduced finding stands for.
func (g Group) Cases() int { return max(len(g.Failures), g.Failures[0][0].Hits) }

// Groups returns the groups of some findings, the largest first. The findings of
// a case must follow each other, as they do in a result.
func Groups(findings []gate.Finding) (groups []Group) {
	index := map[string]int{}
	for _, failure := range Failures(findings) {
		title := printable.UTF8(describe(failure))
		key := title
		if first := failure[0]; first.Cause != nil { // it stands for a group already
			key = first.ID
		}
		i, known := index[key]
		if !known {
			i = len(groups)
			index[key] = i
			groups = append(groups, Group{ID: groupID(key), Title: title})
		}
		groups[i].Failures = append(groups[i].Failures, failure)
	}
	size := func(f Failure) int { return cmp.Or(len(f[0].Program), math.MaxInt) }
	for _, g := range groups {
		slices.SortStableFunc(g.Failures, func(a, b Failure) int { return cmp.Compare(size(a), size(b)) })
	}
	slices.SortStableFunc(groups, func(a, b Group) int { return b.Cases() - a.Cases() })
	return groups
}

func groupID(key string) string {
	sum := sha256.Sum256([]byte(key))
	return fmt.Sprintf("g-%x", sum[:4])
}

// Failures cuts findings into the failures of their cases. A reduced finding is a
// failure by itself.
func Failures(findings []gate.Finding) (failures []Failure) {
	for len(findings) > 0 {
		first := findings[0]
		n := 1
		for first.Cause == nil && n < len(findings) && findings[n].Case == first.Case && findings[n].Reproduce == first.Reproduce {
			n++
		}
		failures = append(failures, findings[:n:n])
		findings = findings[n:]
	}
	return failures
}

// SideLabels returns what to call the left and the right of f. A side that has a
// name goes by it, and by those of the sides that agree with it.
func SideLabels(f gate.Finding) [2]string {
	if f.Between == [2]string{} {
		return [2]string{"left", "right"}
	}
	labels := f.Between
	for i, name := range f.Between {
		for _, group := range f.Groups {
			if slices.Contains(group, name) && !slices.Contains(group, f.Between[1-i]) {
				labels[i] = strings.Join(group, ", ")
			}
		}
	}
	return labels
}
