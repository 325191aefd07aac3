package compile

import (
	"lockstep/fastrt/internal/optimisation"
	"lockstep/fastrt/internal/vm"
)

// This file folds an instruction that is about to be emitted and the one before it into one.

// latest returns the latest instruction, if the next may be fused with it: if
// nothing else leads to the next. Otherwise it returns an OpHalt.
func (f *function) latest() vm.Instr {
	if f.pc() == f.Entry || f.pc() == f.labelled || f.Off.Has(optimisation.Superinstructions) {
		return vm.Instr{Op: vm.OpHalt}
	}
	return f.out.Code[f.pc()-1]
}

// retract removes the latest instruction, which uses no object, and returns its site.
func (f *function) retract() vm.Site {
	latest := f.pc() - 1
	site := f.out.Sites[latest]
	f.out.Code, f.out.Sites = f.out.Code[:latest], f.out.Sites[:latest]
	return site
}

var afterIncrement = map[vm.Op]vm.Op{vm.OpIfLt: vm.OpNext, vm.OpIfLtK: vm.OpNextK, vm.OpIfLtLength: vm.OpNextLength}

// fuseIncrement folds test into the latest instruction if that adds 1 to what
// it tests, as at the end of most loops. The line stays that of the addition,
// which alone can go wrong.
func (f *function) fuseIncrement(test vm.Instr) bool {
	fused, ok := afterIncrement[test.Op]
	if !ok || f.latest() != (vm.Instr{Op: vm.OpAddK, A: test.A, B: test.A, K: 1}) {
		return false
	}
	site := f.retract()
	test.Op = fused
	f.emit(test)
	f.out.Sites[f.pc()-1] = site
	return true
}

// fuseMask returns test, or else what takes the place of both it and a remainder
// by a power of two that it compares with 0.
func (f *function) fuseMask(test vm.Instr) vm.Instr {
	mask := f.latest()
	withZero := (test.Op == vm.OpIfEqK || test.Op == vm.OpIfNeK) && test.K == 0
	if !withZero || mask.Op != vm.OpMask || mask.A != test.A || f.isVariable(mask.A) {
		return test
	}
	f.retract()
	return vm.Instr{Op: vm.OpIfMask, JumpIf: test.Op == vm.OpIfEqK, A: mask.B, C: test.C, K: mask.K}
}

// fuseProduct returns in, or else what takes the place of both it and a product of
// Floats that it adds.
func (f *function) fuseProduct(in vm.Instr) vm.Instr {
	product := f.latest()
	if in.Op != vm.OpAddF || product.Op != vm.OpMulF || product.A != in.B && product.A != in.C || f.isVariable(product.A) {
		return in
	}
	other := in.B
	if other == product.A {
		other = in.C
	}
	f.retract()
	return vm.Instr{Op: vm.OpMulAddF, A: in.A, B: product.B, C: product.C, K: int64(other)}
}
