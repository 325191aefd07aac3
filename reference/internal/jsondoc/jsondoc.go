// Package jsondoc reads JSON documents, and finds things in them. Call [Read].
//
// A document is a value: an object is a map with Text keys, an array is a list,
// and an integer is a value.Numeral.
package jsondoc

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"lockstep/lang"
	"lockstep/reference/internal/lexical"
	"lockstep/reference/internal/value"
)

// An Object is a JSON object.
type Object struct{ *value.Map }

// AsObject returns v as an object, if it is one.
func AsObject(v value.Value) (o Object, ok bool) {
	m, ok := v.(*value.Map)
	return Object{m}, ok
}

// ReadObject is [Read] for a document that must be an object.
func ReadObject(text string, mode Mode) (Object, error) {
	doc, err := Read(text, mode)
	o, ok := AsObject(doc)
	if err == nil && !ok {
		err = errors.New(lang.PolicyNotObject())
	}
	return o, err
}

// Field returns the value of key, or nil if o lacks it.
func (o Object) Field(key string) value.Value {
	v, _ := o.Get(value.NewText(key))
	return v
}

// Sorted returns the keys of o, sorted.
func (o Object) Sorted() (keys []string) {
	for _, key := range o.Keys().Items {
		keys = append(keys, value.Scalar(key))
	}
	slices.Sort(keys)
	return keys
}

// Write returns a part of a document as json_of would write it.
func Write(v value.Value) string {
	text, _ := value.WriteJSON(math.MaxInt, v) // a document is never too deep, and is all JSON
	return text
}

// Content returns the content of a string, and anything else as [Write] does.
func Content(v value.Value) string {
	if text, ok := v.(value.Text); ok {
		return text.String()
	}
	return Write(v)
}

// Number returns the Float nearest to v, if v is a number within their range.
func Number(v value.Value) (x float64, ok bool) {
	switch v := v.(type) {
	case value.Float:
		return float64(v), true
	case value.Numeral:
		x, err := strconv.ParseFloat(string(v), 64)
		return x, err == nil
	}
	return 0, false
}

// Integer returns v, if it is an integer that fits in an Int.
func Integer(v value.Value) (n int64, ok bool) {
	numeral, _ := v.(value.Numeral)
	n, err := strconv.ParseInt(string(numeral), 10, 64)
	return n, err == nil
}

// brackets makes "a[0]" the same path as "a.0".
var brackets = strings.NewReplacer("[", ".", "]", "")

// Find returns the part of doc that path leads to. The error is a failure's reason.
func Find(doc value.Value, path string) (value.Value, error) {
	for step := range strings.FieldsFuncSeq(brackets.Replace(path), func(r rune) bool { return r == '.' }) {
		if doc = part(doc, step); doc == nil {
			return nil, errors.New(lang.NoSuchStep(path, step))
		}
	}
	return doc, nil
}

// part returns the part of v that one step leads to, or nil.
func part(v value.Value, step string) value.Value {
	switch v := v.(type) {
	case *value.Map:
		return Object{v}.Field(step)
	case *value.List:
		position, ok := lexical.LooseInt(step)
		length := int64(v.Len())
		if position < 0 {
			position += length
		}
		if ok && 0 <= position && position < length {
			return v.Items[position]
		}
	}
	return nil
}
