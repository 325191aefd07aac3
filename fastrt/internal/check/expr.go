package check

import (
	"math"
	"strconv"
	"strings"

	"lockstep/fastrt/internal/ir"
	"lockstep/fastrt/internal/syntax"
	"lockstep/fastrt/internal/types"
	"lockstep/lang"
)

// maxParts is the most parts in an inferred type.
const maxParts = 10_000

func (s *scope) expr(n *syntax.Node) ir.Expr {
	switch n.Kind {
	case syntax.Int:
		value, _ := strconv.ParseInt(n.Text, 10, 64) // the parser has checked the range
		return integer(n.Line, value)
	case syntax.Float:
		value, _ := strconv.ParseFloat(n.Text, 64) // too large is an infinity
		return &ir.Number{Head: ir.At(n.Line, types.Float), Bits: int64(math.Float64bits(value))}
	case syntax.Bool:
		literal := &ir.Number{Head: ir.At(n.Line, types.Bool)}
		if n.Text == "true" {
			literal.Bits = 1
		}
		return literal
	case syntax.Text:
		return &ir.Text{Head: ir.At(n.Line, types.Text), Value: n.Text}
	case syntax.Name:
		return s.nameValue(n)
	case syntax.Unary:
		return s.unary(n)
	case syntax.Binary:
		return s.binary(n)
	case syntax.Try:
		if !s.fn.fallible {
			panic(faultAt(n.Line, lang.TryOutsideFallible(s.fn.Name)))
		}
		call, _ := s.handledCall(n, "try")
		return call
	case syntax.Call:
		return s.call(s.resolve(n))
	case syntax.Select:
		return s.selectField(n)
	case syntax.List:
		return s.list(n)
	case syntax.Map:
		return s.mapValue(n)
	case syntax.New:
		return s.record(n)
	}
	return s.lambda(n)
}

func integer(line int32, value int64) ir.Expr {
	return &ir.Number{Head: ir.At(line, types.Int), Bits: value}
}

// mismatch is the fault of a value that is not what n demands at place.
func mismatch(n *syntax.Node, place lang.Place, wanted string, found ir.Expr) *fault {
	return faultAt(n.Line, lang.Mismatch(place, wanted, found.Type().String()))
}

// match demands, on behalf of n, that the value at place have the type wanted.
func match(n *syntax.Node, place func() lang.Place, wanted *types.Type, found ir.Expr) {
	switch t := found.Type(); {
	case t == wanted:
	case types.OnlyCurrencyDiffers(wanted, t):
		panic(faultAt(n.Line, lang.WrongCurrency(place(), wanted.String(), t.String())))
	default:
		panic(mismatch(n, place(), wanted.String(), found))
	}
}

// inferred returns the head of n, whose type has been put together as t.
func inferred(n *syntax.Node, t *types.Type) ir.Head {
	if t.Parts() > maxParts {
		panic(faultAt(n.Line, lang.PastBound(lang.TypeSize, maxParts)))
	}
	return ir.At(n.Line, t)
}

func (s *scope) nameValue(n *syntax.Node) ir.Expr {
	fn := s.findFunction(s.fn, n.Text)
	switch {
	case fn == nil || s.lookup(n.Text) != nil:
		return s.read(n.Text, n.Line)
	case len(fn.variables) > 0:
		panic(faultAt(n.Line, lang.GenericAsValue(fn.Name)))
	case len(fn.effects) > 0 || fn.fallible:
		panic(faultAt(n.Line, lang.ImpureAsValue(fn.Name)))
	}
	return closure(n, fn)
}

// part checks one part of the literal n. *t is the type of the first such part,
// or nil if this is the first.
func (s *scope) part(n, part *syntax.Node, place lang.Place, t **types.Type) ir.Expr {
	x := s.expr(part)
	switch {
	case x.Type() == types.Unit:
		panic(faultAt(n.Line, lang.NoValue(place)))
	case *t == nil:
		*t = x.Type()
	}
	match(n, func() lang.Place { return place }, *t, x)
	return x
}

func (s *scope) list(n *syntax.Node) ir.Expr {
	if len(n.Kids) == 0 {
		panic(faultAt(n.Line, lang.UntypedEmptyList()))
	}
	s.costly++
	var item *types.Type
	items := make([]ir.Expr, len(n.Kids))
	for i, kid := range n.Kids {
		items[i] = s.part(n, kid, lang.ListItem, &item)
	}
	return &ir.List{Head: inferred(n, s.types.List(item)), Items: items}
}

func (s *scope) mapValue(n *syntax.Node) ir.Expr {
	if len(n.Kids) == 0 {
		panic(faultAt(n.Line, lang.UntypedEmptyMap()))
	}
	s.costly++
	var key, value *types.Type
	items := make([]ir.Expr, len(n.Kids))
	literals := map[string]bool{}
	for i := 0; i < len(items); i += 2 {
		k := n.Kids[i]
		items[i] = s.part(n, k, lang.MapKey, &key)
		if !isKey(key) {
			panic(mismatch(n, lang.MapKey, lang.AnyKey, items[i]))
		}
		items[i+1] = s.part(n, n.Kids[i+1], lang.MapValue, &value)
		if k.Kind == syntax.Text || k.Kind == syntax.Int && !strings.HasPrefix(k.Text, "-") {
			if literals[k.Text] {
				panic(faultAt(n.Line, lang.KeyGivenTwice(k.Text)))
			}
			literals[k.Text] = true
		}
	}
	return &ir.Map{Head: inferred(n, s.types.Map(key, value)), Items: items}
}

func (s *scope) record(n *syntax.Node) ir.Expr {
	t := s.records[n.Text]
	if t == nil {
		panic(faultAt(n.Line, lang.UnknownRecord(n.Text)))
	}
	record, given := &ir.Record{Head: ir.At(n.Line, t)}, map[int]bool{}
	for _, init := range n.Kids {
		i, declared := s.fields[field{t, init.Text}]
		switch {
		case !declared:
			panic(faultAt(n.Line, lang.UnknownField(t.Name, init.Text)))
		case given[i]:
			panic(faultAt(n.Line, lang.FieldGivenTwice(t.Name, init.Text)))
		}
		given[i] = true
		value := s.expr(init.Last())
		match(n, func() lang.Place { return lang.Field(t.Name, init.Text) }, t.Fields[i].Type, value)
		record.Fields = append(record.Fields, i)
		record.Values = append(record.Values, value)
	}
	if len(given) < len(t.Fields) {
		panic(faultAt(n.Line, lang.FieldsMissing(t.Name, missingFields(t, given))))
	}
	return record
}

// missingFields lists the fields not given, as far as a message shows them.
func missingFields(record *types.Type, given map[int]bool) []string {
	var missing []string
	for i, room := 0, types.MaxShown; i < len(record.Fields) && room > 0; i++ {
		if !given[i] {
			name := record.Fields[i].Name
			missing = append(missing, name[:min(len(name), room)])
			room -= len(name)
		}
	}
	return missing
}

func (s *scope) selectField(n *syntax.Node) ir.Expr {
	x := s.expr(n.Last())
	i, declared := s.fields[field{x.Type(), n.Text}]
	if !declared {
		panic(faultAt(n.Line, lang.NoSuchField(x.Type().String(), n.Text)))
	}
	return &ir.Select{Head: ir.At(n.Line, x.Type().Fields[i].Type), X: x, Field: i}
}
