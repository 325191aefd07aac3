package builtin

import (
	"lockstep/fastrt/internal/audit"
	"lockstep/fastrt/internal/budget"
	"lockstep/fastrt/internal/vm"
	"lockstep/lang"
	"lockstep/protocol"
)

// A World is all that one run can reach outside itself.
type World struct {
	Request *protocol.Request
	Host    *protocol.Conn
	Budget  *budget.Budget
	Audit   *audit.Log

	chars []*[charPage]*vm.Object // see [call.char]
}

// A call is what a builtin's code is given.
type call struct {
	*World
	*vm.Machine
	args []vm.Value
	free bool // set by a builtin whose result is not to be charged for
}

func (c *call) int(i int) int64   { return c.args[i].Num }
func (c *call) text(i int) string { return c.args[i].Text().String() }

// Bind returns the code of the native builtin b. It holds b to the budget, and
// charges for its result.
func (w *World) Bind(b *Builtin) vm.Native {
	c := &call{World: w}
	return func(m *vm.Machine, args []vm.Value) (vm.Value, error) {
		c.Machine, c.args, c.free = m, args, false
		if b.Effect != "" {
			if err := c.permit(b); err != nil {
				return vm.Value{}, err
			}
		}
		result, err := b.run(c)
		if err == nil && !c.free {
			err = m.Charge(result.Size())
		}
		return result, err
	}
}

// permit tests the budget for b's effect, and records the outcome.
func (c *call) permit(b *Builtin) error {
	_, line := c.Position()
	if c.Budget.Grants(b.Effect) {
		return c.Audit.Effect(b.Effect, b.Name, line)
	}
	refusal := lang.EffectNotGranted(b.Name, b.Effect, c.Budget.String())
	c.Audit.Refusal(refusal.Code, b.Effect, line)
	return vm.Fault(refusal)
}
