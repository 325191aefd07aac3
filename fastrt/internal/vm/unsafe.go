package vm

import (
	"reflect"
	"unsafe"
)

// This file holds all of the runtime's unsafe code. It rests on seven invariants.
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
//  6. A record is followed in its allocation by nums numbers and then refs pointers,
//     which the collector knows as such. Only [Shape.lay] and [Shape.fromBatch] make
//     one with any, the counts never change, and each access tests them.
//  7. A batch is allocated as numbers, so the collector follows no pointer in it.
//     Its records have none. Its texts point only at their own bytes, since a short
//     text is never given another buffer, nor marks.
//
// unsafe_test.go holds the layouts that 4, 6 and 7 assume.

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

func (r *record) object() *Object { return (*Object)(unsafe.Pointer(r)) }

const (
	recordSize  = unsafe.Sizeof(record{})
	recordWords = int(recordSize / numSize)
	noSuchField = "vm: a record has no such field"
)

func (r *record) num(i uint32) *int64 {
	if i >= r.nums {
		panic(noSuchField)
	}
	return (*int64)(unsafe.Add(unsafe.Pointer(r), recordSize+uintptr(i)*numSize))
}

func (r *record) ref(i uint32) **Object {
	if i >= r.refs {
		panic(noSuchField)
	}
	return (**Object)(unsafe.Add(unsafe.Pointer(r), recordSize+uintptr(r.nums)*numSize+uintptr(i)*refSize))
}

// fromBatch returns a blank record from the current batch, which is not used up.
func (s *Shape) fromBatch() *record {
	left := len(s.spare) - recordWords - int(s.blank.nums)
	r := (*record)(unsafe.Pointer(&s.spare[left]))
	s.spare = s.spare[:left]
	*r = s.blank
	return r
}

// lay works out how the records of s lie in memory, and so how to allocate one.
func (s *Shape) lay() {
	nums, refs := len(s.Nums), len(s.Refs)
	s.blank.nums, s.blank.refs = uint32(nums), uint32(refs)
	switch {
	case refs == 0: // they come in batches
	case nums < len(allocators) && refs <= len(allocators[0]):
		s.allocate = allocators[nums][refs-1]
	default:
		cell := reflect.StructOf([]reflect.StructField{
			{Name: "Record", Type: reflect.TypeFor[record]()},
			{Name: "Nums", Type: reflect.ArrayOf(nums, reflect.TypeFor[int64]())},
			{Name: "Refs", Type: reflect.ArrayOf(refs, reflect.TypeFor[*Object]())},
		})
		s.allocate = func() *record { return (*record)(reflect.New(cell).UnsafePointer()) }
	}
}

// newTextBatch returns blank short texts, in one allocation.
func newTextBatch() []shortText {
	words := new([textsPerBatch * unsafe.Sizeof(shortText{}) / numSize]int64)
	return (*[textsPerBatch]shortText)(unsafe.Pointer(words))[:]
}

// String returns the text without copying it.
func (t *Text) String() string { return view(t.bytes) }

// view returns b as a string, which must be dropped before b is overwritten.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
