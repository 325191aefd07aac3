package vm

import (
	"slices"

	"lockstep/fastrt/internal/optimisation"
)

// A record is a record or a function value. Its fields, or its captures, are
// split by bank. A record with only scalars is flat instead: see [newFlat].
type record struct {
	Object
	nums []int64
	refs []*Object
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

	// spare is what is left of the latest batch of flat records. A batch holds no
	// pointers, so the collector neither scans it nor keeps anything else for it.
	spare []int64
	batch int // how many records it had
}

// A Field is a field of a record, at Index in the bank for its kind.
type Field struct {
	Name  string
	Kind  Kind
	Index int32
}

// maxBatch bounds the dead records that one live one can keep in memory.
const maxBatch = 32

// flat returns a flat record from the current batch, which is not used up.
func (s *Shape) flat(index int32) *Object {
	left := len(s.spare) - headerWords - len(s.Nums)
	words := s.spare[left:]
	s.spare = s.spare[:left]
	return newFlat(words, index)
}

// allocate returns a blank object of shape s, which has the given index.
func (m *Machine) allocate(s *Shape, index int32) *Object {
	head := Object{kind: KindRecord, shape: index}
	switch {
	case s.Func != nil:
		head.kind = KindFunc
	case len(s.Refs) == 0 && m.Off.Has(optimisation.Batches):
		return newFlat(make([]int64, headerWords+len(s.Nums)), index)
	case len(s.Refs) == 0:
		if len(s.spare) == 0 {
			s.batch = min(2*s.batch+1, maxBatch)
			s.spare = make([]int64, s.batch*(headerWords+len(s.Nums)))
		}
		return s.flat(index)
	}
	switch nums, refs := len(s.Nums), len(s.Refs); { // for most, one allocation serves for all three
	case nums <= 1 && refs <= 1:
		r := new(recordWith[[1]int64, [1]*Object])
		return r.fill(head, r.numBuffer[:nums], r.refBuffer[:refs])
	case nums <= 2 && refs <= 2:
		r := new(recordWith[[2]int64, [2]*Object])
		return r.fill(head, r.numBuffer[:nums], r.refBuffer[:refs])
	case nums <= 4 && refs <= 4:
		r := new(recordWith[[4]int64, [4]*Object])
		return r.fill(head, r.numBuffer[:nums], r.refBuffer[:refs])
	default:
		return new(record).fill(head, make([]int64, nums), make([]*Object, refs))
	}
}

// A recordWith is a record and the arrays that hold its fields.
type recordWith[Nums, Refs any] struct {
	record
	refBuffer Refs
	numBuffer Nums
}

func (r *record) fill(head Object, nums []int64, refs []*Object) *Object {
	r.Object, r.nums, r.refs = head, nums, refs
	return &r.Object
}

// build carries out OpRecord, OpRebuild or OpClosure.
func (m *Machine) build() {
	in, f := m.ip, m.frame
	s := m.Shapes[in.K]
	var o *Object
	if in.Op == OpRebuild && !in.Keep {
		o = *f.ref(in.B)
	}
	if o == nil || o.shared {
		o = m.allocate(s, int32(in.K))
	}
	o.shape = int32(in.K)
	f.gather(o.numbers(), s.Nums)
	for i, reg := range s.Refs {
		field := *f.ref(reg)
		o.record().refs[i] = field
		if in.Op == OpClosure && field != nil { // an unset capture may be nil
			field.shared = true
		}
	}
	*f.ref(in.A) = o
}

// gather fills fields from the given registers of the number bank.
func (f frame) gather(fields []int64, regs []int32) {
	fields = fields[:len(regs)]
	for i, reg := range regs {
		fields[i] = *f.num(reg)
	}
}

// FuncValue returns the function value of a shape that has no captures.
func FuncValue(shape int64) *Object {
	r := &record{Object: Object{kind: KindFunc, shape: int32(shape)}}
	return &r.Object
}

// captured reports whether the function value o captured anything.
func (m *Machine) captured(o *Object) bool {
	s := m.Shapes[o.shape]
	return s.Captures || slices.ContainsFunc(s.Flags, func(flag int) bool { return o.numbers()[flag] != 0 })
}

// funcOf returns the function of the function value o.
func (m *Machine) funcOf(o *Object) *Func { return m.Shapes[o.shape].Func }

func (m *Machine) field(o *Object, field Field) Value {
	if field.Kind.Scalar() {
		return Value{o.numbers()[field.Index], &m.tags[field.Kind]}
	}
	return Value{Ref: o.record().refs[field.Index]}
}
