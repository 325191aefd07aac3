package reports

import (
	"fmt"
	"slices"
	"strings"

	"lockstep/gate"
)

// caveats are what a reader must know to weigh a verdict: how many cases did no
// more than fail, what was not run, and the gate's remarks.
func caveats(r *gate.Result) (facts []fact) {
	if e := r.Endings; e != nil && e.Failed > 0 {
		text := fmt.Sprintf("%d of %s failed on every side", e.Failed, count(e.Cases, "case"))
		if e.Finished == 0 {
			text = "no case ran to its end; " + text
		}
		if len(e.Messages) > 0 {
			commonest := e.Messages[0]
			text += fmt.Sprintf("; the commonest message, in %d of them: %s", commonest.Cases, commonest.Text)
		}
		facts = append(facts, fact{"errors", text})
	}
	if n := len(r.Skipped); n > 0 {
		facts = append(facts, fact{"skipped", count(n, "case")})
	}
	for _, remark := range r.Remarks {
		text := remark.Text
		if remark.Cases == 1 {
			text += " (" + remark.First + ")"
		} else if remark.Cases > 1 {
			text += fmt.Sprintf(" (%d cases, the first %s)", remark.Cases, remark.First)
		}
		facts = append(facts, fact{"note", text})
	}
	return facts
}

// looseningCounts says how many comparisons each loosening kept from differing.
func looseningCounts(loosenings []gate.Loosening) string {
	var parts []string
	for _, l := range loosenings {
		parts = append(parts, l.Name+" "+count(l.Applied, "time"))
	}
	return strings.Join(parts, ", ")
}

// A skipList is a reason, and the cases that were skipped for it.
type skipList struct {
	Reason string
	Cases  []string
}

// maxSkipsListed is how many cases of a skipList the formats of limited room name.
const maxSkipsListed = 20

func (s skipList) extent() string {
	return count(len(s.Cases), "case") + ": " + someOf(s.Cases, maxSkipsListed)
}

// skipLists groups skipped cases by their reason, in the order of the first of each.
func skipLists(skips []gate.Skip) (lists []skipList) {
	for _, skip := range skips {
		i := slices.IndexFunc(lists, func(s skipList) bool { return s.Reason == skip.Reason })
		if i < 0 {
			i = len(lists)
			lists = append(lists, skipList{Reason: skip.Reason})
		}
		lists[i].Cases = append(lists[i].Cases, skip.Case)
	}
	return lists
}

// An agreementRow is how often one side agreed with each side. The cell for the
// side itself is nil.
type agreementRow struct {
	Side  string
	Cells []*gate.Pairing
}

// agreementTable sets pairings out with a row and a column for each side.
func agreementTable(pairings []gate.Pairing) (rows []agreementRow) {
	index := map[string]int{}
	for _, p := range pairings {
		for _, side := range p.Sides {
			if _, known := index[side]; !known {
				index[side] = len(rows)
				rows = append(rows, agreementRow{Side: side})
			}
		}
	}
	for i := range rows {
		rows[i].Cells = make([]*gate.Pairing, len(rows))
	}
	for _, p := range pairings {
		a, b := index[p.Sides[0]], index[p.Sides[1]]
		rows[a].Cells[b], rows[b].Cells[a] = &p, &p
	}
	return rows
}
