package laws

import (
	"cmp"
	"fmt"
	"slices"

	"lockstep/gate"
	"lockstep/internal/sabline/observed"
	"lockstep/internal/sabline/side"
	"lockstep/internal/sabline/stage"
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
	next    *side.Trial  // the first question with no answer
	breach  *gate.Breach // the first answer that could not be used
}

// An answer is what was seen in a trial, with what it was first decoded to.
type answer struct {
	seen   gate.Observation
	budget *protocol.BudgetReply
	run    *observed.Run
	err    error
}

// converse returns the first trial of a law that needs a dialogue.
func converse(name string, law func(*dialogue) *gate.Breach) side.Trial {
	return resume(name, law, nil)[0]
}

// resume returns the trial that the law asks for after these answers, if any.
func resume(name string, law func(*dialogue) *gate.Breach, answers []*answer) []side.Trial {
	d := &dialogue{answers: answers}
	law(d)
	if d.next == nil {
		return nil
	}
	with := func(seen gate.Observation) []*answer { return append(slices.Clip(answers), &answer{seen: seen}) }
	t := *d.next
	t.Name = fmt.Sprintf("%s, request %d", name, len(answers)+1)
	t.Ending = nil
	t.Then = func(seen gate.Observation) []side.Trial { return resume(name, law, with(seen)) }
	t.Laws = append(t.Laws, gate.Law{Stage: stage.Laws, Name: name, Check: func(seen gate.Observation) *gate.Breach {
		d := &dialogue{answers: with(seen)}
		conclusion := law(d)
		if d.next == nil {
			return cmp.Or(d.breach, conclusion)
		}
		return d.breach
	}})
	return []side.Trial{t}
}

// ask returns the answer to the next question, or nil if that is not yet known.
func (d *dialogue) ask(question func(*side.Input) side.Trial, in *side.Input) *answer {
	d.asked++
	if d.asked <= len(d.answers) {
		return d.answers[d.asked-1]
	}
	if d.next == nil {
		d.next = new(question(in))
	}
	return nil
}

// note makes a breach of an answer that could not be decoded.
func (d *dialogue) note(err error) {
	if err != nil {
		d.breach = cmp.Or(d.breach, Unreadable(err))
	}
}

// settle asks about in's budget, which may be invalid.
func (d *dialogue) settle(in side.Input) *protocol.BudgetReply {
	a := d.ask(BudgetTrial, &in)
	if a == nil {
		return new(protocol.BudgetReply)
	}
	if a.budget == nil {
		a.budget, a.err = observed.DecodeReply[protocol.BudgetReply](a.seen[BudgetTrial(&in).Stages[0]])
	}
	d.note(a.err)
	return a.budget
}

// valid is settle for a budget that must not be invalid.
func (d *dialogue) valid(in side.Input) (canonical string, reply *protocol.BudgetReply) {
	if reply = d.settle(in); reply.Invalid != "" {
		d.breach = cmp.Or(d.breach, &gate.Breach{At: *in.Allow, Want: "a budget", Got: reply.Invalid})
	}
	return *cmp.Or(reply.Canonical, new("")), reply
}

// meet returns the canonical text of the meet of two budgets.
func (d *dialogue) meet(a, b string) string {
	canonical, _ := d.valid(side.Input{Allow: &a, Meet: &b})
	return canonical
}

// uncovered returns a breach unless c covers a.
func (d *dialogue) uncovered(c, a string) *gate.Breach {
	_, reply := d.valid(side.Input{Allow: &a, Within: &c})
	return Differ(fmt.Sprintf("'%s' within '%s'", a, c), "covered", cmp.Or(reply.Outside, "covered"))
}

// unlike returns a breach unless two budgets cover each other.
func (d *dialogue) unlike(a, b string) *gate.Breach {
	return cmp.Or(d.uncovered(a, b), d.uncovered(b, a))
}

// run runs in's program, or its tests.
func (d *dialogue) run(in side.Input) (*observed.Run, gate.Observation) {
	a := d.ask(RunTrial, &in)
	if a == nil {
		return new(observed.Run), nil
	}
	if a.run == nil {
		a.run, a.err = observed.DecodeRun(a.seen)
	}
	d.note(a.err)
	return cmp.Or(a.run, new(observed.Run)), a.seen
}
