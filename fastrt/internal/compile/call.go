package compile

import (
	"slices"

	"lockstep/fastrt/internal/builtin"
	"lockstep/fastrt/internal/ir"
	"lockstep/fastrt/internal/types"
	"lockstep/fastrt/internal/vm"
)

// An argument is an object that is passed in a call.
type argument struct {
	param int
	// from is its variable, if it is one, and otherwise the register in which it is passed.
	from reg
	move int32 // the position of the move from its variable, or noMark
}

// arguments evaluates args into the registers from base on. It tags each for
// which tagged is true. The caller must note each of the objects at the call.
func (f *function) arguments(args []ir.Expr, tagged func(i int) bool) (base reg, objects []argument) {
	base = f.temp() // which even a call with no arguments needs
	for i, arg := range args {
		f.release(base + reg(i))
		r := f.temp()
		if isScalar(arg.Type()) {
			f.into(r, arg)
			if tagged(i) {
				f.tag(r, arg.Type())
			}
		} else if from, ok := f.held(arg); ok {
			objects = append(objects, argument{i, from, f.offset()})
			f.append(vm.Instr{Op: vm.OpMove, A: r, B: from})
		} else {
			f.into(r, arg)
			objects = append(objects, argument{i, r, noMark})
		}
	}
	return base, objects
}

// pass notes that the next instruction, a call, uses an argument in manner m.
func (f *function) pass(arg argument, m manner) *access {
	a := f.note(arg.from, m)
	a.mark = arg.move
	return a
}

// borrowing returns what a call may do with an object that it does not own. Only
// its result can hold on to one, and a scalar or a text holds none.
func borrowing(call ir.Expr) manner {
	if kind := kindOf(call.Type()); kind.Scalar() || kind == vm.KindText {
		return read
	}
	return retain
}

func (f *function) call(dst reg, e *ir.Call) {
	if f.inlines(e) {
		f.inline(e, func(result ir.Expr) { f.into(dst, result) })
		return
	}
	callee := f.function(e.Func)
	base, objects := f.arguments(e.Args, func(i int) bool { return kindOf(e.Func.Type.Args[i]) == vm.KindAny })
	f.step(e.Line())
	for _, arg := range objects {
		f.pass(arg, borrowing(e)).to = &callee.owns[arg.param]
	}
	f.calls = append(f.calls, callSite{f.pc(), callee})
	f.emit(vm.Instr{Op: vm.OpCall, A: dst, B: base})
}

// apply calls a function value. It is never generic, and may own any argument.
func (f *function) apply(dst reg, e *ir.Apply) {
	base, objects := f.arguments(e.Args, func(int) bool { return false })
	callee := f.operand(e.Callee)
	f.step(e.Line())
	for _, arg := range objects {
		f.pass(arg, hand)
	}
	f.emit(vm.Instr{Op: vm.OpApply, A: dst, B: base, C: callee})
}

func (f *function) builtin(dst reg, e *ir.Builtin) {
	switch b := e.Builtin; {
	case b.Native():
		f.nativeCall(dst, e)
	case isQuantifier(b):
		f.quantifier(dst, e, b.Name == "any_of")
	default:
		f.instruction(dst, e)
	}
}

func isQuantifier(b *builtin.Builtin) bool { return slices.Contains(b.Params, builtin.Predicate) }

func (f *function) nativeCall(dst reg, e *ir.Builtin) {
	b := e.Builtin
	base, objects := f.arguments(e.Args, func(i int) bool { return b.Templated || b.Params[i].Varies() })
	for _, arg := range objects {
		f.pass(arg, borrowing(e))
	}
	f.emitAt(e, vm.Instr{Op: vm.OpNative, A: dst, B: base, C: int32(len(e.Args)), K: f.native(b)})
	f.redact(e)
}

// redact marks the latest instruction, which carries out e, if its error could
// show something of a Secret.
func (f *function) redact(e *ir.Builtin) {
	shown := e.Args
	if e.Builtin.Templated {
		shown = shown[:1]
	}
	f.out.Sites[f.pc()-1].Redacts = slices.ContainsFunc(shown, func(arg ir.Expr) bool { return arg.Type().Kind == types.KindSecret })
}

// instruction compiles a builtin that is one instruction.
func (f *function) instruction(dst reg, e *ir.Builtin) {
	b := e.Builtin
	first := e.Args[0].Type().Bare()
	operands := [3]reg{f.operandFor(dst, e.Args[0])}
	for i, arg := range e.Args[1:] {
		operands[i+1] = f.operand(arg)
	}
	in := vm.Instr{Op: b.Op, A: dst, B: operands[0], C: operands[1], K: int64(operands[2])}
	if in.Op.Format().C == vm.Unused { // as for a currency or a reason, which only the checker needs
		in.C = 0
	}
	if in.Op == vm.OpGet && first.Kind == types.KindMap {
		in.Op = vm.OpLookup
	}
	if len(first.Args) > 0 {
		in = forKind(in, kindOf(first.Last()))
	}
	f.line = e.Line()
	var part *step
	if len(b.Params) > 1 && (b.Params[1] == builtin.Key || b.Op == vm.OpSet) && !in.Kind.Scalar() {
		part = f.itemAt(e.Args[1])
	}
	f.emitOn(part, in)
	f.redact(e)
	if b.Result == builtin.Same || b.Result == builtin.KeyList {
		f.charge(dst)
	}
}

var onNumbers = map[vm.Op]vm.Op{vm.OpGet: vm.OpGetNum, vm.OpPush: vm.OpPushNum, vm.OpSet: vm.OpSetNum}

// forKind fits an instruction to a container whose items are of the given kind.
func forKind(in vm.Instr, kind vm.Kind) vm.Instr {
	if op, ok := onNumbers[in.Op]; ok && kind.Scalar() && kind != vm.KindBool {
		in.Op = op
	}
	in.Kind = kind
	return in
}

// quantifier expands all_of or any_of to a loop, which ends at the first item
// for which the predicate gives decides.
func (f *function) quantifier(dst reg, e *ir.Builtin, decides bool) {
	list, predicate := f.operand(e.Args[0]), f.operand(e.Args[1])
	answer, i, item := f.temp(), f.temp(), f.temp()
	turn, test, done := f.newLabel(), f.newLabel(), f.newLabel()
	f.emit(vm.Instr{Op: vm.OpNumber, A: answer, K: vm.Bool(!decides)})
	f.emit(vm.Instr{Op: vm.OpNumber, A: i, K: -1})
	f.jump(test)
	f.place(turn)
	itemType := e.Args[0].Type().Last()
	f.emit(forKind(vm.Instr{Op: vm.OpGet, A: item, B: list, C: i}, kindOf(itemType)))
	if isMoney(itemType) { // the predicate may be generic in its currency
		f.tag(item, itemType)
	}
	f.step(e.Line())
	if !isScalar(itemType) {
		f.note(item, hand)
	}
	f.emit(vm.Instr{Op: vm.OpApply, A: answer, B: item, C: predicate})
	f.emit(vm.Instr{Op: vm.OpIfEqK, A: answer, K: vm.Bool(decides), C: int32(done)})
	f.place(test)
	f.emit(vm.Instr{Op: vm.OpNextLength, A: i, B: list, C: int32(turn)})
	f.place(done)
	f.move(dst, answer, types.Bool)
}
