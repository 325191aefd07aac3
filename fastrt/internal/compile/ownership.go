package compile

import (
	"lockstep/fastrt/internal/optimisation"
	"lockstep/fastrt/internal/vm"
)

// This file decides where an object may change hands without being marked as
// shared, which is what lets the machine update it in place.
//
// A temporary is used once, so its object is always handed over. A variable's
// is handed over only where the variable is dead; elsewhere the instruction has
// Keep. A parameter that its function never hands on is borrowed: passing an
// object to it is no more than a read that lasts until the call.

// A handover is an instruction that would take the object of the variable in B.
type handover struct {
	pc    int
	to    *ownership // the parameter that it is an argument for, if any
	until int        // the position of that call
}

// A use is a read of a variable that no operand of the instruction shows.
type use struct {
	pc  int
	reg reg
}

// ownership says whether a function needs the object of a parameter for itself.
type ownership struct {
	owned   bool
	lenders []*ownership // the parameters that are passed on to this one
}

// emitHandover emits an instruction that would take the object in B.
func (f *function) emitHandover(in vm.Instr) {
	if f.Off.Has(optimisation.InPlace) {
		in.Keep = true
	} else if in.B < f.vars {
		f.handovers = append(f.handovers, handover{pc: f.pc()})
		f.claim(in.B)
	}
	f.emit(in)
}

// claim notes that the object in r is handed on.
func (f *function) claim(r reg) {
	if int(r) < len(f.owns) {
		f.owns[r].owned = true
	}
}

// use notes that the next instruction reads r.
func (f *function) use(r reg) { f.uses = append(f.uses, use{f.pc(), r}) }

// inferOwners makes a parameter owned if it is passed on to one that is.
func (c *compiler) inferOwners() {
	var owners []*ownership
	for _, f := range c.funcs {
		for _, h := range f.handovers {
			if from := c.out.Code[h.pc].B; h.to != nil && int(from) < len(f.owns) {
				h.to.lenders = append(h.to.lenders, &f.owns[from])
			}
		}
		for i := range f.owns {
			if f.owns[i].owned {
				owners = append(owners, &f.owns[i])
			}
		}
	}
	for i := 0; i < len(owners); i++ {
		for _, lender := range owners[i].lenders {
			if !lender.owned {
				lender.owned = true
				owners = append(owners, lender)
			}
		}
	}
}

// markKept sets Keep on each handover of a variable that is still live.
func (f *function) markKept() {
	if len(f.handovers) == 0 {
		return
	}
	code := f.out.Code[f.Entry:f.End]
	handed := make([][]int, f.vars) // by variable, positions in code
	for _, h := range f.handovers {
		from := f.out.Code[h.pc].B
		if h.to != nil && !h.to.owned {
			f.uses = append(f.uses, use{h.until, from})
		} else {
			handed[from] = append(handed[from], h.pc-f.Entry)
		}
	}
	reads := make([][]int, f.vars)
	note := func(pc int, r reg) {
		if r < f.vars && handed[r] != nil {
			reads[r] = append(reads[r], pc)
		}
	}
	for _, u := range f.uses {
		note(u.pc-f.Entry, u.reg)
	}
	for pc, in := range code {
		format := in.Op.Format()
		operands := [...]reg{in.A, in.B, in.C, reg(in.K)}
		for i, role := range [...]vm.Role{format.A, format.B, format.C, format.K} {
			if role == vm.Reads {
				note(pc, operands[i])
			}
		}
	}
	live := newLiveness(code, f.out.Sites[f.Entry:f.End])
	for r, positions := range handed {
		exact := positions != nil && live.trace(reg(r), reads[r])
		for _, pc := range positions {
			// An instruction that fails takes nothing, so its handler does not count.
			code[pc].Keep = code[pc].A != reg(r) && (!exact || live.before(pc+1, reg(r)))
		}
	}
}
