package compile

import (
	"lockstep/fastrt/internal/ir"
	"lockstep/fastrt/internal/syntax"
	"lockstep/fastrt/internal/types"
	"lockstep/fastrt/internal/vm"
	"lockstep/lang"
)

// A body is a function whose statements are being emitted: the one that is being
// compiled, or one that is inlined in it.
type body struct {
	ir       *ir.Func
	homes    []reg  // by slot: where each variable is
	flags    []reg  // by slot: where a flagged variable's flag is
	unpacked []bool // by slot; see unpack.go

	ensures  label                     // where "return" goes, if there are such clauses
	selected map[*types.Type]selection // the latest, for each type of record

	// These are set only if it is inlined.
	deliver func(ir.Expr) // emits what is done with its result
	exit    label         // where the caller goes on
	within  uint16        // for its sites
}

func newBody(fn *ir.Func) body {
	n := len(fn.Vars)
	return body{ir: fn, homes: make([]reg, n), flags: make([]reg, n), unpacked: make([]bool, n)}
}

func (b *body) isInlined() bool { return b.deliver != nil }

func (f *function) compile() {
	f.Entry = f.pc()
	f.line = f.ir.Line
	f.Frame = 1
	f.chooseInlining()
	f.emitBody(0)
	f.finish()
}

// emitBody emits the clauses and the statements of f.body. The variables before
// slot first have their homes already.
func (f *function) emitBody(first int) {
	fn := f.ir
	f.allocate(first)
	f.prologue()
	f.contract(fn.Requires)
	var onEntry []entryValue
	if len(fn.Ensures) > 0 {
		f.ensures = f.newLabel()
		for _, v := range fn.Vars[:len(fn.Type.Params())+fn.Captures] {
			onEntry = append(onEntry, f.preserve(v))
		}
	}
	f.block(fn.Body)
	f.line = fn.Line
	if fn.Type.Last() != types.Unit && !f.isInlined() {
		f.emit(vm.Instr{Op: vm.OpNoResult})
	}
	if f.ensures != 0 {
		f.dropJump(f.ensures)
		f.place(f.ensures)
		for slot, r := range onEntry {
			f.homes[slot], f.flags[slot] = r.home, r.flag
		}
		f.contract(fn.Ensures)
	}
	switch {
	case fn.Result != nil:
		f.leave(&ir.Read{Head: ir.At(f.line, fn.Result.Type), Var: fn.Result})
	case !f.isInlined():
		f.leave(nil)
	}
}

// An entryValue is where "ensures" finds a parameter or a capture.
type entryValue struct{ home, flag reg }

// preserve returns where "ensures" is to look for v, and copies it there if the
// body binds it again.
func (f *function) preserve(v *ir.Var) entryValue {
	now := entryValue{f.homes[v.Slot], f.flags[v.Slot]}
	if !v.Rebound {
		return now
	}
	kept := entryValue{f.variables(1), now.flag}
	if v.Flagged { // a capture, which is shared already and may hold no object
		kept.flag = f.variables(1)
		f.emit(vm.Instr{Op: vm.OpMoveNum, A: kept.flag, B: now.flag})
		f.append(vm.Instr{Op: vm.OpMove, A: kept.home, B: now.home})
	} else {
		f.move(kept.home, now.home, v.Type)
	}
	return kept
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

// leave returns the value of e, which is nil in a function with no result.
func (f *function) leave(e ir.Expr) {
	switch kind := kindOf(f.ir.Type.Last()); {
	case f.isInlined():
		if e != nil {
			f.deliver(e)
		}
		f.jump(f.exit)
	case e == nil:
		f.emit(vm.Instr{Op: vm.OpReturnNum}) // a number that no caller reads
	case !kind.Scalar():
		f.emit(vm.Instr{Op: vm.OpReturn, A: f.operand(e)})
	case f.ir.AsValue: // the caller may know the result only as a type variable
		f.emit(vm.Instr{Op: vm.OpReturnTagged, A: f.operand(e), Kind: kind})
	default:
		f.emit(vm.Instr{Op: vm.OpReturnNum, A: f.operand(e)})
	}
}

// contract checks "requires" or "ensures" clauses, which run at the caller's depth.
func (f *function) contract(clauses []*ir.Clause) {
	if len(clauses) == 0 || f.isInlined() { // and so nowhere near the limit on depth
		f.clauses(clauses)
		return
	}
	f.emit(vm.Instr{Op: vm.OpClauses, K: 1})
	f.clauses(clauses)
	f.emit(vm.Instr{Op: vm.OpClauses, K: -1})
}

var reports = map[syntax.Kind]func(function, clause string, values []lang.Binding) lang.Message{
	syntax.Requires:  lang.RequiresBroken,
	syntax.Ensures:   lang.EnsuresBroken,
	syntax.Invariant: lang.InvariantBroken,
}

func (f *function) clauses(clauses []*ir.Clause) {
	for _, clause := range clauses {
		holds := f.newLabel()
		name := f.ir.Name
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
