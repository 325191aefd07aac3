package builtin

import (
	"math"
	"strings"
	"unicode/utf8"

	"lockstep/fastrt/internal/jsondoc"
	"lockstep/fastrt/internal/optimisation"
	"lockstep/fastrt/internal/scalar"
	"lockstep/fastrt/internal/vm"
	"lockstep/lang"
)

var documents = []*Builtin{
	{Name: "json_of", Params: []Role{Any}, Result: Text, run: jsonOf},
	{Name: "json_has", Params: []Role{Text, Text}, Result: Bool, run: jsonHas},
	{Name: "json_get", Params: []Role{Text, Text}, Result: Text, Fallible: true, run: jsonGet},
	jsonNumber("json_int", Int, jsonInt, lang.JSONNotInt),
	jsonNumber("json_float", Float, jsonFloat, lang.JSONNotFloat),
	jsonNumber("json_len", Int, jsonLength, lang.JSONNoLength),
}

func jsonOf(c *call) (vm.Value, error) {
	return c.Write(func(w *vm.Writer) {
		w.Form = vm.JSON
		w.Value(c.args[0])
	})
}

// follow returns the part of the first argument that the second is the path to.
func (c *call) follow() (jsondoc.Value, error) {
	if c.Off.Has(optimisation.Caches) {
		c.parsed = nil
	}
	d := c.parsed.document(c.args[0].Text())
	path := c.text(1)
	if d.err != nil {
		return jsondoc.Value{}, vm.Failure(d.err.Error())
	}
	v := d.root
	for step := range strings.FieldsFuncSeq(strings.ReplaceAll(path, "]", ""), func(r rune) bool { return r == '.' || r == '[' }) {
		if v = child(v, step); v.Kind() == jsondoc.Missing {
			return v, vm.Failure(lang.NoSuchStep(path, step))
		}
	}
	return v, nil
}

func child(v jsondoc.Value, step string) jsondoc.Value {
	if v.Kind() == jsondoc.Array {
		if i, ok := scalar.LooseInt(step); ok {
			return v.Item(i)
		}
	}
	return v.Field(step)
}

func jsonHas(c *call) (vm.Value, error) {
	_, err := c.follow()
	return vm.Value{Num: vm.Bool(err == nil)}, nil
}

func jsonGet(c *call) (vm.Value, error) {
	switch v, err := c.follow(); {
	case err != nil:
		return vm.Value{}, err
	case v.Kind() == jsondoc.Null:
		return vm.NewText(""), nil
	case v.Kind() == jsondoc.Double:
		x, _ := v.Float()
		return vm.NewText(scalar.FormatFloat(x)), nil
	default:
		return c.bounded(v.Text())
	}
}

// jsonNumber returns the builtin that converts the part at a path, or says why it cannot.
func jsonNumber(name string, result Role, convert func(jsondoc.Value) (int64, bool), why func(path string) string) *Builtin {
	run := func(c *call) (vm.Value, error) {
		v, err := c.follow()
		if err != nil {
			return vm.Value{}, err
		}
		if n, ok := convert(v); ok {
			return vm.Value{Num: n}, nil
		}
		return vm.Value{}, vm.Failure(why(c.text(1)))
	}
	return &Builtin{Name: name, Params: []Role{Text, Text}, Result: result, Fallible: true, run: run}
}

func jsonInt(v jsondoc.Value) (int64, bool) {
	switch v.Kind() {
	case jsondoc.String:
		return scalar.LooseInt(v.Text())
	case jsondoc.Double:
		x, _ := v.Float()
		return scalar.Whole(math.Trunc(x))
	case jsondoc.True, jsondoc.False:
		return vm.Bool(v.Kind() == jsondoc.True), true
	}
	return v.Int()
}

func jsonFloat(v jsondoc.Value) (int64, bool) {
	x, ok := v.Float()
	switch v.Kind() {
	case jsondoc.String:
		x, ok = scalar.LooseFloat(v.Text())
	case jsondoc.True, jsondoc.False:
		x, ok = float64(vm.Bool(v.Kind() == jsondoc.True)), true
	}
	return vm.Float(x), ok
}

func jsonLength(v jsondoc.Value) (int64, bool) {
	switch v.Kind() {
	case jsondoc.String:
		return int64(utf8.RuneCountInString(v.Text())), true
	case jsondoc.Array, jsondoc.Object:
		return int64(v.Len()), true
	}
	return 0, false
}
