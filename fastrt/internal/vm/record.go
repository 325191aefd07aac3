package vm

// A record is a record or a function value. Its fields, or its captures, are
// split by bank.
type record struct {
	Object
	shape *Shape
	nums  []int64
	refs  []*Object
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

	// Records with no objects in them are allocated in batches, which cannot
	// keep anything else alive. spare[:left] are yet to be used.
	spare []record
	left  int
}

// A Field is a field of a record, at Index in the bank for its kind.
type Field struct {
	Name  string
	Kind  Kind
	Index int32
}

const maxBatch = 32

// refill allocates the next batch of a shape that has no Refs.
func (s *Shape) refill() {
	s.left = min(2*len(s.spare)+1, maxBatch)
	s.spare = make([]record, s.left)
	width := len(s.Nums)
	nums := make([]int64, s.left*width)
	for i := range s.spare {
		r := &s.spare[i]
		r.kind, r.shape, r.nums = KindRecord, s, nums[i*width:(i+1)*width]
	}
}

// build returns a new object of shape s, filled from the registers of f.
func (s *Shape) build(kind Kind, f frame) *Object {
	var r *record
	if len(s.Nums) <= 2 && len(s.Refs) <= 2 { // the commonest, in one piece
		small := new(struct {
			record
			numBuffer [2]int64
			refBuffer [2]*Object
		})
		small.nums, small.refs = small.numBuffer[:len(s.Nums)], small.refBuffer[:len(s.Refs)]
		r = &small.record
	} else {
		r = &record{nums: make([]int64, len(s.Nums)), refs: make([]*Object, len(s.Refs))}
	}
	r.kind = kind
	return s.fill(r, f)
}

// fill overwrites r, which has as many fields in each bank as s.
func (s *Shape) fill(r *record, f frame) *Object {
	r.shape = s
	for i, reg := range s.Nums {
		r.nums[i] = *f.num(reg)
	}
	for i, reg := range s.Refs {
		if r.refs[i] = *f.ref(reg); r.refs[i] != nil { // an unset capture may be nil
			r.refs[i].shared = true
		}
	}
	return &r.Object
}

// FuncValue returns fn as a value that has no captures.
func FuncValue(fn *Func) Value {
	r := &record{Object: Object{kind: KindFunc}, shape: &Shape{Func: fn}}
	return Value{Ref: &r.Object}
}

// captured reports whether the function value r captured anything.
func (r *record) captured() bool {
	for _, flag := range r.shape.Flags {
		if r.nums[flag] != 0 {
			return true
		}
	}
	return r.shape.Captures
}

func (m *Machine) field(r *record, field Field) Value {
	if field.Kind.Scalar() {
		return Value{r.nums[field.Index], &m.tags[field.Kind]}
	}
	return Value{Ref: r.refs[field.Index]}
}
