package compile

import (
	"lockstep/fastrt/internal/ir"
	"lockstep/fastrt/internal/optimisation"
	"lockstep/fastrt/internal/vm"
)

func (f *function) block(list []ir.Stmt) {
	emittedOnce := !f.outlines[f.ir].small
	for i, stmt := range list {
		top := f.top
		f.statement(stmt)
		f.release(top)
		if emittedOnce {
			list[i] = nil
		}
	}
}

func (f *function) statement(stmt ir.Stmt) {
	switch s := stmt.(type) {
	case *ir.Bind:
		f.bind(s.Var, s.Value)
	case *ir.Discard:
		f.operand(s.Value)
	case *ir.Return:
		f.returnStatement(s)
	case *ir.Fail:
		f.emit(vm.Instr{Op: vm.OpFail, A: f.operand(s.Reason)})
	case *ir.If:
		otherwise := f.newLabel()
		f.branch(s.Cond, false, otherwise)
		f.block(s.Then)
		if len(s.Else) == 0 {
			f.place(otherwise)
			return
		}
		f.alternative(otherwise, func() { f.block(s.Else) })
	case *ir.While:
		f.loop(s)
	case *ir.Check:
		f.check(s)
	}
}

// alternative emits code at l that the code before it jumps over.
func (f *function) alternative(l label, emit func()) {
	end := f.newLabel()
	f.jump(end)
	f.place(l)
	emit()
	f.place(end)
}

func (f *function) bind(v *ir.Var, value ir.Expr) {
	if f.unpacked[v.Slot] {
		f.bindUnpacked(v, value)
		return
	}
	f.into(f.homes[v.Slot], value)
	f.setFlag(v, 1)
}

func (f *function) returnStatement(s *ir.Return) {
	if f.ensures == 0 {
		f.leave(s.Value)
		return
	}
	if s.Value != nil {
		f.bind(f.ir.Result, s.Value)
	}
	f.jump(f.ensures)
}

func (f *function) check(s *ir.Check) {
	failed := f.newLabel()
	top := f.top
	outer := f.handler // of a check in which this one is inlined
	f.handler = failed
	if s.Value != nil {
		f.bind(s.Value, s.Call)
	} else {
		f.operand(s.Call)
	}
	f.handler = outer
	f.release(top)
	f.block(s.Ok)
	f.alternative(failed, func() {
		f.emit(vm.Instr{Op: vm.OpReason, A: f.homes[s.Reason.Slot]})
		f.setFlag(s.Reason, 1)
		f.block(s.Failed)
	})
}

// loop emits the test twice, so that a turn takes one jump.
func (f *function) loop(s *ir.While) {
	if s.Source != nil && f.memoises(s.Source) {
		f.memos[s.Source] = f.temps(vm.MemoSize)
		f.emit(vm.Instr{Op: vm.OpNumber, A: f.memos[s.Source] + vm.MemoValid})
	}
	turn, done := f.newLabel(), f.newLabel()
	f.clauses(s.Invariants)
	f.branch(s.Cond, false, done)
	f.place(turn)
	f.step(s.Line)
	f.block(s.Body)
	f.clauses(s.Invariants)
	f.branch(s.Cond, true, turn)
	f.place(done)
}

// memoises reports whether the value of s is kept from one test to the next.
func (f *function) memoises(s *ir.Source) bool { return s.Steady && !f.Off.Has(optimisation.Memos) }

// recall evaluates a steady source, unless its memo can stand in for that.
func (f *function) recall(s *ir.Source) reg {
	memo := f.memos[s]
	done := f.newLabel()
	f.emit(vm.Instr{Op: vm.OpRecall, A: memo, C: int32(done)})
	f.into(memo+vm.MemoValue, s.X)
	f.emit(vm.Instr{Op: vm.OpRemember, A: memo, K: vm.Bool(s.MayHoldFunc)})
	f.place(done)
	return memo + vm.MemoValue
}
