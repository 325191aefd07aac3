package builtin

import (
	"lockstep/lang"
	"lockstep/reference/internal/types"
	"lockstep/reference/internal/value"
)

var mapOfKV = types.Map(anyK, anyV)

var maps = []*Builtin{
	onMap(Builtin{Name: "put", Run: put}, takes(mapOfKV, anyK, anyV).gives(mapOfKV)),
	onMap(Builtin{Name: "get_or", Unmetered: true, Run: getOr}, takes(mapOfKV, anyK, anyV).gives(anyV)),
	onMap(Builtin{Name: "has", Run: has}, takes(mapOfKV, anyK).gives(types.Bool)),
	onMap(Builtin{Name: "keys", Run: keys}, takes(mapOfKV).gives(types.List(anyK))),
}

// onMap completes a builtin whose first argument is a map.
func onMap(b Builtin, form Form) *Builtin {
	b.Rule, b.Wants, b.Forms = Container, lang.AnyMap, []Form{form}
	return &b
}

// lookUp is get on a map.
func lookUp(m *value.Map, key value.Value) (value.Value, error) {
	if v, ok := m.Get(key); ok {
		return v, nil
	}
	return nil, failure(lang.NoSuchKey(value.Scalar(key)))
}

func put(_ Call, args Args) (value.Value, error) {
	return args.entries(0).Put(args[1], args[2]), nil
}

func getOr(_ Call, args Args) (value.Value, error) {
	if v, ok := args.entries(0).Get(args[1]); ok {
		return v, nil
	}
	return args[2], nil
}

func has(_ Call, args Args) (value.Value, error) {
	_, ok := args.entries(0).Get(args[1])
	return value.Bool(ok), nil
}

func keys(_ Call, args Args) (value.Value, error) { return args.entries(0).Keys(), nil }
