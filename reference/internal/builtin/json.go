package builtin

import (
	"math"

	"lockstep/lang"
	"lockstep/reference/internal/jsondoc"
	"lockstep/reference/internal/lexical"
	"lockstep/reference/internal/types"
	"lockstep/reference/internal/value"
)

var json = []*Builtin{
	{Name: "json_of", Forms: []Form{takes(anyT).gives(types.Text)}, Run: jsonOf},
	{Name: "json_has", Forms: []Form{takes(types.Text, types.Text).gives(types.Bool)}, Run: jsonHas},
	{Name: "json_get", CanFail: true, Forms: []Form{takes(types.Text, types.Text).gives(types.Text)}, Run: jsonGet},
	jsonNumber("json_int", types.Int, asInt, lang.JSONNotInt),
	jsonNumber("json_float", types.Float, asFloat, lang.JSONNotFloat),
	jsonNumber("json_len", types.Int, asLength, lang.JSONNoLength),
}

func jsonOf(c Call, args Args) (value.Value, error) { return c.jsonText(args[0]) }

// jsonText returns the JSON form of v, if there is room for it.
func (c Call) jsonText(v value.Value) (value.Value, error) {
	text, err := c.Meter.WriteJSON(v)
	return value.NewText(text), err
}

// find returns the part of a document that a path leads to, or a failure.
func find(document, path string) (value.Value, error) {
	found, err := jsondoc.Read(document, jsondoc.Lenient)
	if err == nil {
		found, err = jsondoc.Find(found, path)
	}
	if err != nil {
		return nil, failure(err.Error())
	}
	return found, nil
}

func jsonHas(_ Call, args Args) (value.Value, error) {
	_, err := find(args.text(0), args.text(1))
	return value.Bool(err == nil), nil
}

func jsonGet(c Call, args Args) (value.Value, error) {
	found, err := find(args.text(0), args.text(1))
	if err != nil {
		return nil, err
	}
	switch found.(type) {
	case value.Null:
		return value.Text{}, nil
	case *value.List, *value.Map:
		return c.jsonText(found)
	}
	return value.NewText(value.Scalar(found)), nil
}

// A conversion makes a builtin's result of what it found, if it can.
type conversion func(found value.Value) (result value.Value, ok bool)

// jsonNumber returns a builtin that converts what it finds, or fails as refuse says.
func jsonNumber(name string, result types.Type, convert conversion, refuse func(path string) string) *Builtin {
	run := func(_ Call, args Args) (value.Value, error) {
		found, err := find(args.text(0), args.text(1))
		if err != nil {
			return nil, err
		}
		if number, ok := convert(found); ok {
			return number, nil
		}
		return nil, failure(refuse(args.text(1)))
	}
	return &Builtin{Name: name, CanFail: true, Forms: []Form{takes(types.Text, types.Text).gives(result)}, Run: run}
}

var boolsAsInts = map[value.Bool]value.Int{false: 0, true: 1}

func asInt(found value.Value) (value.Value, bool) {
	switch found := found.(type) {
	case value.Text, value.Numeral:
		n, ok := lexical.LooseInt(value.Scalar(found))
		return value.Int(n), ok
	case value.Float:
		return wholeToInt(math.Trunc(float64(found)))
	case value.Bool:
		return boolsAsInts[found], true
	}
	return nil, false
}

func asFloat(found value.Value) (value.Value, bool) {
	switch found := found.(type) {
	case value.Text:
		x, ok := lexical.LooseFloat(found.String())
		return value.Float(x), ok
	case value.Bool:
		return value.Float(boolsAsInts[found]), true
	}
	x, ok := jsondoc.Number(found)
	return value.Float(x), ok
}

func asLength(found value.Value) (value.Value, bool) {
	if sized, ok := found.(interface{ Len() int }); ok {
		return value.Int(sized.Len()), true
	}
	return nil, false
}
