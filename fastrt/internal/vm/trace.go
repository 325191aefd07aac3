package vm

import "slices"

// Ops returns every operation, in order.
func Ops() (ops []Op) {
	for op, format := range formats {
		if format.valid {
			ops = append(ops, Op(op))
		}
	}
	return ops
}

// Trace is [Machine.Run], and also adds to executed each operation that the run
// executes. Ordinary runs pay nothing for it, because it works as a debugger's
// breakpoints do: an instruction is an OpHalt until the machine first gets there.
func (m *Machine) Trace(executed map[Op]bool) error {
	original := slices.Clone(m.Code)
	for pc, in := range original {
		if !executed[in.Op] {
			m.Code[pc].Op = OpHalt
		}
	}
	for {
		if err := m.Run(); err != nil {
			return err
		}
		op := original[m.ip.indexIn(m.Code)].Op
		executed[op] = true
		if op == OpHalt {
			return nil
		}
		m.ip.Op = op
	}
}
