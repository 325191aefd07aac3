package compile

import "lockstep/fastrt/internal/vm"

// An access is an instruction's use of the object in a register.
type access struct {
	pc     int32 // from the function's entry
	reg    reg
	manner manner
	// temporary says that the register holds no variable, and so that this is the
	// only access that can hand its object on.
	temporary bool
	// mark is the instruction whose Keep marks the object as shared for this
	// access, or noMark if that takes an OpShare.
	mark int32
	part *step      // what is extracted or replaced
	to   *ownership // the parameter that the object is an argument for, if any
}

const noMark = -1

// A manner is what an access does with its object.
type manner uint8

const (
	glance  manner = iota + 1 // reads its length, keys or scalars, and no object in it
	extract                   // puts a part of it in the instruction's A
	read                      // may read all of it
	retain                    // may also mark it, or a part, as shared and hold on to that

	// These take the object for their own, unless it is marked as shared first.
	hand   // stores it, returns it, or passes it to a function that owns it
	update // changes it, and may replace a part
	reuse  // makes a new record in its place
)

func (m manner) takes() bool { return m >= hand }

// manners has, for each operation that uses objects, what it does with those in A,
// B, C and K. Registers that are no operand are noted where the code is made.
var manners = [256]struct{ a, b, c, k manner }{
	vm.OpMove:   {b: hand},
	vm.OpApply:  {c: read},
	vm.OpReturn: {a: hand},
	vm.OpFail:   {a: read},
	vm.OpCharge: {a: glance},

	vm.OpIfLtLength: {b: glance},
	vm.OpNextLength: {b: glance},
	vm.OpIfEqText:   {a: read, b: read},
	vm.OpIfLtText:   {a: read, b: read},
	vm.OpIfEqual:    {a: read, b: read},

	vm.OpLength: {b: glance},
	vm.OpConcat: {b: update, c: read},
	vm.OpJoin:   {b: update, c: read},
	vm.OpCodeAt: {b: read},

	vm.OpGetNum:  {b: glance},
	vm.OpGet:     {b: extract},
	vm.OpPushNum: {b: update},
	vm.OpPush:    {b: update, c: hand},
	vm.OpSetNum:  {b: update},
	vm.OpSet:     {b: update, k: hand},
	vm.OpPop:     {b: update},
	vm.OpSlice:   {b: update},

	vm.OpLookup: {b: extract, c: read},
	vm.OpGetOr:  {b: extract, c: read, k: retain},
	vm.OpHas:    {b: glance, c: read},
	vm.OpPut:    {b: update, c: read, k: hand},
	vm.OpKeys:   {b: glance},

	vm.OpRebuild:  {b: reuse},
	vm.OpFieldNum: {b: glance},
	vm.OpFieldRef: {b: extract},
}

// noteOperands notes the accesses of in, which is the next instruction. part is
// what it extracts from B, or replaces there, if that is known.
func (f *function) noteOperands(in vm.Instr, part *step) {
	m := manners[in.Op]
	if in.Kind.Scalar() { // of the items
		m.k = 0
		if in.Op == vm.OpPush {
			m.c = 0
		}
		if m.b == extract {
			m.b = glance
		}
	}
	if m.b == extract && part == nil {
		part = anyItem
	}
	f.note(in.A, m.a)
	if a := f.note(in.B, m.b); a != nil {
		a.mark = a.pc
		a.part = part
	}
	f.note(in.C, m.c)
	f.note(reg(in.K), m.k)
}

// note records that the next instruction uses the object in r, unless m is 0.
// The result is good until the next note.
func (f *function) note(r reg, m manner) *access {
	if m == 0 {
		return nil
	}
	if last := len(f.accesses) - 1; last > maxAnalysed && f.accesses[last].to == nil && !f.accesses[last].mayNeedMark() {
		f.accesses = f.accesses[:last] // only an analysis would look at it
	}
	a := access{pc: f.offset(), reg: r, manner: m, temporary: !f.isVariable(r), mark: noMark}
	return &f.accesses[add(&f.accesses, a)]
}
