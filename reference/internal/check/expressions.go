package check

import (
	"slices"

	"lockstep/lang"
	"lockstep/reference/internal/flow"
	"lockstep/reference/internal/syntax"
	"lockstep/reference/internal/types"
	"lockstep/reference/internal/value"
)

// maxParts is the size of the largest inferred type. Without it, n generic
// calls could make a type of 2^n parts.
const maxParts = 10_000

// expr returns the type of e.
func (f *function) expr(e syntax.Expr) types.Type {
	switch e := e.(type) {
	case *syntax.Literal:
		return literalType(e.Value)
	case *syntax.Name:
		return f.name(e)
	case *syntax.Unary:
		return f.unary(e)
	case *syntax.Chain:
		return f.chain(e)
	case *syntax.Try:
		return f.try(e)
	case *syntax.Call:
		return f.newSite(e).check()
	case *syntax.Select:
		return f.field(e)
	case *syntax.List:
		return f.list(e)
	case *syntax.Map:
		return f.mapValue(e)
	case *syntax.New:
		return f.recordValue(e)
	}
	return f.lambda(e.(*syntax.Lambda))
}

// value returns the type of e, which the construct at needs to have a value.
func (f *function) value(at syntax.Node, place lang.Place, e syntax.Expr) types.Type {
	t := f.expr(e)
	if t == types.Unit {
		panic(f.problem(at, lang.NoValue(place)))
	}
	return t
}

// match demands, for the construct at, that found is wanted.
func (f *function) match(at syntax.Node, place lang.Place, wanted, found types.Type) {
	if found != wanted {
		panic(f.problem(at, mismatch(place, wanted, found)))
	}
}

// mismatch words a value whose type is not the one wanted.
func mismatch(place lang.Place, wanted, found types.Type) lang.Message {
	if types.OnlyCurrencyDiffers(wanted, found) {
		return lang.WrongCurrency(place, wanted.String(), found.String())
	}
	return lang.Mismatch(place, wanted.String(), found.String())
}

// inferred returns t, the type worked out for e, which must not be too large.
func (f *function) inferred(e syntax.Expr, t types.Type) types.Type {
	if t.Parts() > maxParts {
		panic(f.problem(e, lang.PastBound(lang.TypeSize, maxParts)))
	}
	return t
}

func literalType(v value.Value) types.Type {
	switch v.(type) {
	case value.Int:
		return types.Int
	case value.Float:
		return types.Float
	case value.Bool:
		return types.Bool
	}
	return types.Text
}

func (f *function) name(e *syntax.Name) types.Type {
	if t, ok := f.read(e, e.Name); ok {
		return t
	}
	e.Func = f.program.FuncSeenFrom(f.decl.File, e.Name)
	switch named := f.functions[e.Func]; {
	case named == nil:
		panic(f.unknownVariable(e, e.Name))
	case named.typeVars.any():
		panic(f.problem(e, lang.GenericAsValue(e.Func.Name)))
	case !named.isPure():
		panic(f.problem(e, lang.ImpureAsValue(e.Func.Name)))
	default:
		return named.valueType()
	}
}

func (f *function) try(e *syntax.Try) types.Type {
	if !f.decl.CanFail {
		panic(f.problem(e, lang.TryOutsideFallible(f.decl.Name)))
	}
	result, _ := f.handledCall(e, "try", e.Call)
	return result
}

func (f *function) field(e *syntax.Select) types.Type {
	t := f.expr(e.Record)
	if r := f.records[t.Name()]; r != nil {
		if field, ok := r.fields[e.Field]; ok {
			return field
		}
	}
	panic(f.problem(e, lang.NoSuchField(t.String(), e.Field)))
}

func (f *function) list(e *syntax.List) types.Type {
	if len(e.Items) == 0 {
		panic(f.problem(e, lang.UntypedEmptyList()))
	}
	first := f.value(e, lang.ListItem, e.Items[0])
	for _, item := range e.Items[1:] {
		f.match(e, lang.ListItem, first, f.value(e, lang.ListItem, item))
	}
	return f.inferred(e, types.List(first))
}

func (f *function) mapValue(e *syntax.Map) types.Type {
	if len(e.Entries) == 0 {
		panic(f.problem(e, lang.UntypedEmptyMap()))
	}
	keyType := f.value(e, lang.MapKey, e.Entries[0])
	if !isKey(keyType) {
		panic(f.problem(e, lang.Mismatch(lang.MapKey, lang.AnyKey, keyType.String())))
	}
	valueType := f.value(e, lang.MapValue, e.Entries[1])
	given := map[value.Value]bool{literalKey(e.Entries[0]): true}
	for entry := range slices.Chunk(e.Entries[2:], 2) {
		f.match(e, lang.MapKey, keyType, f.value(e, lang.MapKey, entry[0]))
		f.match(e, lang.MapValue, valueType, f.value(e, lang.MapValue, entry[1]))
		key := literalKey(entry[0])
		if key != nil && given[key] {
			panic(f.problem(e, lang.KeyGivenTwice(value.Scalar(key))))
		}
		given[key] = true
	}
	return f.inferred(e, types.Map(keyType, valueType))
}

// literalKey returns the value of a key that is a literal, or else nil. A
// negative number is not one, even the one that is parsed with its sign.
func literalKey(key syntax.Expr) value.Value {
	literal, ok := key.(*syntax.Literal)
	if !ok {
		return nil
	}
	if n, ok := literal.Value.(value.Int); ok && n < 0 {
		return nil
	}
	return literal.Value
}

func (f *function) recordValue(e *syntax.New) types.Type {
	r := f.records[e.Record]
	if r == nil {
		panic(f.problem(e, lang.UnknownRecord(e.Record)))
	}
	given := map[string]bool{}
	for i, name := range e.Fields {
		wanted, declared := r.fields[name]
		switch {
		case !declared:
			panic(f.problem(e, lang.UnknownField(e.Record, name)))
		case given[name]:
			panic(f.problem(e, lang.FieldGivenTwice(e.Record, name)))
		}
		given[name] = true
		if found := f.expr(e.Values[i]); found != wanted {
			panic(f.problem(e, mismatch(lang.Field(e.Record, name), wanted, found)))
		}
	}
	if len(given) < len(r.order) {
		panic(f.problem(e, lang.FieldsMissing(e.Record, r.missing(given))))
	}
	e.Declared = r.order
	return types.Named(e.Record)
}

// maxMissing is more fields than a message has room for.
const maxMissing = 400

// missing returns the first fields of r that are not given.
func (r *record) missing(given map[string]bool) (missing []string) {
	for _, name := range r.order {
		if len(missing) == maxMissing {
			break
		}
		if !given[name] {
			missing = append(missing, name)
		}
	}
	return missing
}

// lambda works out what e captures and, if it reads any outside name, checks
// its function. The source of a list loop comes here twice, but is checked once.
func (f *function) lambda(e *syntax.Lambda) types.Type {
	inner := f.functions[e.Func]
	var captured []flow.Bind
	e.Captures = nil
	for _, name := range e.Func.Outside {
		if t, ok := f.read(e, name); ok {
			captured = append(captured, flow.Bind{Name: name, Type: t})
			e.Captures = append(e.Captures, name)
		}
	}
	if unchecked := inner.locals == nil; unchecked && len(e.Func.Outside) > 0 {
		inner.heading(captured)
		inner.block(e.Func.Body)
	}
	return inner.valueType()
}
