package host

import (
	"lockstep/internal/vel/python"
	"lockstep/lang"
	"lockstep/protocol"
)

// A runtime knows its own confinement, and nothing of Python's. This file holds a
// run to the lower of the two.

// pythonPolicy returns what to confine a run's Python to, or nil if there is no need.
func (o *Options) pythonPolicy(settled *protocol.BudgetReply) *python.Policy {
	if o.NoConfine || settled.Grants.FFI == nil {
		return nil
	}
	policy := &python.Policy{Modules: *settled.Grants.FFI, Strict: o.StrictConfinement, Required: o.RequireConfinement != ""}
	policy.Run = protocol.OSPolicy{FSRead: new([]string), FSWrite: new([]string)} // if the runtime gives none
	if settled.OSPolicy != nil {
		policy.Run = *settled.OSPolicy
	}
	return policy
}

// requiredLevel returns the level to require of the runtime. If Python would bring
// the run below the caller's, that is full. No run with Python has it, so the
// runtime refuses before the first statement, and writes the receipt.
func (h *handler) requiredLevel() protocol.Level {
	atBest := h.python.Lower(protocol.Confinement{Level: protocol.LevelPartial})
	if h.opts.RequireConfinement != "" && atBest.Level == protocol.LevelNone {
		return protocol.LevelFull
	}
	return h.opts.RequireConfinement
}

// rewordRefusal makes a refusal for want of confinement name the level that the
// caller required, and the one that the whole run has.
func (h *handler) rewordRefusal(p *protocol.Problem) {
	got := h.recorder.confinement
	refusal := lang.UnderConfined(string(h.opts.RequireConfinement), string(got.Level), got.Reason)
	if p != nil && p.Code == refusal.Code && python.IsCounted(got) {
		p.Message = refusal.Text
	}
}
