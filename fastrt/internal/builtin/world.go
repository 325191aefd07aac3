package builtin

import (
	"lockstep/fastrt/internal/audit"
	"lockstep/fastrt/internal/policy"
	"lockstep/fastrt/internal/vm"
	"lockstep/lang"
	"lockstep/protocol"
)

// A World is all that one run can reach outside itself.
type World struct {
	Request *protocol.Request
	Host    *protocol.Conn
	Policy  *policy.Policy
	Audit   *audit.Log

	chars   []*[charPage]*vm.Object // see [call.char]
	parsed  parsed
	twister *twister // made at the first call of random, if there is a seed

	operations map[string]int64 // how many of fs and of net have been counted
	toolUse
}

// A call is what a builtin's code is given.
type call struct {
	*World
	*vm.Machine
	*Builtin
	args  []vm.Value
	holes []int // room for format to work in
	free  bool  // set by a builtin whose result is not to be charged for
}

func (c *call) int(i int) int64   { return c.args[i].Num }
func (c *call) text(i int) string { return c.args[i].Text().String() }

// bounded returns s as a Text, unless it is too long for one.
func (c *call) bounded(s string) (vm.Value, error) {
	if err := c.RoomFor(len(s)); err != nil {
		return vm.Value{}, err
	}
	return c.NewText(s), nil
}

// Bind returns the code of the native builtin b. It holds b to the budget, and
// charges for its result.
func (w *World) Bind(b *Builtin) vm.Native {
	c := &call{World: w, Builtin: b}
	return func(m *vm.Machine, args []vm.Value) (vm.Value, error) {
		c.Machine, c.args, c.free = m, args, false
		if b.Effect != "" {
			if err := c.permit(); err != nil {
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

// permit tests the budget for the builtin's effect, and records the outcome.
func (c *call) permit() error {
	if c.Policy.Budget.Grants(c.Effect) {
		return c.Audit.Effect(c.Effect, c.Name, c.Line())
	}
	return c.refuse(lang.EffectNotGranted(c.Name, c.Effect, c.Policy.Budget.String()))
}

// refuse records a refusal, and returns the error with which it ends the run.
func (c *call) refuse(refusal lang.Message) error {
	if c.taintedAt != 0 {
		refusal = lang.AfterTaint(refusal, int(c.taintedAt))
	}
	c.Audit.Refusal(refusal.Code, c.Effect, c.Line())
	return vm.Fault(refusal)
}

// count spends one operation of fs or net, unless that would pass its count.
func (c *call) count() error {
	if c.operations == nil {
		c.operations = map[string]int64{}
	}
	n := c.operations[c.Effect] + 1
	if limit, refuses := c.Policy.Budget.Count(c.Effect).Refuses(n); refuses {
		return c.refuse(lang.CountSpent(c.Name, c.Effect, n, limit))
	}
	c.operations[c.Effect] = n
	return nil
}
