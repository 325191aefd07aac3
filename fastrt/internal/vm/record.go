package vm

import (
	"slices"

	"lockstep/fastrt/internal/optimisation"
)

// A record is the start of a record or a function value. It is laid out as an
// [Object] is, but for the length. Its fields, or its captures, follow it in memory:
// first the numbers and then the objects.
type record struct {
	kind       Kind
	shared     bool
	shape      int32
	nums, refs uint32 // how many it has of each
}

// A Shape belongs to one expression that builds records or function values.
type Shape struct {
	// Nums and Refs are the registers from which the object is filled.
	Nums, Refs []int32

	// Name and Fields describe a record. Order is the order in which the
	// expression gives the fields, and so in which they are written.
	Name   string
	Fields []Field
	Order  []int

	// Func is set for a function value, and Captures if it is sure to capture
	// something. Each variable that may be unset has a flag, at the index in
	// Nums that Flags gives.
	Func     *Func
	Captures bool
	Flags    []int

	// These are set when the first is built.
	blank    record
	allocate func() *record // nil if it holds no objects, and so comes in batches
	spare    []int64        // what is left of the latest batch
	batch    int            // how many records that had
}

// A Field is a field of a record, at Index in the bank for its kind.
type Field struct {
	Name  string
	Kind  Kind
	Index int32
}

// maxBatch bounds the dead records that one live one can keep in memory.
const maxBatch = 32

// allocators has a function for each small count of numbers, and then of objects from 1.
var allocators = [...][6]func() *record{
	allocatorsWith[[0]int64](), allocatorsWith[[1]int64](), allocatorsWith[[2]int64](), allocatorsWith[[3]int64](),
	allocatorsWith[[4]int64](), allocatorsWith[[5]int64](), allocatorsWith[[6]int64](),
}

func allocatorsWith[Nums any]() [6]func() *record {
	return [...]func() *record{
		newRecord[Nums, [1]*Object], newRecord[Nums, [2]*Object], newRecord[Nums, [3]*Object],
		newRecord[Nums, [4]*Object], newRecord[Nums, [5]*Object], newRecord[Nums, [6]*Object],
	}
}

func newRecord[Nums, Refs any]() *record {
	return &new(struct {
		record
		_ Nums
		_ Refs
	}).record
}

// blank returns a new record of shape s, which has the given index.
func (m *Machine) blank(s *Shape, index int32) *record {
	if s.blank.kind == KindAny {
		s.blank = record{kind: KindRecord, shape: index}
		if s.Func != nil {
			s.blank.kind = KindFunc
		}
		s.lay()
	}
	if s.allocate != nil {
		r := s.allocate()
		*r = s.blank
		return r
	}
	if len(s.spare) == 0 {
		s.batch = min(2*s.batch+1, maxBatch)
		if m.Off.Has(optimisation.Batches) {
			s.batch = 1
		}
		s.spare = make([]int64, s.batch*(recordWords+len(s.Nums)))
	}
	return s.fromBatch()
}

// build carries out an OpRecord, OpRebuild or OpClosure that must allocate.
func (m *Machine) build() {
	in, f := m.ip, m.frame
	s := m.Shapes[in.K]
	r := m.blank(s, int32(in.K))
	for i, reg := range s.Nums {
		*r.num(uint32(i)) = *f.num(reg)
	}
	for i, reg := range s.Refs {
		field := *f.ref(reg)
		*r.ref(uint32(i)) = field
		if in.Op == OpClosure && field != nil { // an unset capture may be nil
			field.shared = true
		}
	}
	*f.ref(in.A) = r.object()
}

// FuncValue returns the function value of a shape that has no captures.
func FuncValue(shape int64) *Object {
	r := &record{kind: KindFunc, shape: int32(shape)}
	return r.object()
}

// captured reports whether the function value o captured anything.
func (m *Machine) captured(o *Object) bool {
	s := m.Shapes[o.shape]
	return s.Captures || slices.ContainsFunc(s.Flags, func(flag int) bool { return *o.record().num(uint32(flag)) != 0 })
}

// funcOf returns the function of the function value o.
func (m *Machine) funcOf(o *Object) *Func { return m.Shapes[o.shape].Func }

func (m *Machine) field(o *Object, field Field) Value {
	if field.Kind.Scalar() {
		return Value{*o.record().num(uint32(field.Index)), &m.tags[field.Kind]}
	}
	return Value{Ref: *o.record().ref(uint32(field.Index))}
}
