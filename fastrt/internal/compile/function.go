package compile

import (
	"lockstep/fastrt/internal/ir"
	"lockstep/fastrt/internal/syntax"
	"lockstep/fastrt/internal/types"
	"lockstep/fastrt/internal/vm"
	"lockstep/lang"
)

func (f *function) compile() {
	fn := f.ir
	f.Entry, f.line = f.pc(), fn.Line
	onEntry := f.allocate()
	f.prologue()
	f.contract(fn.Requires)
	if len(fn.Ensures) > 0 {
		f.exit = f.newLabel()
		for slot, r := range onEntry {
			f.preserve(fn.Vars[slot], r)
		}
	}
	f.block(fn.Body)
	f.line = fn.Line
	if fn.Type.Last() != types.Unit {
		f.emit(vm.Instr{Op: vm.OpNoResult})
	}
	if f.exit != 0 {
		f.place(f.exit)
		for slot, r := range onEntry {
			f.homes[slot], f.flags[slot] = r.home, r.flag
		}
		f.contract(fn.Ensures)
	}
	if fn.Result != nil {
		f.leave(fn.Result.Slot)
	} else {
		f.emit(returnNothing)
	}
	f.finish()
}

// returnNothing returns a number that no caller reads.
var returnNothing = vm.Instr{Op: vm.OpReturnNum}

// An entryValue is where "ensures" finds a parameter or a capture.
type entryValue struct{ home, flag reg }

// allocate lays out the registers that are not temporaries.
func (f *function) allocate() (onEntry []entryValue) {
	fn := f.ir
	f.homes, f.flags = make([]reg, len(fn.Vars)), make([]reg, len(fn.Vars))
	for slot := range fn.Vars {
		f.homes[slot] = f.temp()
	}
	for slot, v := range fn.Vars {
		f.flags[slot] = -1
		if v.Flagged {
			f.flags[slot] = f.temp()
		}
	}
	if len(fn.Ensures) > 0 {
		for slot, v := range fn.Vars[:len(fn.Type.Params())+fn.Captures] {
			r := entryValue{f.homes[slot], f.flags[slot]}
			if v.Rebound {
				r.home = f.temp()
				if v.Flagged {
					r.flag = f.temp()
				}
			}
			onEntry = append(onEntry, r)
		}
	}
	f.vars, f.Frame = f.top, max(f.Frame, 1)
	return onEntry
}

// preserve copies v to where "ensures" will look for it, if that is elsewhere.
func (f *function) preserve(v *ir.Var, r entryValue) {
	if !v.Rebound {
		return
	}
	if v.Flagged { // a capture, which is shared already and may hold no object
		f.emit(vm.Instr{Op: vm.OpMoveNum, A: r.flag, B: f.flags[v.Slot]})
		f.note(v.Slot, retain)
		f.append(vm.Instr{Op: vm.OpMove, A: r.home, B: v.Slot})
		return
	}
	f.move(r.home, v.Slot, v.Type)
}

// captures returns the variables in which fn receives its captures.
func captures(fn *ir.Func) []*ir.Var { return fn.Vars[len(fn.Type.Params()):][:fn.Captures] }

// prologue loads the captures and clears the other flags.
func (f *function) prologue() {
	shape := f.captureShape(f.ir, captures(f.ir))
	for i, r := range shape.Nums {
		f.emit(vm.Instr{Op: vm.OpCaptureNum, A: r, K: int64(i)})
	}
	for i, r := range shape.Refs {
		f.emit(vm.Instr{Op: vm.OpCaptureRef, A: r, K: int64(i)})
	}
	for _, v := range f.ir.Vars[len(f.ir.Type.Params())+f.ir.Captures:] {
		f.setFlag(v, 0)
	}
}

// captureShape pairs the captures of fn with vars, which are f's own. The same
// shape serves to build a function value and to unpack one.
func (f *function) captureShape(fn *ir.Func, vars []*ir.Var) *vm.Shape {
	shape := new(vm.Shape)
	for i, capture := range captures(fn) {
		kind := kindOf(capture.Type)
		slot := vars[i].Slot
		if kind.Scalar() || kind == vm.KindAny {
			shape.Nums = append(shape.Nums, f.homes[slot])
		}
		if !kind.Scalar() {
			shape.Refs = append(shape.Refs, f.homes[slot])
		}
		if capture.Flagged {
			shape.Flags = append(shape.Flags, int(add(&shape.Nums, f.flags[slot])))
		} else {
			shape.Captures = true
		}
	}
	return shape
}

func (f *function) setFlag(v *ir.Var, value int64) {
	if v.Flagged {
		f.emit(vm.Instr{Op: vm.OpNumber, A: f.flags[v.Slot], K: value})
	}
}

// leave returns the value in r.
func (f *function) leave(r reg) {
	switch kind := kindOf(f.ir.Type.Last()); {
	case !kind.Scalar():
		f.emit(vm.Instr{Op: vm.OpReturn, A: r})
	case f.ir.AsValue: // the caller may know the result only as a type variable
		f.emit(vm.Instr{Op: vm.OpReturnTagged, A: r, Kind: kind})
	default:
		f.emit(vm.Instr{Op: vm.OpReturnNum, A: r})
	}
}

// contract checks "requires" or "ensures" clauses, which run at the caller's depth.
func (f *function) contract(clauses []*ir.Clause) {
	if len(clauses) > 0 {
		f.emit(vm.Instr{Op: vm.OpClauses, K: 1})
		f.clauses(clauses)
		f.emit(vm.Instr{Op: vm.OpClauses, K: -1})
	}
}

var reports = map[syntax.Kind]func(function, clause string, values []lang.Binding) lang.Message{
	syntax.Requires:  lang.RequiresBroken,
	syntax.Ensures:   lang.EnsuresBroken,
	syntax.Invariant: lang.InvariantBroken,
}

func (f *function) clauses(clauses []*ir.Clause) {
	for _, clause := range clauses {
		holds := f.newLabel()
		name := f.Name
		source := clause.Source
		f.branch(clause.Cond, true, holds)
		broken := vm.Clause{Report: func(values []lang.Binding) lang.Message {
			return reports[source.Kind](name, syntax.ClauseText(source), values)
		}}
		for _, variable := range clause.Shown {
			v := variable.Var
			shown := vm.Shown{Name: v.Name, Kind: kindOf(v.Type), Reg: f.homes[v.Slot], Flag: f.flags[v.Slot], Secret: v.Type.Carries()}
			broken.Shown = append(broken.Shown, shown)
			if !shown.Kind.Scalar() {
				f.note(shown.Reg, read)
			}
		}
		f.line = source.Line
		f.emit(vm.Instr{Op: vm.OpBroken, K: add(&f.out.Clauses, broken)})
		f.place(holds)
	}
}
