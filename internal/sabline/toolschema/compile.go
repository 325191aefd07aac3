// Package toolschema checks a tool's arguments against the schema that its
// manifest gives, in the small subset of JSON Schema that manifests may use.
//
// Both runtimes use it, so the gate cannot compare it. No error quotes a value
// of the arguments.
package toolschema

import (
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"
)

// A Schema says what a JSON value must be.
type Schema struct {
	types        []kind  // nil for any
	constant     *value  // nil for any
	enum         []value // nil for any
	length, size bounds  // of a string, in code points; of an array
	number       bounds
	items        *Schema
	required     []string
	properties   map[string]*Schema
	additional   *Schema // for keys outside properties; nil if there may be none
}

type bounds struct{ min, max *value }

// Compile reads the schema of a tool's arguments, which are always an object.
func Compile(text string) (*Schema, error) {
	v, err := parse(text)
	if err != nil {
		return nil, err
	}
	s, err := compile(v, "")
	if err == nil && s.types != nil && !slices.Equal(s.types, []kind{object}) {
		return nil, errors.New(`"type" must be "object"`)
	}
	return s, err
}

// compile reads the schema at path, which is empty or ends in a dot.
func compile(v value, path string) (*Schema, error) {
	if v.kind != object && path == "" {
		return nil, errors.New("the schema must be an object")
	}
	if v.kind != object {
		return nil, fmt.Errorf("%q must be a schema", path[:len(path)-1])
	}
	s := new(Schema)
	for _, keyword := range slices.Sorted(maps.Keys(v.fields)) {
		if err := s.set(keyword, v.fields[keyword], path+keyword); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// set reads one keyword, which is at path.
func (s *Schema) set(keyword string, v value, path string) (err error) {
	need := func(ok bool, what string) {
		if !ok {
			err = fmt.Errorf("%q must be %s", path, what)
		}
	}
	count := func() *value {
		need(v.kind == integer && v.number.Cmp(new(big.Rat)) >= 0, "a whole number of at least 0")
		return &v
	}
	limit := func() *value {
		need(v.number != nil, "a number")
		return &v
	}
	switch keyword {
	case "description", "title", "default":
	case "type":
		s.types = kindsIn(v)
		need(s.types != nil, "one or a list of object, array, string, integer, number, boolean and null")
	case "const":
		s.constant = &v
	case "enum":
		s.enum = v.items
		need(len(v.items) > 0, "a list that is not empty")
	case "minLength":
		s.length.min = count()
	case "maxLength":
		s.length.max = count()
	case "minItems":
		s.size.min = count()
	case "maxItems":
		s.size.max = count()
	case "minimum":
		s.number.min = limit()
	case "maximum":
		s.number.max = limit()
	case "items":
		s.items, err = compile(v, path+".")
	case "required":
		need(v.kind == array, "a list of names")
		for _, name := range v.items {
			need(name.kind == text, "a list of names")
			s.required = append(s.required, name.text)
		}
	case "properties":
		need(v.kind == object, "an object")
		s.properties = map[string]*Schema{}
		for _, name := range slices.Sorted(maps.Keys(v.fields)) {
			if s.properties[name], err = compile(v.fields[name], path+"."+name+"."); err != nil {
				break
			}
		}
	case "additionalProperties":
		if v.kind != boolean {
			s.additional, err = compile(v, path+".")
		} else if v.text == "true" {
			s.additional = anything()
		}
	default:
		err = fmt.Errorf("%q is not a keyword", path)
	}
	return err
}

// anything returns the schema that every value fits.
func anything() *Schema {
	s := new(Schema)
	s.additional = s
	return s
}

// kindsIn returns the kinds that v names, or nil if it is not one or a list of them.
func kindsIn(v value) []kind {
	names := v.items
	if v.kind != array {
		names = []value{v}
	}
	var kinds []kind
	for _, name := range names {
		k := kind(name.text)
		if name.kind != text || !slices.Contains([]kind{object, array, text, integer, number, boolean, null}, k) {
			return nil
		}
		kinds = append(kinds, k)
	}
	return kinds
}
