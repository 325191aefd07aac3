package receipt

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json"
)

// Events gathers what a receipt can take from an audit stream.
type Events struct {
	subjects []Subject
	taint    *Taint
	// Events are counted by their text, and decoded only if the run is killed.
	times    map[string]*int
	distinct []event // in the order in which each first came
}

type event struct {
	kind, text string
}

// Add takes an event of some kind, as canonical JSON.
func (all *Events) Add(kind string, text []byte) error {
	switch kind {
	case "subjects":
		var body struct {
			Subject []Subject `json:"subject"`
		}
		err := json.Unmarshal(text, &body)
		all.subjects = body.Subject
		return err
	case "taint":
		return json.Unmarshal(text, &all.taint)
	case "grant", "refusal", "declassify", "tool":
		if all.times == nil {
			all.times = map[string]*int{}
		}
		if all.times[string(text)] == nil {
			e := event{kind, string(text)}
			all.times[e.text] = new(int)
			all.distinct = append(all.distinct, e)
		}
		*all.times[string(text)]++
	}
	return nil
}

// Fill puts what was gathered in s. Every count is then a lower bound.
func (all *Events) Fill(s *Statement) (err error) {
	if all.subjects != nil {
		s.Subject = all.subjects
	}
	p := &s.Predicate
	p.Tainted = all.taint
	for _, e := range all.distinct {
		times := *all.times[e.text]
		switch e.kind {
		case "grant":
			err = tally(&p.GrantsUsed, e, times)
		case "refusal":
			err = tally(&p.Refusals, e, times)
		case "declassify":
			err = tally(&p.Declassifications, e, times)
		case "tool":
			err = tally(&p.ToolCalls, e, times)
		}
		if err != nil {
			return err
		}
	}
	p.GrantsUsed = withToolGrants(p.GrantsUsed, p.ToolCalls)

	sortBy(p.GrantsUsed, func(a, b Grant) int { return cmp.Compare(a.Grant, b.Grant) })
	sortBy(p.Refusals, func(a, b Refusal) int {
		code := func(r Refusal) string { return *cmp.Or(r.Code, new("~")) } // none sorts last
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(code(a), code(b)))
	})
	sortBy(p.Declassifications, func(a, b Declassification) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.KeyFingerprint, b.KeyFingerprint))
	})
	sortBy(p.ToolCalls, func(a, b ToolCall) int { return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Tool, b.Tool)) })
	return nil
}

func tally[T any](tallies *[]Tally[T], e event, times int) error {
	t := Tally[T]{Times: times}
	err := json.Unmarshal([]byte(e.text), &t.What)
	*tallies = append(*tallies, t)
	return err
}

func sortBy[T any](tallies []Tally[T], compare func(a, b T) int) {
	slices.SortStableFunc(tallies, func(a, b Tally[T]) int { return compare(a.What, b.What) })
}

// withToolGrants adds the grants that let tool calls through, which have no events.
func withToolGrants(grants []Tally[Grant], calls []Tally[ToolCall]) []Tally[Grant] {
	times := map[string]int{}
	for _, call := range calls {
		if len(call.What.HeldTo) == 0 {
			times["tool:"+call.What.Tool] += call.Times
		}
		for _, pattern := range call.What.HeldTo {
			times[pattern] += call.Times
		}
	}
	for grant, n := range times {
		grants = append(grants, Tally[Grant]{Grant{grant}, n})
	}
	return grants
}
