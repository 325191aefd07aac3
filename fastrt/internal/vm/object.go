// Package vm is Sabline's values, and the register machine that works on them.
// Build a [Program], then call [New] and [Machine.Run]. docs/sabline/fastrt.md explains
// the design.
package vm

import (
	"math"

	"lockstep/fastrt/internal/currency"
)

// A Kind says what an [Object] is, or what an instruction knows of a value.
type Kind uint8

// The kinds. Those from KindInt on are scalars, and live in the number bank.
const (
	KindAny Kind = iota // the value of a type variable; no object has this kind
	KindText
	KindList
	KindMap
	KindRecord
	KindFunc
	KindInt
	KindFloat
	KindBool
	KindHandle // see [Machine.NewHandle]
	kindMoney  // minor units of the first currency; each has a kind of its own

	kindCount = kindMoney + currency.Count
)

// MoneyKind returns the kind of amounts in c.
func MoneyKind(c currency.Currency) Kind { return kindMoney + Kind(c) }

func (k Kind) currency() currency.Currency { return currency.Currency(k - kindMoney) }

// Scalar reports whether values of kind k are held as numbers.
func (k Kind) Scalar() bool { return k >= KindInt }

// An Object is the start of a [Text], list, table or record, or else is the tag
// that says which kind of scalar a number is. It holds no pointers.
type Object struct {
	kind Kind
	// shared is set, for good, once a second reference to the object may exist.
	// Only an object that is not shared is ever changed in place. What is inside a
	// shared object counts as shared, and is marked when it is extracted or copied.
	shared bool
	shape  int32 // of a record or a function value: an index in [Program.Shapes]
	length int   // in code points, items or entries
}

// A Value says what it is: it is an object, or a number with its tag.
type Value struct {
	Num int64
	Ref *Object
}

// Kind returns the kind of v.
func (v Value) Kind() Kind { return v.Ref.kind }

// Size returns what v counts for against the size limit.
func (v Value) Size() int {
	switch {
	case v.Ref == nil:
		return 0
	case v.Ref.kind == KindText:
		return len(v.Text().bytes)
	}
	return v.Ref.length
}

// Text returns v, which must be a Text.
func (v Value) Text() *Text { return v.Ref.text() }

// Items yields the items of v, which must be a list.
func (v Value) Items(yield func(Value) bool) {
	l := v.Ref.list().restored()
	for i := 0; i < l.length && yield(l.at(i)); i++ {
	}
}

// Float returns x as a register holds it.
func Float(x float64) int64 { return int64(math.Float64bits(x)) }

// Bool returns b as a register holds it.
func Bool(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// sharedIf marks o as shared if need be, and returns it.
func (o *Object) sharedIf(shared bool) *Object {
	if shared {
		o.shared = true
	}
	return o
}

// Share notes that v is getting a second reference, and returns it.
func (v Value) Share() Value {
	v.Ref.shared = true
	return v
}
