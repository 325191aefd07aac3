package gate

import (
	"fmt"
	"slices"
)

// A Skip is a case that was set aside, and not run.
type Skip struct {
	Case   string `json:"case"`
	Reason string `json:"reason"`
}

// A Loosening is a policy, a filter or a tolerance, named as in `stdout = "json"`.
type Loosening struct {
	Name string `json:"name"`
	// Applied counts the comparisons that would have differed without it.
	Applied int `json:"applied"`
}

// A Remark is something that a reader should know, which does not change the verdict.
type Remark struct {
	// Text is a clause, such as "the sides left different files".
	Text string `json:"text"`
	// Cases is how many cases it is true of, and First the id of the first of them.
	// Both are zero if it is not about cases.
	Cases int    `json:"cases,omitzero"`
	First string `json:"first,omitzero"`
}

// A Pairing says how often two of the sides agreed with each other.
type Pairing struct {
	Sides [2]string `json:"sides"`
	// Compared counts the cases that both were given, and Agreed those of them in
	// which they agreed on everything.
	Compared int `json:"compared"`
	Agreed   int `json:"agreed"`
}

// Endings counts cases by how they ended, whether or not the sides agreed.
type Endings struct {
	Cases int `json:"cases"`
	// Finished ran to their end on every side, and Failed on none.
	Finished int `json:"finished"`
	Failed   int `json:"failed"`
	// Messages are the commonest with which cases Failed, the commonest first.
	Messages []Remark `json:"messages,omitzero"`
	// Least is the per cent of Cases that must have Finished, or 0.
	Least float64 `json:"least,omitzero"`
}

// A check tells maxMessages messages apart, and reports the commonest keptMessages.
const (
	maxMessages  = 500
	keptMessages = 5
)

func (e *Endings) countMessage(m Remark) {
	known := slices.ContainsFunc(e.Messages, func(other Remark) bool { return other.Text == m.Text })
	if m.Text != "" && (known || len(e.Messages) < maxMessages) {
		e.Messages = addRemark(e.Messages, m)
	}
}

// rank keeps the commonest messages.
func (e *Endings) rank() {
	slices.SortStableFunc(e.Messages, func(a, b Remark) int { return b.Cases - a.Cases })
	e.Messages = e.Messages[:min(len(e.Messages), keptMessages)]
}

// shortfall returns an error if too few cases ran to their end.
func (e *Endings) shortfall() error {
	if e == nil || 100*float64(e.Finished) >= e.Least*float64(e.Cases) {
		return nil
	}
	return fmt.Errorf("only %d of %d cases ran to their end on every side, and at least %g%% must", e.Finished, e.Cases, e.Least)
}

func addRemark(remarks []Remark, r Remark) []Remark {
	i := slices.IndexFunc(remarks, func(other Remark) bool { return other.Text == r.Text })
	if i < 0 {
		return append(remarks, r)
	}
	remarks[i].Cases += r.Cases
	return remarks
}

func (r *Result) countLoosening(l Loosening) {
	i := slices.IndexFunc(r.Loosened, func(other Loosening) bool { return other.Name == l.Name })
	if i < 0 {
		r.Loosened = append(r.Loosened, l)
	} else {
		r.Loosened[i].Applied += l.Applied
	}
}

func (r *Result) countPairing(p Pairing) {
	i := slices.IndexFunc(r.Pairings, func(other Pairing) bool { return other.Sides == p.Sides })
	if i < 0 {
		r.Pairings = append(r.Pairings, p)
		return
	}
	r.Pairings[i].Compared += p.Compared
	r.Pairings[i].Agreed += p.Agreed
}

// includeSummary adds what other says beside its verdict to what r says.
func (r *Result) includeSummary(other *Result) {
	r.Skipped = append(r.Skipped, other.Skipped...)
	for _, l := range other.Loosened {
		r.countLoosening(l)
	}
	for _, remark := range other.Remarks {
		r.Remarks = addRemark(r.Remarks, remark)
	}
	for _, p := range other.Pairings {
		r.countPairing(p)
	}
	if other.Endings == nil {
		return
	}
	if r.Endings == nil {
		r.Endings = &Endings{Least: other.Endings.Least}
	}
	r.Endings.Cases += other.Endings.Cases
	r.Endings.Finished += other.Endings.Finished
	r.Endings.Failed += other.Endings.Failed
	for _, m := range other.Endings.Messages {
		r.Endings.countMessage(m)
	}
	r.Endings.rank()
}

// pair returns a case's pairings after one more round. They are nil before the first.
func (r *rules) pair(pairings []Pairing, attempts round) []Pairing {
	i := 0
	for left := range attempts {
		for right := left + 1; right < len(attempts); right++ {
			if i == len(pairings) {
				pairings = append(pairings, Pairing{Sides: r.roster.namesOfPair([2]int{left, right})})
			}
			p := &pairings[i]
			i++
			a, b := &attempts[left], &attempts[right]
			if a.waived() || b.waived() {
				continue
			}
			if p.Compared == 0 {
				p.Compared = 1
				p.Agreed = 1
			}
			if !a.answered() || !r.alike(a, b) {
				p.Agreed = 0
			}
		}
	}
	return pairings
}
