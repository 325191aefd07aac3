// Package value defines the values of a running program, with their
// arithmetic, equality and written form.
//
// Values never change. An update makes a copy, which may share its parts with
// the original.
package value

import (
	"maps"
	"slices"
	"unicode/utf8"
)

// A Value is an [Int], [Float], [Bool], [Text], [Money], [Handle], *[List],
// *[Map], *[Record] or *[Function]. A call with no result gives nil, and a Secret
// is just the value that it hides.
type Value interface {
	// writeTo gives the value's written form to w.
	writeTo(w *writer) error
}

// The scalars.
type (
	Int   int64
	Float float64
	Bool  bool
)

// A Text is a sequence of code points.
type Text struct {
	utf8   string
	length int
}

// NewText returns the Text that s, which is valid UTF-8, encodes.
func NewText(s string) Text { return Text{s, utf8.RuneCountInString(s)} }

// String returns t as UTF-8.
func (t Text) String() string { return t.utf8 }

// Len returns the number of code points in t.
func (t Text) Len() int { return t.length }

// At returns the code point at position i, which is in range.
func (t Text) At(i int) rune {
	if t.length == len(t.utf8) {
		return rune(t.utf8[i])
	}
	for _, r := range t.utf8 {
		if i == 0 {
			return r
		}
		i--
	}
	panic("value: position past the end of a Text")
}

// A List is a sequence of values.
type List struct {
	Items []Value
}

// Len returns the number of items in l.
func (l *List) Len() int { return len(l.Items) }

// A Map takes Int or Text keys to values, in order of first insertion.
type Map struct {
	keys, values []Value
	position     map[Value]int
}

// NewMap returns the map of the given entries: key, value, key, value and so
// on. Equal keys collapse to the first position and the last value.
func NewMap(entries ...Value) *Map {
	m := &Map{position: make(map[Value]int, len(entries)/2)}
	for entry := range slices.Chunk(entries, 2) {
		m.set(entry[0], entry[1])
	}
	return m
}

// set changes a map that no program has seen yet.
func (m *Map) set(key, v Value) {
	if i, ok := m.position[key]; ok {
		m.values[i] = v
		return
	}
	m.position[key] = len(m.keys)
	m.keys, m.values = append(m.keys, key), append(m.values, v)
}

// Len returns the number of entries in m.
func (m *Map) Len() int { return len(m.keys) }

// Keys returns the keys of m in order.
func (m *Map) Keys() *List { return &List{m.keys} }

// Get returns the value of key, if m has it.
func (m *Map) Get(key Value) (v Value, ok bool) {
	i, ok := m.position[key]
	if !ok {
		return nil, false
	}
	return m.values[i], true
}

// Put returns m with key set to v. A new key goes last.
func (m *Map) Put(key, v Value) *Map {
	updated := &Map{m.keys, slices.Clone(m.values), m.position}
	if _, ok := m.position[key]; !ok {
		updated.keys, updated.position = slices.Clip(m.keys), maps.Clone(m.position)
	}
	updated.set(key, v)
	return updated
}

// A Record is a value of a declared record type.
type Record struct {
	Name     string
	Fields   map[string]Value
	Built    []string // the fields in the order given, in which they are written
	Declared []string // the fields in declared order, in which they are compared
}

// A Function is a function of the program, by its full name, with the
// variables that it captured if it is a lambda.
type Function struct {
	Name     string
	Captured map[string]Value
}

// A Handle stands for an object that the host keeps.
type Handle struct {
	ID   int64
	Type string
}

// Size returns what v counts against the size limit: the bytes of a Text, the
// items of a list, the entries of a map, and nothing for any other value.
func Size(v Value) int {
	switch v := v.(type) {
	case Text:
		return len(v.utf8)
	case *List:
		return v.Len()
	case *Map:
		return v.Len()
	}
	return 0
}
