// Package jsondoc reads JSON as Sabline does, and writes it as json_of does.
// Call [Parse].
package jsondoc

import (
	"iter"
	"math"
	"strconv"
)

// A Kind says what a [Value] is.
type Kind uint8

// The kinds.
const (
	Missing Kind = iota // the zero Value, which is no part of any document
	Null
	False
	True
	Integer // a number with no fraction and no exponent, of any size
	Double
	String
	Array
	Object
)

// A document is parsed text. It has a node for each value and each key, and
// copies only the strings that have escapes.
type document struct {
	source    string
	nodes     []node // the children of each container lie together
	unescaped []string
	keys      map[int32]map[string]int32 // see [parser.member]; by the from of each long object
}

// A node is a stretch of the source or, for a container, of the nodes. An
// object's are key, value, key, value, and so on.
type node struct {
	kind     Kind
	escaped  bool // then the string is unescaped[from]
	from, to int32
}

// shortObject is the most keys that are searched without hashing.
const shortObject = 8

func (d *document) text(n node) string {
	if n.escaped {
		return d.unescaped[n.from]
	}
	return d.source[n.from:n.to]
}

// find returns the position among an object's members of the value for key, or
// 0. index is nil unless the object is long.
func (d *document) find(members []node, index map[string]int32, key string) int32 {
	if index != nil {
		return index[key]
	}
	for i := 0; i < len(members); i += 2 {
		if d.text(members[i]) == key {
			return int32(i + 1)
		}
	}
	return 0
}

// A Value is a document or a part of one.
type Value struct {
	doc *document
	node
}

// Kind returns the kind of v.
func (v Value) Kind() Kind { return v.kind }

// Text returns the content of a string, or the JSON of anything else.
func (v Value) Text() string {
	if v.kind == String {
		return v.doc.text(v.node)
	}
	return v.JSON()
}

// Int returns an integer that fits in an Int.
func (v Value) Int() (n int64, ok bool) {
	if v.kind != Integer {
		return 0, false
	}
	n, err := strconv.ParseInt(v.doc.text(v.node), 10, 64)
	return n, err == nil
}

// Float returns a double, or an integer that fits in a Float.
func (v Value) Float() (x float64, ok bool) {
	if v.kind != Integer && v.kind != Double {
		return 0, false
	}
	x, _ = strconv.ParseFloat(v.doc.text(v.node), 64) // too large is an infinity
	if v.kind == Integer && x == 0 {
		return 0, true // an integer has no negative zero
	}
	return x, v.kind == Double || !math.IsInf(x, 0)
}

// Len returns how many items an array has, or how many keys an object has.
func (v Value) Len() int {
	if v.kind == Object {
		return int(v.to-v.from) / 2
	}
	return int(v.to - v.from)
}

func (v Value) child(i int) Value { return Value{v.doc, v.doc.nodes[int(v.from)+i]} }

// Item returns item i of an array. A negative i counts from the end.
func (v Value) Item(i int64) Value {
	n := int64(v.Len())
	if v.kind != Array || i < -n || i >= n {
		return Value{}
	}
	return v.child(int((i + n) % n))
}

// Items yields the items of an array.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for i := 0; i < v.Len() && yield(v.child(i)); i++ {
		}
	}
}

// Field returns the value that an object has for key.
func (v Value) Field(key string) Value {
	if v.kind != Object || v.Len() == 0 {
		return Value{}
	}
	if i := v.doc.find(v.doc.nodes[v.from:v.to], v.doc.keys[v.from], key); i > 0 {
		return v.child(int(i))
	}
	return Value{}
}

// Fields yields the keys and values of an object, in order.
func (v Value) Fields() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for i := 0; i < v.Len() && yield(v.child(2*i).Text(), v.child(2*i+1)); i++ {
		}
	}
}
