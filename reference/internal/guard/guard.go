// Package guard holds a run to its policy. A builtin asks the [Guard] before it
// touches anything outside the run, and the guard records each answer.
//
// An error from any method is a problem with no place yet, which ends the run
// or the test, or says that the host is gone. A call that a count refuses
// spends none of it.
package guard

import (
	"lockstep/lang"
	"lockstep/protocol"
	"lockstep/reference/internal/budget"
	"lockstep/reference/internal/policy"
	"lockstep/reference/internal/problem"
	"lockstep/reference/internal/receipt"
)

// A Guard makes the budget decisions of one run.
type Guard struct {
	req      *protocol.Request
	policy   *policy.Policy
	recorder *receipt.Recorder

	budget    *budget.Budget // the policy's, until a taint narrows it
	taintLine int            // 0 until then

	spent map[budget.Grant]int64 // the operations so far, by what counts them
	cost  float64                // of the tool calls so far
}

// New returns the guard of a run that has yet to do anything.
func New(req *protocol.Request, p *policy.Policy, recorder *receipt.Recorder) *Guard {
	return &Guard{req: req, policy: p, recorder: recorder, budget: p.Budget, spent: map[budget.Grant]int64{}}
}

// A Site is a call of a builtin.
type Site struct {
	Builtin string
	Effect  string // "" if it is pure
	Line    int
}

// Effect permits the effect of a builtin.
func (g *Guard) Effect(at Site) error {
	if !g.budget.Grants(at.Effect) {
		return g.refuse(at, lang.EffectNotGranted(at.Builtin, at.Effect, g.budget.String()))
	}
	return g.recorder.Effect(at.Effect, at.Builtin, at.Line)
}

// spend counts one operation of fs or net, if the budget has one left.
func (g *Guard) spend(at Site) error {
	effect := budget.Plain(at.Effect)
	number := g.spent[effect] + 1
	if limit, exhausted := g.budget.Exhausted(effect, number); exhausted {
		return g.refuse(at, lang.CountSpent(at.Builtin, at.Effect, number, limit))
	}
	g.spent[effect] = number
	return nil
}

// refuse records a refusal, and returns its problem.
func (g *Guard) refuse(at Site, why lang.Message) error {
	if err := g.recorder.Refusal(why.Code, at.Effect, at.Line); err != nil {
		return err
	}
	if g.taintLine != 0 {
		why = lang.AfterTaint(why, g.taintLine)
	}
	return problem.New(why)
}

// permits reports whether the budget covers a module or a host. It tallies nothing.
func (g *Guard) permits(wanted budget.Grant) bool {
	_, ok := g.budget.Permit(wanted)
	return ok
}
