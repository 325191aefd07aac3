package vm

import (
	"fmt"
	"slices"
	"sort"

	"lockstep/fastrt/internal/optimisation"
	"lockstep/lang"
)

// A Program is compiled code with its tables. It is good for one machine, which
// starts at its first instruction.
type Program struct {
	Code    []Instr
	Sites   []Site  // one for each instruction
	Funcs   []*Func // their code lies end to end, in this order
	Consts  []*Object
	Shapes  []*Shape
	Natives []Native
	Clauses []Clause
	Inlined []InlinedCall

	// Off are the optimisations that the machine does without.
	Off optimisation.Set
	// ResultOptional lets the outermost call, as of main, end without its result.
	ResultOptional bool
}

// A Site is what is known of an instruction besides its operands.
type Site struct {
	Line int32
	// Handler is the distance to where a failure of the instruction is caught.
	// If it is 0, the failure leaves the function.
	Handler int32
	// Redacts says that an operand is a secret, which an error must not show.
	Redacts bool
	// Within is the innermost inlined call that the instruction is part of, as its
	// position from 1 in [Program.Inlined], or 0.
	Within uint16
}

// An InlinedCall is a call whose place is taken by the code of its callee.
type InlinedCall struct {
	Site Site   // that the call would have had
	File string // of the callee
}

// A Func is a compiled function: Code[Entry:End].
type Func struct {
	Name, File string
	Entry, End int
	Frame      int32 // how many registers it uses, from 1

	start *Instr
}

// A Native is a builtin written in Go. Its arguments are lent to it, so it may
// return one only if it is shared. An error that is a [Failure] can be caught.
type Native func(m *Machine, args []Value) (Value, error)

// A Clause is what the report of a broken contract or invariant needs.
type Clause struct {
	Shown  []Shown
	Report func(values []lang.Binding) lang.Message
}

// Shown is a variable whose value a report shows.
type Shown struct {
	Name string
	Kind Kind
	Reg  int32
	Flag int32 // the register that says whether it is set, or -1

	Secret bool // whether its type carries a secret, so that its value is not shown
}

// funcAt returns the function that holds the instruction at pc, or nil.
func (p *Program) funcAt(pc int) *Func {
	i := sort.Search(len(p.Funcs), func(i int) bool { return pc < p.Funcs[i].End })
	if i == len(p.Funcs) {
		return nil
	}
	return p.Funcs[i]
}

// fileOf returns the file that a site of the instruction at pc is in.
func (p *Program) fileOf(site Site, pc int) string {
	if site.Within != 0 {
		return p.Inlined[site.Within-1].File
	}
	return p.funcAt(pc).File
}

// verify establishes the invariants that unsafe.go asks of compiled code.
func (p *Program) verify() error {
	end := 0
	for _, fn := range p.Funcs {
		if fn.Entry != end || fn.End <= fn.Entry || fn.End > len(p.Code) || fn.Frame < 1 {
			return fmt.Errorf("function %s is out of place or has no frame", fn.Name)
		}
		end = fn.End
	}
	if end == 0 || end != len(p.Code) || end != len(p.Sites) {
		return fmt.Errorf("the functions cover %d of %d instructions and %d sites", end, len(p.Code), len(p.Sites))
	}
	for i, shape := range p.Shapes {
		if shape.Func != nil && p.funcAt(shape.Func.Entry) != shape.Func {
			return fmt.Errorf("shape %d is of a function from elsewhere", i)
		}
	}
	for _, fn := range p.Funcs {
		for pc := fn.Entry; pc < fn.End; pc++ {
			if !p.verifyInstr(fn, pc) {
				return fmt.Errorf("instruction %d of %s is unsound: %+v", pc-fn.Entry, fn.Name, p.Code[pc])
			}
		}
		fn.start = &p.Code[fn.Entry]
	}
	return nil
}

func (fn *Func) holds(pc int) bool         { return fn.Entry <= pc && pc < fn.End }
func (fn *Func) spans(first, n int64) bool { return first >= 0 && n >= 0 && first <= int64(fn.Frame)-n }
func (fn *Func) lacks(reg int32) bool      { return !fn.spans(int64(reg), 1) }

func (p *Program) verifyInstr(fn *Func, pc int) bool {
	in := &p.Code[pc]
	format := in.Op.Format()
	operands := [...]int64{int64(in.A), int64(in.B), int64(in.C), in.K}
	for i, role := range [...]Role{format.A, format.B, format.C, format.K} {
		if (role == Reads || role == Writes) && !fn.spans(operands[i], 1) || role == Jumps && !fn.holds(pc+int(in.C)) {
			return false
		}
	}
	if format.A == Unused && in.A != 0 || format.B == Unused && in.B != 0 || format.C == Unused && in.C != 0 {
		return false // the format may be hiding a register or a jump
	}
	return format.valid && in.Kind < kindCount && (format.Ends || fn.holds(pc+1)) &&
		fn.holds(pc+int(p.Sites[pc].Handler)) && p.verifySpecial(fn, pc)
}

// verifySpecial checks the operands that are neither one register nor a jump.
func (p *Program) verifySpecial(fn *Func, pc int) bool {
	in := &p.Code[pc]
	within := func(length int) bool { return 0 <= in.K && in.K < int64(length) }
	switch in.Op {
	case OpConst, OpNeedSet:
		return within(len(p.Consts))
	case OpCall:
		entry := pc + int(in.C)
		callee := p.funcAt(entry)
		return callee != nil && callee.Entry == entry && !fn.lacks(in.B) && in.K >= int64(in.B)+int64(callee.Frame)
	case OpApply: // the callee's frame is allowed for when it is known
		return !fn.lacks(in.B)
	case OpNative:
		return within(len(p.Natives)) && fn.spans(int64(in.B), int64(in.C))
	case OpRecord, OpRebuild, OpClosure:
		return within(len(p.Shapes)) &&
			!slices.ContainsFunc(p.Shapes[in.K].Nums, fn.lacks) && !slices.ContainsFunc(p.Shapes[in.K].Refs, fn.lacks)
	case OpRecall, OpRemember:
		return fn.spans(int64(in.A), MemoSize)
	case OpBroken:
		return within(len(p.Clauses)) && !slices.ContainsFunc(p.Clauses[in.K].Shown, func(s Shown) bool {
			return fn.lacks(s.Reg) || s.Flag != -1 && fn.lacks(s.Flag)
		})
	}
	format := in.Op.Format()
	return !slices.Contains([]Role{format.A, format.B, format.C, format.K}, Special) // each needs a case above
}
