package corpus

import (
	"cmp"
	"fmt"
	"slices"

	"lockstep/gate"
	"lockstep/protocol"
)

// A dialogue is how a law asks a side several things, each of which may depend
// on the answers before it.
//
// The law is an ordinary function, run again from its start whenever an answer
// arrives. At the first question that has none yet, the dialogue notes it and
// gives empty answers from there on, and what the law concludes is dropped.
type dialogue struct {
	answers []*answer
	asked   int
	next    *trial       // the first question with no answer
	breach  *gate.Breach // the first answer that could not be used
}

// An answer is what was seen in a trial, with what it was first decoded to.
type answer struct {
	seen   gate.Observation
	budget *protocol.BudgetReply
	run    *run
	err    error
}

// converse returns the first trial of a law that needs a dialogue.
func converse(name string, law func(*dialogue) *gate.Breach) trial {
	return resume(name, law, nil)[0]
}

// resume returns the trial that the law asks for after these answers, if any.
func resume(name string, law func(*dialogue) *gate.Breach, answers []*answer) []trial {
	d := &dialogue{answers: answers}
	if law(d); d.next == nil {
		return nil
	}
	with := func(seen gate.Observation) []*answer { return append(slices.Clip(answers), &answer{seen: seen}) }
	t := *d.next
	t.Name, t.Ending = fmt.Sprintf("%s, request %d", name, len(answers)+1), nil
	t.Then = func(seen gate.Observation) []trial { return resume(name, law, with(seen)) }
	t.Laws = append(t.Laws, gate.Law{Stage: laws, Name: name, Check: func(seen gate.Observation) *gate.Breach {
		d := &dialogue{answers: with(seen)}
		if conclusion := law(d); d.next == nil {
			return cmp.Or(d.breach, conclusion)
		}
		return d.breach
	}})
	return []trial{t}
}

// ask returns the answer to the next question, or nil if that is not yet known.
func (d *dialogue) ask(question func() trial) *answer {
	if d.asked++; d.asked <= len(d.answers) {
		return d.answers[d.asked-1]
	}
	if d.next == nil {
		d.next = new(question())
	}
	return nil
}

func (d *dialogue) note(err error) {
	if err != nil {
		d.breach = cmp.Or(d.breach, unreadable(err))
	}
}

// settle asks about g's budget, which may be invalid.
func (d *dialogue) settle(g Input) *protocol.BudgetReply {
	a := d.ask(g.budgetTrial)
	if a == nil {
		return new(protocol.BudgetReply)
	}
	if a.budget == nil {
		a.budget, a.err = decodeReply[protocol.BudgetReply](a.seen[g.budgetTrial().Stages[0]])
	}
	d.note(a.err)
	return a.budget
}

// valid is settle for a budget that must not be invalid.
func (d *dialogue) valid(g Input) (canonical string, reply *protocol.BudgetReply) {
	if reply = d.settle(g); reply.Invalid != "" {
		d.breach = cmp.Or(d.breach, &gate.Breach{At: *g.Allow, Want: "a budget", Got: reply.Invalid})
	}
	return *cmp.Or(reply.Canonical, new("")), reply
}

// meet returns the canonical text of the meet of two budgets.
func (d *dialogue) meet(a, b string) string {
	canonical, _ := d.valid(Input{Allow: &a, Meet: &b})
	return canonical
}

// uncovered returns a breach unless c covers a.
func (d *dialogue) uncovered(c, a string) *gate.Breach {
	_, reply := d.valid(Input{Allow: &a, Within: &c})
	return differ(fmt.Sprintf("'%s' within '%s'", a, c), "covered", cmp.Or(reply.Outside, "covered"))
}

// unlike returns a breach unless two budgets cover each other.
func (d *dialogue) unlike(a, b string) *gate.Breach {
	return cmp.Or(d.uncovered(a, b), d.uncovered(b, a))
}

// run runs g's program, or its tests.
func (d *dialogue) run(g Input) (*run, gate.Observation) {
	a := d.ask(g.runTrial)
	if a == nil {
		return new(run), nil
	}
	if a.run == nil {
		a.run, a.err = decodeRun(a.seen)
	}
	d.note(a.err)
	return cmp.Or(a.run, new(run)), a.seen
}
