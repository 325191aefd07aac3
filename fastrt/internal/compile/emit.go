package compile

import (
	"lockstep/fastrt/internal/ir"
	"lockstep/fastrt/internal/vm"
)

// A reg is a register. A function's come in this order: its parameters; its other
// variables; their flags and entry values, where needed; then a stack of
// temporaries, and of the variables of inlined functions.
type reg = int32

const noReg reg = -1

// A label is a place in a function's code. The zero label is no place.
type label int32

// A function is the state of compiling one function.
type function struct {
	*compiler
	vm.Func
	body
	inlining bool // whether it inlines its small callees

	top   reg    // the first free register
	named []bool // by register below top: whether it holds a variable

	line    int32 // of the next instruction
	handler label // where a failure goes; none if it leaves the function

	labels   []int // positions in out.Code, by label less 1
	labelled int   // the position of the latest label
	calls    []callSite

	owns     []ownership // by parameter
	accesses []access    // in the order of the code
}

type callSite struct {
	pc     int
	callee *function
}

// pc returns the position of the next instruction.
func (f *function) pc() int { return len(f.out.Code) }

// offset is pc counted from the function's entry.
func (f *function) offset() int32 { return int32(f.pc() - f.Entry) }

func (f *function) isVariable(r reg) bool { return f.named[r] }

// emit appends an instruction. Until [function.finish], a jump's C is a label.
func (f *function) emit(in vm.Instr) { f.emitOn(nil, in) }

// emitOn is emit for an instruction that extracts or replaces a part of B.
func (f *function) emitOn(part *step, in vm.Instr) {
	f.noteOperands(in, part)
	f.append(in)
}

// append is emit for an instruction that takes no object, whatever its operation.
func (f *function) append(in vm.Instr) {
	site := vm.Site{Line: f.line, Within: f.within}
	if in.Op.Format().Fails {
		site.Handler = int32(f.handler)
	}
	f.out.Code = append(f.out.Code, in)
	f.out.Sites = append(f.out.Sites, site)
}

// emitAt appends the instruction that carries out e.
func (f *function) emitAt(e ir.Expr, in vm.Instr) {
	f.line = e.Line()
	f.emit(in)
}

func (f *function) newLabel() label { return label(add(&f.labels, -1) + 1) }

// place puts l at the next instruction.
func (f *function) place(l label) {
	f.labelled = f.pc()
	f.labels[l-1] = f.labelled
}

func (f *function) jump(to label) { f.emit(vm.Instr{Op: vm.OpJump, C: int32(to)}) }

// dropJump removes the latest instruction if it only jumps to l, which is to be placed next.
func (f *function) dropJump(l label) {
	latest := f.pc() - 1
	if latest >= f.Entry && f.labelled != f.pc() && f.out.Code[latest] == (vm.Instr{Op: vm.OpJump, C: int32(l)}) {
		f.retract()
	}
}

// temp takes the next free register.
func (f *function) temp() reg { return f.temps(1) }

func (f *function) temps(n reg) reg { return f.take(n, false) }

// variables takes the next n free registers, for variables.
func (f *function) variables(n int) reg { return f.take(reg(n), true) }

func (f *function) take(n reg, named bool) reg {
	f.named = append(f.named[:f.top], make([]bool, n)...)
	for r := range n {
		f.named[f.top+r] = named
	}
	f.top += n
	f.Frame = max(f.Frame, f.top)
	return f.top - n
}

// release frees the registers from top on.
func (f *function) release(top reg) { f.top = top }

// step counts a step at line, if steps are counted.
func (f *function) step(line int32) {
	f.line = line
	if f.Steps {
		f.emit(vm.Instr{Op: vm.OpStep})
	}
}

// charge counts the size of the object in r, if size is limited.
func (f *function) charge(r reg) {
	if f.Size {
		f.emit(vm.Instr{Op: vm.OpCharge, A: r})
	}
}

// finish turns labels into distances.
func (f *function) finish() {
	f.End = f.pc()
	for pc := f.Entry; pc < f.End; pc++ {
		if in := &f.out.Code[pc]; in.Op.Format().C == vm.Jumps {
			in.C = int32(f.labels[in.C-1] - pc)
		}
		if site := &f.out.Sites[pc]; site.Handler != 0 {
			site.Handler = int32(f.labels[site.Handler-1] - pc)
		}
	}
}

// link completes the calls, once every function has its place and its frame.
func (f *function) link() {
	for _, call := range f.calls {
		in := &f.out.Code[call.pc]
		in.C = int32(call.callee.Entry - call.pc)
		in.K = int64(in.B + call.callee.Frame)
	}
}
