package compile

import (
	"math"
	"math/bits"
	"slices"

	"lockstep/fastrt/internal/ir"
	"lockstep/fastrt/internal/optimisation"
	"lockstep/fastrt/internal/types"
	"lockstep/fastrt/internal/vm"
)

// operand returns a register that holds e: its own if it is a variable, and
// otherwise a new temporary.
func (f *function) operand(e ir.Expr) reg { return f.operandFor(noReg, e) }

// operandFor is operand for the first operand of an instruction that will write
// dst. If that is a temporary, it serves for both.
func (f *function) operandFor(dst reg, e ir.Expr) reg {
	f.line = e.Line()
	if home, ok := f.held(e); ok {
		return home
	}
	if e, ok := e.(*ir.Source); ok {
		if f.memoises(e) {
			return f.recall(e)
		}
		return f.operandFor(dst, e.X)
	}
	r := f.scratch(dst)
	f.into(r, e)
	return r
}

// held returns the register of e, if it is a variable or a field of an unpacked one.
func (f *function) held(e ir.Expr) (home reg, ok bool) {
	switch e := e.(type) {
	case *ir.Read:
		if e.Unsure {
			f.emitAt(e, vm.Instr{Op: vm.OpNeedSet, A: f.flags[e.Var.Slot], K: f.text(e.Var.Name)})
		}
		return f.homes[e.Var.Slot], true
	case *ir.Select:
		return f.fieldHome(e)
	}
	return 0, false
}

// scratch returns dst if it is a temporary, and otherwise a new one.
func (f *function) scratch(dst reg) reg {
	if dst == noReg || f.isVariable(dst) {
		return f.temp()
	}
	return dst
}

// into evaluates e into dst. A variable's register is written only once nothing
// more can be read from it, and not at all if e fails.
func (f *function) into(dst reg, e ir.Expr) {
	defer f.release(f.top)
	f.line = e.Line()
	if bits, ok := constant(e); ok {
		f.emit(vm.Instr{Op: vm.OpNumber, A: dst, K: bits})
		return
	}
	if home, ok := f.held(e); ok {
		f.move(dst, home, e.Type())
		return
	}
	switch e := e.(type) {
	case *ir.Text:
		f.emit(vm.Instr{Op: vm.OpConst, A: dst, K: f.text(e.Value)})
	case *ir.Unary:
		f.unary(dst, e)
	case *ir.Binary:
		f.binary(dst, e)
	case *ir.List:
		f.list(dst, e)
	case *ir.Map:
		f.mapValue(dst, e)
	case *ir.Record:
		f.record(dst, e)
	case *ir.Select:
		f.selectField(dst, e)
	case *ir.Closure:
		f.closure(dst, e)
	case *ir.Call:
		f.call(dst, e)
	case *ir.Apply:
		f.apply(dst, e)
	case *ir.Builtin:
		f.builtin(dst, e)
	}
}

// constant returns the bits of e if it is a scalar literal, perhaps negated.
func constant(e ir.Expr) (bits int64, ok bool) {
	switch e := e.(type) {
	case *ir.Number:
		return e.Bits, true
	case *ir.Source:
		return constant(e.X)
	case *ir.Unary:
		if literal, ok := e.X.(*ir.Number); ok && e.Op == "-" {
			if e.Type() == types.Float {
				return literal.Bits ^ floatSign, true
			}
			return vm.Sub(0, literal.Bits)
		}
	}
	return 0, false
}

const floatSign = math.MinInt64

func (f *function) move(dst, src reg, t *types.Type) {
	switch {
	case dst == src:
	case isScalar(t):
		f.emit(vm.Instr{Op: vm.OpMoveNum, A: dst, B: src})
	default:
		f.emit(vm.Instr{Op: vm.OpMove, A: dst, B: src})
	}
}

// tag makes the value in r, of type t, say what it is.
func (f *function) tag(r reg, t *types.Type) reg {
	if isScalar(t) {
		f.emit(vm.Instr{Op: vm.OpTag, A: r, Kind: kindOf(t)})
	}
	return r
}

func (f *function) unary(dst reg, e *ir.Unary) {
	switch kindOf(e.Type()) {
	case vm.KindBool:
		f.truth(dst, e)
	case vm.KindFloat:
		f.emitAt(e, vm.Instr{Op: vm.OpNegF, A: dst, B: f.operandFor(dst, e.X)})
	case vm.KindAny:
		f.onTaggedAmount(dst, e, vm.Instr{Op: vm.OpNeg, B: f.operand(e.X)})
	default:
		f.emitAt(e, vm.Instr{Op: vm.OpNeg, A: dst, B: f.operandFor(dst, e.X)})
	}
}

// onTaggedAmount emits in, which works out e from an amount in B whose currency
// is a variable. The result goes to dst with that amount's tag.
func (f *function) onTaggedAmount(dst reg, e ir.Expr, in vm.Instr) {
	in.A = f.temp()
	f.append(vm.Instr{Op: vm.OpMove, A: in.A, B: in.B})
	f.emitAt(e, in)
	f.move(dst, in.A, e.Type())
}

// arithmetic has each operator's instructions for Ints and for Floats.
var arithmetic = map[string]struct {
	ints, floats vm.Op
	commutes     bool
}{
	"+": {vm.OpAdd, vm.OpAddF, true},
	"-": {vm.OpSub, vm.OpSubF, false},
	"*": {vm.OpMul, vm.OpMulF, true},
	"/": {vm.OpDiv, vm.OpDivF, false},
	"%": {ints: vm.OpMod},
}

func (f *function) binary(dst reg, e *ir.Binary) {
	switch kindOf(e.Type()) {
	case vm.KindBool:
		f.truth(dst, e)
		return
	case vm.KindText:
		f.concat(dst, e)
		return
	case vm.KindAny:
		in := vm.Instr{Op: arithmetic[e.Op].ints, B: f.operand(e.X), C: f.operand(e.Y)}
		if !isMoney(e.X.Type()) {
			in.B, in.C = in.C, in.B
		}
		f.onTaggedAmount(dst, e, in)
		return
	}
	row, x, y := arithmetic[e.Op], e.X, e.Y
	in := vm.Instr{Op: row.ints, A: dst}
	if kindOf(e.Type()) == vm.KindFloat {
		in.Op = row.floats
	}
	if _, ok := constant(x); ok && row.commutes {
		x, y = y, x
	}
	in.B = f.operandFor(dst, x)
	if f.Off.Has(optimisation.Superinstructions) || !immediate(&in, y) {
		in.C = f.operand(y)
	}
	f.emitAt(e, f.fuseProduct(in))
}

// immediate gives in the form that has y built in, if there is one.
func immediate(in *vm.Instr, y ir.Expr) bool {
	k, ok := constant(y)
	switch powerOfTwo := k > 0 && k&(k-1) == 0; {
	case !ok:
		return false
	case in.Op == vm.OpAdd:
		in.Op = vm.OpAddK
	case in.Op == vm.OpSub:
		in.Op = vm.OpSubK
	case in.Op == vm.OpMul:
		in.Op = vm.OpMulK
	case in.Op == vm.OpDiv && powerOfTwo: // a shift rounds down too
		in.Op = vm.OpShift
		k = int64(bits.TrailingZeros64(uint64(k)))
	case in.Op == vm.OpMod && powerOfTwo:
		in.Op = vm.OpMask
		k = k - 1
	case in.Op == vm.OpDiv && k > 0:
		in.Op = vm.OpDivK
	case in.Op == vm.OpMod && k > 0:
		in.Op = vm.OpModK
	case in.Op == vm.OpAddF:
		in.Op = vm.OpAddFK
	case in.Op == vm.OpSubF:
		in.Op = vm.OpAddFK
		k = k ^ floatSign
	case in.Op == vm.OpMulF:
		in.Op = vm.OpMulFK
	default:
		return false
	}
	in.K = k
	return true
}

func (f *function) concat(dst reg, e *ir.Binary) {
	in := vm.Instr{Op: vm.OpConcat, A: dst, B: f.operandFor(dst, e.X), C: f.operand(e.Y)}
	if kindOf(e.X.Type()) != kindOf(e.Y.Type()) {
		in.Op = vm.OpJoin
		f.tag(in.B, e.X.Type())
		f.tag(in.C, e.Y.Type())
	}
	f.emitAt(e, in)
}

// list builds a list an item at a time, so that a long one needs no long frame.
func (f *function) list(dst reg, e *ir.List) {
	r := f.scratch(dst)
	kind := kindOf(e.Type().Last())
	f.emit(vm.Instr{Op: vm.OpList, A: r, Kind: kind, K: int64(len(e.Items))})
	for _, item := range e.Items {
		top := f.top
		f.emit(forKind(vm.Instr{Op: vm.OpPush, A: r, B: r, C: f.operand(item)}, kind))
		f.release(top)
	}
	f.built(dst, r, e)
}

func (f *function) mapValue(dst reg, e *ir.Map) {
	r := f.scratch(dst)
	kind := kindOf(e.Type().Last())
	f.emit(vm.Instr{Op: vm.OpMap, A: r, Kind: kindOf(e.Type().Args[0])})
	for entry := range slices.Chunk(e.Items, 2) {
		top := f.top
		f.emit(vm.Instr{Op: vm.OpPut, Kind: kind, A: r, B: r, C: f.operand(entry[0]), K: int64(f.operand(entry[1]))})
		f.release(top)
	}
	f.built(dst, r, e)
}

// built charges for the literal e, which is in r, and moves it to dst.
func (f *function) built(dst, r reg, e ir.Expr) {
	f.line = e.Line()
	f.charge(r)
	f.move(dst, r, e.Type())
}

// A selection is the reading of a field from a record that is a variable, or a
// field of one at any depth.
type selection struct {
	from ir.Expr
	pc   int
}

// isPath reports whether e is a variable that is surely set, or a field of one at any depth.
func isPath(e ir.Expr) bool {
	for range maxPlace {
		switch x := e.(type) {
		case *ir.Read:
			return !x.Unsure
		case *ir.Select:
			e = x.X
		default:
			return false
		}
	}
	return false
}

func (f *function) selectField(dst reg, e *ir.Select) {
	field := f.layout(e.X.Type()).fields[e.Field]
	in := vm.Instr{Op: vm.OpFieldRef, A: dst, B: f.operandFor(dst, e.X), K: int64(field.Index)}
	if field.Kind.Scalar() {
		in.Op = vm.OpFieldNum
	}
	if isPath(e.X) {
		if f.selected == nil {
			f.selected = map[*types.Type]selection{}
		}
		f.selected[e.X.Type()] = selection{e.X, f.pc()}
	}
	f.emitOn(&step{field: e.Field + 1}, in)
}

// record builds a record. If its fields draw on another of the same type, it is
// likely an update, and may reuse that one.
func (f *function) record(dst reg, e *ir.Record) {
	layout := f.layout(e.Type())
	start := f.pc()
	shape := &vm.Shape{
		Name: e.Type().Name, Fields: layout.fields, Order: e.Fields,
		Nums: make([]reg, layout.nums), Refs: make([]reg, layout.refs),
	}
	for i, value := range e.Values {
		if field := layout.fields[e.Fields[i]]; field.Kind.Scalar() {
			shape.Nums[field.Index] = f.operand(value)
		} else {
			shape.Refs[field.Index] = f.operand(value)
		}
	}
	in := vm.Instr{Op: vm.OpRecord, A: dst}
	if latest, ok := f.selected[e.Type()]; ok && latest.pc >= start {
		// A record that is to be one of the fields cannot also be reused.
		if old := f.operand(latest.from); !slices.Contains(shape.Refs, old) {
			in.Op, in.B = vm.OpRebuild, old
		}
	}
	in.K = f.shape(shape, hand)
	f.emit(in)
}

// shape adds a shape for the next instruction to use. m is what that does with its objects.
func (f *function) shape(shape *vm.Shape, m manner) int64 {
	for _, r := range shape.Refs {
		f.note(r, m)
	}
	return add(&f.out.Shapes, shape)
}

func (f *function) closure(dst reg, e *ir.Closure) {
	code := &f.function(e.Func).Func
	if len(e.Captures) == 0 {
		f.emit(vm.Instr{Op: vm.OpConst, A: dst, K: add(&f.out.Consts, vm.FuncValue(f.shape(&vm.Shape{Func: code}, retain)))})
		return
	}
	vars := make([]*ir.Var, len(e.Captures))
	for i, read := range e.Captures {
		vars[i] = read.Var
	}
	shape := f.captureShape(e.Func, vars)
	shape.Func = code
	f.emit(vm.Instr{Op: vm.OpClosure, A: dst, K: f.shape(shape, retain)})
}
