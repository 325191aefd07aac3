package vm

import "unsafe"

// This file holds all of the runtime's unsafe code. It rests on six invariants.
//
//  1. Every register that an instruction names is below its function's frame
//     size. [Program.verify] checks this, and that the operands to which the
//     format gives no role are 0.
//  2. A running function's whole frame lies within both banks, which are of one
//     length. A call makes room for its reach before it moves the frame, and
//     verify checks that the reach covers the callee's frame.
//  3. Control never leaves a function except by a call or a return: jumps and
//     handlers stay inside it, its last instruction does not fall through, and
//     a call lands on an entry. verify checks these too.
//  4. An Object's kind never changes, and names the struct that it starts. Only
//     the constructors in this package set it, and each cast below tests it, so
//     a wrongly typed program panics and corrupts nothing.
//  5. The bytes of a Text are never overwritten; it only grows at its end.
//     A [view] of any other bytes is only lent, for the length of a call.
//  6. A flat record is an Object and then length numbers, all within one
//     []int64. Only [newFlat] makes one, and its length never changes. An Object
//     holds no pointer, which the collector would miss there.
//
// unsafe_test.go holds the layouts that 4 and 6 assume.

// A frame is the registers of one call, in each bank.
type frame struct {
	nums, refs unsafe.Pointer
}

const (
	numSize = unsafe.Sizeof(int64(0))
	refSize = unsafe.Sizeof((*Object)(nil))
)

func frameAt(nums []int64, refs []*Object, base int) frame {
	return frame{unsafe.Pointer(&nums[base]), unsafe.Pointer(&refs[base])}
}

func (f frame) num(r int32) *int64     { return (*int64)(unsafe.Add(f.nums, int(r)*int(numSize))) }
func (f frame) float(r int32) *float64 { return (*float64)(unsafe.Add(f.nums, int(r)*int(numSize))) }
func (f frame) ref(r int32) **Object   { return (**Object)(unsafe.Add(f.refs, int(r)*int(refSize))) }

// shift returns the frame that starts by registers further on.
func (f frame) shift(by int32) frame {
	return frame{unsafe.Add(f.nums, int(by)*int(numSize)), unsafe.Add(f.refs, int(by)*int(refSize))}
}

// upTo returns how many registers g starts after f.
func (f frame) upTo(g frame) int64 { return int64((uintptr(g.nums) - uintptr(f.nums)) / numSize) }

func (in *Instr) next() *Instr { return (*Instr)(unsafe.Add(unsafe.Pointer(in), unsafe.Sizeof(*in))) }

// target returns the instruction that is C further on.
func (in *Instr) target() *Instr {
	return (*Instr)(unsafe.Add(unsafe.Pointer(in), int(in.C)*int(unsafe.Sizeof(*in))))
}

// indexIn returns the position of in within code.
func (in *Instr) indexIn(code []Instr) int {
	return int((uintptr(unsafe.Pointer(in)) - uintptr(unsafe.Pointer(&code[0]))) / unsafe.Sizeof(*in))
}

func (in *Instr) floatK() float64 { return *(*float64)(unsafe.Pointer(&in.K)) }

const wrongKind = "vm: an operand is of the wrong kind"

func (o *Object) text() *Text {
	if o.kind != KindText {
		panic(wrongKind)
	}
	return (*Text)(unsafe.Pointer(o))
}

func (o *Object) list() *list {
	if o.kind != KindList {
		panic(wrongKind)
	}
	return (*list)(unsafe.Pointer(o))
}

func (o *Object) table() *table {
	if o.kind != KindMap {
		panic(wrongKind)
	}
	return (*table)(unsafe.Pointer(o))
}

// record also serves for a function value, which is a record of its captures.
func (o *Object) record() *record {
	if o.kind-KindRecord > KindFunc-KindRecord {
		panic(wrongKind)
	}
	return (*record)(unsafe.Pointer(o))
}

// headerWords is how many numbers an Object takes the place of.
const headerWords = int((unsafe.Sizeof(Object{}) + numSize - 1) / numSize)

// newFlat makes words, which must be zero, into a flat record.
func newFlat(words []int64, shape int32) *Object {
	_ = words[headerWords-1]
	o := (*Object)(unsafe.Pointer(&words[0]))
	o.kind, o.shape, o.length = kindFlat, shape, len(words)-headerWords
	return o
}

// numbers returns the scalar fields of a record, flat or not.
func (o *Object) numbers() []int64 {
	if o.kind == kindFlat {
		return unsafe.Slice((*int64)(unsafe.Pointer(o)), headerWords+o.length)[headerWords:]
	}
	return o.record().nums
}

// number is numbers()[i], with one test fewer.
func (o *Object) number(i int) int64 {
	if o.kind == kindFlat && uint(i) < uint(o.length) {
		return *(*int64)(unsafe.Add(unsafe.Pointer(o), (headerWords+i)*int(numSize)))
	}
	return o.record().nums[i]
}

// String returns the text without copying it.
func (t *Text) String() string { return view(t.bytes) }

// view returns b as a string, which must be dropped before b is overwritten.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
