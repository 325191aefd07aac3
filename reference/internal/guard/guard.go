// Package guard holds a run to its policy. A builtin asks the [Guard] before it
// touches anything outside the run, and the guard records each answer.
//
// An error from any method is a problem with no place yet, which ends the run
// or the test, or says that the host is gone. A call that a count refuses spends
// none of it.
package guard

import (
	"strings"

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

	budget    *budget.Budget   // the policy's, until the run is tainted
	taintedAt int              // the line of the first untrusted answer, or 0
	spent     map[string]int64 // operations so far, by the name of their count
	cost      float64          // of the tool calls so far
}

// New returns the guard of a run that has yet to do anything.
func New(req *protocol.Request, p *policy.Policy, recorder *receipt.Recorder) *Guard {
	return &Guard{req: req, policy: p, recorder: recorder, budget: p.Budget, spent: map[string]int64{}}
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

// refuse ends the run with m.
func (g *Guard) refuse(at Site, m lang.Message) error {
	if err := g.recorder.Refusal(m.Code, at.Effect, at.Line); err != nil {
		return err
	}
	if g.taintedAt != 0 {
		m = lang.AfterTaint(m, g.taintedAt)
	}
	return problem.New(m)
}

// count spends one operation of fs or net, if the count allows it.
func (g *Guard) count(at Site) error {
	number := g.spent[at.Effect] + 1
	if limit, exhausted := g.budget.Exhausted(at.Effect, number); exhausted {
		return g.refuse(at, lang.CountSpent(at.Builtin, at.Effect, number, limit))
	}
	g.spent[at.Effect] = number
	return nil
}

// Modules returns the modules to which ffi is scoped, sorted.
func (g *Guard) Modules() []string { return g.budget.Modules() }

// Module permits the use of a Python module, which may go on into attributes.
func (g *Guard) Module(at Site, dotted string) error {
	module, attributes, _ := strings.Cut(dotted, ".")
	if !g.budget.GrantsModule(module) {
		return g.RefuseModule(at, module)
	}
	return g.Attributes(at, attributes)
}

// RefuseModule ends the run for reaching a module that is not granted.
func (g *Guard) RefuseModule(at Site, module string) error {
	return g.refuse(at, lang.ModuleNotGranted(at.Builtin, module))
}

// Attributes permits a chain of Python attributes, of which none may be private.
func (g *Guard) Attributes(at Site, dotted string) error {
	for attribute := range strings.SplitSeq(dotted, ".") {
		if strings.HasPrefix(attribute, "_") {
			return g.refuse(at, lang.PrivateAttribute(at.Builtin, attribute))
		}
	}
	return nil
}
