package compile

import (
	"lockstep/fastrt/internal/ir"
	"lockstep/fastrt/internal/optimisation"
	"lockstep/fastrt/internal/types"
	"lockstep/fastrt/internal/vm"
)

// truth evaluates the condition e into dst.
func (f *function) truth(dst reg, e ir.Expr) {
	no := f.newLabel()
	f.branch(e, false, no)
	f.emit(vm.Instr{Op: vm.OpNumber, A: dst, K: 1})
	f.alternative(no, func() { f.emit(vm.Instr{Op: vm.OpNumber, A: dst, K: 0}) })
}

// branch jumps to the label if the value of e is jumpIf, and otherwise goes on.
func (f *function) branch(e ir.Expr, jumpIf bool, to label) {
	defer f.release(f.top)
	if call, ok := e.(*ir.Call); ok && f.inlines(call) {
		f.inline(call, func(result ir.Expr) { f.branch(result, jumpIf, to) })
		return
	}
	switch e := e.(type) {
	case *ir.Number:
		if e.Bits == vm.Bool(jumpIf) {
			f.jump(to)
		}
	case *ir.Unary:
		f.branch(e.X, !jumpIf, to)
	case *ir.Binary:
		switch decides := e.Op == "or"; { // the outcome of X that skips Y
		case e.Op != "and" && e.Op != "or":
			f.compare(e, jumpIf, to)
		case decides == jumpIf:
			f.branch(e.X, jumpIf, to)
			f.branch(e.Y, jumpIf, to)
		default:
			skip := f.newLabel()
			f.branch(e.X, decides, skip)
			f.branch(e.Y, jumpIf, to)
			f.place(skip)
		}
	default:
		f.emit(vm.Instr{Op: vm.OpIfEqK, A: f.operand(e), K: vm.Bool(jumpIf), C: int32(to)})
	}
}

// A relation is a comparison operator and its instructions.
type relation struct {
	opposite, mirror string // "not (a < b)" is "a >= b" for Ints; "a < b" is "b > a"
	// swapped says that ints and floats want the operands the other way round.
	swapped                    bool
	ints, intK, floats, floatK vm.Op // those with a K have an immediate
}

var relations = map[string]relation{
	"==": {"!=", "==", false, vm.OpIfEq, vm.OpIfEqK, vm.OpIfEqF, 0},
	"!=": {"==", "!=", false, vm.OpIfNe, vm.OpIfNeK, 0, 0},
	"<":  {">=", ">", false, vm.OpIfLt, vm.OpIfLtK, vm.OpIfLtF, vm.OpIfLtFK},
	"<=": {">", ">=", false, vm.OpIfLe, vm.OpIfLeK, vm.OpIfLeF, vm.OpIfLeFK},
	">":  {"<=", "<", true, vm.OpIfLt, vm.OpIfGtK, vm.OpIfLtF, vm.OpIfGtFK},
	">=": {"<", "<=", true, vm.OpIfLe, vm.OpIfGeK, vm.OpIfLeF, vm.OpIfGeFK},
}

func (f *function) compare(e *ir.Binary, jumpIf bool, to label) {
	op, x, y := e.Op, e.X, e.Y
	t := x.Type().Bare()
	if _, ok := constant(x); ok {
		op, x, y = relations[op].mirror, y, x
	}
	// Bring the test to a form that has an instruction. A NaN makes both an
	// ordering and its opposite false, so those of Floats stay as they are.
	whole := isWhole(t)
	if whole && !jumpIf || !whole && op == "!=" || t == types.Text && (op == "<=" || op == ">=") {
		op, jumpIf = relations[op].opposite, !jumpIf
	}
	r := relations[op]
	in := vm.Instr{JumpIf: jumpIf, A: f.operand(x), C: int32(to)}
	k, isConstant := constant(y)
	sized := lengthOf(y)
	fuse := !f.Off.Has(optimisation.Superinstructions)
	switch {
	case fuse && whole && isConstant:
		in.Op, in.K = r.intK, k
	case fuse && isConstant && op != "==":
		in.Op, in.K = r.floatK, k
	case fuse && op == "<" && sized != nil:
		in.Op, in.B = vm.OpIfLtLength, f.operand(sized)
	default:
		in.Op, in.B = r.between(t, op), f.operand(y)
		if r.swapped {
			in.A, in.B = in.B, in.A
		}
	}
	if !f.fuseIncrement(in) {
		f.emitAt(e, f.fuseMask(in))
	}
}

// between returns the instruction that tests two registers of type t.
func (r relation) between(t *types.Type, op string) vm.Op {
	switch {
	case isWhole(t):
		return r.ints
	case t == types.Float:
		return r.floats
	case t != types.Text:
		return vm.OpIfEqual
	case op == "==":
		return vm.OpIfEqText
	}
	return vm.OpIfLtText
}

// lengthOf returns x if e is length(x), and otherwise nil.
func lengthOf(e ir.Expr) ir.Expr {
	if source, ok := e.(*ir.Source); ok && !source.Steady {
		e = source.X
	}
	if call, ok := e.(*ir.Builtin); ok && call.Builtin.Op == vm.OpLength {
		return call.Args[0]
	}
	return nil
}
