package compile

import (
	"lockstep/fastrt/internal/ir"
	"lockstep/fastrt/internal/vm"
	"lockstep/protocol"
)

// Listing compiles roots and whatever they can reach, and disassembles them.
// Each function has the code that [Program] would give it.
func Listing(roots []*ir.Func, options Options) []protocol.Routine {
	c := newCompiler(roots, options)
	for _, fn := range roots {
		c.function(fn)
	}
	program := c.complete(0)
	symbols := vm.Symbols{Natives: map[int64]string{}}
	for b, index := range c.natives {
		symbols.Natives[index] = b.Name
	}
	routines := make([]protocol.Routine, len(c.funcs))
	for i, f := range c.funcs {
		symbols.Registers = f.registerNames()
		routines[i] = program.Disassemble(&f.Func, symbols)
	}
	return routines
}

// registerNames names the registers of f's variables, and of their flags.
func (f *function) registerNames() map[reg]string {
	names := map[reg]string{}
	taken := map[reg]bool{}
	for slot, v := range f.ir.Vars {
		switch home := f.homes[slot]; {
		case f.unpacked[slot]:
			for i, field := range v.Type.Fields {
				names[home+reg(i)] = v.Name + "." + field.Name
			}
		case taken[home]: // by several variables in turn
			delete(names, home)
		default:
			names[home] = v.Name
			taken[home] = true
		}
		if v.Flagged {
			names[f.flags[slot]] = v.Name + "?"
		}
	}
	return names
}
