package gen

import "slices"

// currencyCodes start with one for each number of minor digits.
var currencyCodes = []string{
	"USD", "JPY", "BHD", "EUR", "KRW", "KWD", "AED", "AUD", "BRL", "CAD", "CHF",
	"CNY", "GBP", "HKD", "INR", "JOD", "MXN", "OMR", "SAR", "SGD", "ZAR",
}

// choosePalette picks the program's types, each built on those before it, and
// declares its records.
func (g *generator) choosePalette() {
	g.palette = []*typ{intType, oneOf(g.Choices, intType, textType, boolType)}
	add := func(t *typ) { g.palette = append(g.palette, t) }
	if g.with(withFloats) {
		add(floatType)
		add(floatType)
	}
	if g.with(withTexts) {
		add(textType)
	}
	g.currencies = []*typ{currency(pick(g.Choices, currencyCodes[:3]))}
	if g.with(withMoney) {
		g.currencies = append(g.currencies, currency(pick(g.Choices, currencyCodes)))
		add(moneyOf(g.currencies[0]))
		add(moneyOf(g.currencies[1]))
	}

	var layers []features
	for _, layer := range []features{withLists, withMaps, withRecords, withLambdas} {
		if g.with(layer) {
			layers = append(layers, layer)
		}
	}
	if len(layers) > 0 && g.chance(40) {
		layers = append(layers, pick(g.Choices, layers))
	}
	shuffle(g.Choices, layers)
	for _, layer := range layers {
		base := g.paletteType()
		if g.chance(35) {
			base = g.palette[len(g.palette)-1]
		}
		switch layer {
		case withLists:
			add(listOf(base))
		case withMaps:
			add(mapOf(g.keyType(), base))
		case withRecords:
			add(g.declareRecord(base))
		case withLambdas:
			parts := []*typ{g.paletteType(), g.paletteType(), base}
			add(functionOf(parts[oneOf(g.Choices, 1, 1, 0, 2):]...))
		}
	}
}

func (g *generator) paletteType() *typ { return pick(g.Choices, g.palette) }

func (g *generator) keyType() *typ { return oneOf(g.Choices, textType, intType) }

// declareRecord declares a record with a field of the given type, among others.
func (g *generator) declareRecord(held *typ) *typ {
	fields := []param{{"item", held}}
	for _, name := range []string{"x", "tag", "y"}[:g.between(0, 3)] {
		fields = append(fields, param{name, g.paletteType()})
	}
	shuffle(g.Choices, fields)
	t := recordOf([]string{"Box", "Pair"}[len(g.records)], fields...)
	if g.with(withRecursion) && g.chance(60) {
		t.traits |= recursive
		t.fields = append(t.fields, param{childrenField, listOf(t)})
	}
	g.records = append(g.records, t)
	g.declareFields(t)
	if i := slices.IndexFunc(t.fields, func(f param) bool { return f.name == childrenField }); i >= 0 {
		children := t.fields[i].typ
		g.file.add(node("fn", noChildren(t), written(children),
			block(node("let", "none", written(children), list()), returning(name("none")))))
	}
	return t
}

func (g *generator) declareFields(record *typ) {
	decl := node("record", record.text)
	for _, field := range record.fields {
		decl.add(node("field", field.name, written(field.typ)))
	}
	g.file.add(decl)
}

// childrenField is where a record holds a list of its own kind.
const childrenField = "children"

// noChildren names the function that gives an empty list of a record, as no literal can.
func noChildren(record *typ) string { return "no_" + record.text }

// someType returns a type that carries no secret and of which a value can be made
// here. It favours those of the variables.
func (g *generator) someType() *typ {
	if v := g.someVariable(isPublic); v != nil && g.chance(50) && g.canMake(v.typ) {
		return v.typ
	}
	return g.paletteType()
}

// canMake reports whether [generator.expr] can make a value of type t here.
func (g *generator) canMake(t *typ) bool {
	switch {
	case !t.has(scarce):
		return true
	case t.has(generic) && g.inLambda: // it could not be written there
		return false
	case g.hasVariable(t):
		return true
	}
	switch t.kind {
	case listKind, mapKind:
		return g.canMake(t.inner())
	case recordKind:
		return !slices.ContainsFunc(t.fields, func(f param) bool { return !g.canMake(f.typ) })
	case secretKind:
		return g.canMakeSecret(t)
	}
	return false
}
