package reports

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"lockstep/gate"
)

// A cause is the cases that seem to be red for one reason, each as its findings.
// The case with the smallest program is first.
type cause [][]gate.Finding

// causesOf groups findings, with the cause of most cases first.
//
// A reduced finding already stands for its cause. The other findings of a case
// go with its first, since sides that parse a program differently will run it
// differently too; and cases go together if their first is in the same place.
func causesOf(findings []gate.Finding) (causes []cause) {
	type key struct {
		stage                   gate.Stage
		summary, place, reduced string
	}
	index := map[key]int{}
	for len(findings) > 0 {
		f, n := findings[0], 1
		k := key{f.Stage, f.Summary, placeOf(f), ""}
		if f.Cause != nil {
			k.reduced = f.ID
		}
		for f.Cause == nil && n < len(findings) && findings[n].Case == f.Case && findings[n].Reproduce == f.Reproduce {
			n++
		}
		i, known := index[k]
		if !known {
			i, causes = len(causes), append(causes, nil)
			index[k] = i
		}
		causes[i], findings = append(causes[i], findings[:n]), findings[n:]
	}
	size := func(findings []gate.Finding) int { return cmp.Or(len(findings[0].Program), 1<<30) }
	for _, c := range causes {
		slices.SortStableFunc(c, func(a, b []gate.Finding) int { return size(a) - size(b) })
	}
	slices.SortStableFunc(causes, func(a, b cause) int { return b.cases() - a.cases() })
	return causes
}

var (
	lineNumber = regexp.MustCompile(`^line \d+(, |$)`)
	listIndex  = regexp.MustCompile(`\[\d+\]`)
)

// placeOf returns where f is in its stage, without what varies from case to
// case: the line, the indexes, and the way down to a deeply nested value.
func placeOf(f gate.Finding) string {
	steps := strings.Split(listIndex.ReplaceAllString(lineNumber.ReplaceAllString(f.At, ""), "[]"), ".")
	if len(steps) > 3 {
		steps = []string{"..." + steps[len(steps)-1]}
	}
	return strings.Join(steps, ".")
}

// example returns the first finding of the smallest case.
func (c cause) example() gate.Finding { return c[0][0] }

// cases counts those that a reduced finding stands for, too.
func (c cause) cases() int { return max(len(c), c.example().Hits) }
