package gen

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

var (
	// edgeInts lie on each side of where an immediate operand, a product, a Float's
	// exact range or an Int ends.
	edgeInts = []int64{
		0, 1, -1, 2, math.MaxInt64, math.MinInt64, math.MaxInt64 - 1, math.MinInt64 + 1, 1 << 62, -1 << 62,
		127, 128, -128, -129, 255, 256, 32767, 32768, -32768, -32769, 65535, 65536,
		1<<31 - 1, 1 << 31, -1 << 31, -1<<31 - 1, 1<<32 - 1, 1 << 32, 3037000499, 3037000500, -3037000500,
		1 << 53, 1<<53 + 1, -1<<53 - 1,
	}
	divisors = []int64{2, 3, -2, 1, 7, 4, -3, 10, 8, -1, 100, 1024, -4, 1 << 32}

	plainFloats = []string{"1.0", "0.5", "2.0", "0.1", "0.2", "-1.5", "3.25", "0.0", "100.0", "-0.0"}
	// edgeFloats are the special values, and those on each side of where the written
	// form changes.
	edgeFloats = []string{
		"0.0", "-0.0", "nan", "inf", "-inf", "1e+16", "9999999999999998.0", "1000000000000000.0", "0.0001", "1e-05",
		"9.999e-05", "1.2345678901234568e+17", "9007199254740992.0", "1e+21", "1e+22", "1e+23", "0.30000000000000004",
		"9.223372036854776e+18", "1.7976931348623157e+308", "5e-324", "2.2250738585072014e-308", "1e+100",
	}
	roundings = []string{
		"0.5", "1.5", "2.5", "-0.5", "-1.5", "-2.5", "-0.0", "0.49999999999999994", "4503599627370497.0",
		"9.223372036854775e+18", "-9.223372036854776e+18",
	}

	plainTexts = []string{"a", "b", "", "ab", "one two", "a,b,,c", "Z", "12", " ", "aaa", "{}", "line\nbreak", "\t\"q\"\\"}
	// foreignTexts have characters of every width, and those that case mapping, logging
	// and JSON treat specially.
	foreignTexts = []string{
		"é", "naïve", "日本語", "😀", "a😀é", "ß", "İi", "ΟΔΟΣ", "Σ", "ǆ", "ﬁ", "ŉ", "e\u0301", "\uffff", "\U00010000",
		"\u00a0", "\u2028", "\u0085", "\x00", "\x1b[0m", "\x7f", "\ufffd", "\b\f",
	}

	textKeys = []string{"a", "b", "c", "", "key", "é"}
	intKeys  = []int64{0, 1, 2, -1, 1 << 32, math.MinInt64}
)

// intRoles and textRoles hold the values for parameters of each name. Most are good,
// and the rest make the call fail rather than end the run.
var (
	intRoles = map[string][]int64{
		"start":  {0, 0, 1, 0, 1, 2, -1},
		"end":    {1, 0, 1, 2, 3, -1, math.MaxInt64},
		"depth":  {2, 1, 3, 0, 4},
		"bound":  {10, 1, 2, 8, 100, 1<<32 - 1, 1 << 32, 1 << 40, math.MaxInt64},
		"status": {0, 1, 3, 255, 200},
		"year":   {2024, 2023, 1900, 2000, 987, -4},
		"month":  {1, 2, 2, 3, 4, 12},
		"day":    {1, 9, 28, 29, 30, 31, 0},
	}
	textRoles = map[string][]string{
		"template0": {"", "plain", "{ }", "{0}"},
		"template1": {"{}", "<{}>", "{{}}", "é{}}"},
		"template2": {"{} {}", "{}{}", "{}: {0} {}"},
		"separator": {",", " ", "a", "aa", "é", "\n", ", "},
		"numeral": {
			"7", "-12", " 007 ", "-0", "", "+1", "1_0", "1.0", "- 1", "-", "\u00a042\u3000", "١٢", "\x1c5",
			"9223372036854775807", "9223372036854775808", minInt, "-9223372036854775809", "000000000000000000000001",
		},
		"amount": {
			"4", "4.5", "-0.05", "USD 7.05", "JPY900", "BHD  0.004", " 12.50\n", "1.000", "4.", ".5", "+4", "1,000", "usd 1", "-0",
			"92233720368547758.07", "92233720368547758.08", "-92233720368547758.08", minInt, "",
		},
		"hex":       {"6869", "", "C3A9", "c3", "6", "0x68", "68 69", "ff", "00", "eda080"},
		"base64":    {"aGk=", "", "YWJj", "QR==", "w6k=", "YWJj==", "=", "aGk", "aG\nk=", "gA==", "QQ==QQ==", "a-_b"},
		"route":     {"", "a", "a", "b", "0", "0", "-1", "1", "a.b", "a[0]", "[0].a", "b.-1", "a..a", " +0_0 ", "2", "items"},
		"setting":   {"TOKEN", "COUNT", "EMPTY", "UNSET"},
		"row":       {"a,b", "1,2,3", "", `"a,b",c`, `"say ""hi""",2`, `a"b,"c"d`, "1,2\n3,4\n", "\"x\ny\",z", `"open`},
		"date":      {"2024-02-29", "2023-02-29", "1999-12-31 23:59", "2024-13-01", "2024-1", "x-1-1"},
		"method":    {"GET", "POST", "put", "", "HEAD", "DELETE"},
		"body":      {"", "note", `{"a": 1}`, " [1]", "é"},
		"headers":   {"", "{}", `{"X-Tag": "1"}`, `{"Authorization": "t", "Accept": "text/plain"}`, `{"content-type": "text/csv"}`, `{"X-Tag": 1}`, "[]"},
		"header":    {"Content-Type", "content-type", "Missing"},
		"attribute": {"sqrt", "floor", "dumps", "today", "date.today", "real", "numerator", "conjugate"},
		"operands":  {"[]", "[1, 2]", `["a", {"indent": 2}]`, `[{"handle": 2}]`, ""},
	}
)

// literal returns a value of type t written out. What is nested in it may be any
// expression.
func (g *generator) literal(t *typ, depth int) *Node {
	if depth > 0 {
		depth--
	}
	switch t.kind {
	case intKind:
		return g.intLiteral()
	case floatKind:
		if g.with(withEdges) && g.chance(45) {
			return float(pick(g.Choices, edgeFloats))
		}
		return float(pick(g.Choices, plainFloats))
	case boolKind:
		return boolean(g.chance(50))
	case textKind:
		return text(g.textLiteral())
	case moneyKind:
		return call("money", oneOf(g.Choices, g.intLiteral(), integer(g.between(0, 2000)-500)), text(t.inner().text))
	case listKind, mapKind:
		return g.container(t, depth)
	case recordKind:
		return g.record(t, func(field param) *Node { return g.argument(field, nil, depth) })
	case secretKind:
		return g.secret(t, depth)
	}
	for _, s := range g.functions {
		if s.value != nil && s.value.is(t) && g.chance(50) {
			return name(s.name)
		}
	}
	if depth >= 0 && !g.inLambda {
		depth++ // the outermost lambda should compute something
	}
	return g.lambda(t, depth)
}

func (g *generator) intLiteral() *Node {
	switch n := g.below(100); {
	case n >= 88 && g.with(withEdges):
		return integer(pick(g.Choices, edgeInts))
	case n >= 85:
		return integer(g.below(256))
	case n >= 70:
		return integer(-g.between(1, 9))
	}
	return integer(g.below(10))
}

func (g *generator) textLiteral() string {
	s := pick(g.Choices, plainTexts)
	if g.with(withUnicode) && g.chance(60) {
		s = oneOf(g.Choices, "", s) + pick(g.Choices, foreignTexts)
	}
	if g.with(withLong) && g.chance(15) {
		s = strings.Repeat(s, oneOf(g.Choices, 8, 17, 33))
	}
	return s
}

func (g *generator) container(t *typ, depth int) *Node {
	n := node("list", "")
	if t.kind == mapKind {
		n.Kind = "map"
	}
	if g.with(withEmpties) && !g.inClause && g.chance(8) {
		return g.held(n, t)
	}
	item, size := t.inner(), g.between(1, 3)
	switch {
	case g.fuel <= 0:
		size = 1
	case len(item.parts)+len(item.fields) > 0:
		size = min(size, 2)
	case g.with(withLong) && t.kind == listKind && g.chance(15):
		size = oneOf(g.Choices, 9, 17, 33)
		depth = -1
	}
	if t.kind == listKind {
		for range size {
			n.add(g.expr(item, depth))
		}
		return n
	}
	// Literal keys must differ. Those in variables need not.
	first := g.below(len(textKeys))
	for i := range size {
		key := keyLiteral(t.parts[0], first+i)
		if v := g.variableOf(t.parts[0]); v != nil && g.chance(20) {
			key = name(v.name)
		}
		n.add(key, g.expr(item, depth))
	}
	return n
}

func keyLiteral(t *typ, i int) *Node {
	if t == textType {
		return text(textKeys[i%len(textKeys)])
	}
	return integer(intKeys[i%len(intKeys)])
}

// key returns one that a map is likely to have.
func (g *generator) key(t *typ) *Node {
	if v := g.variableOf(t); v != nil && g.chance(30) {
		return name(v.name)
	}
	return keyLiteral(t, min(g.below(len(textKeys)), g.below(len(textKeys))))
}

// record returns a value of the record t. At times its fields are out of order, which shows.
func (g *generator) record(t *typ, value func(field param) *Node) *Node {
	fields := t.fields
	if g.chance(25) {
		fields = slices.Clone(fields)
		shuffle(g.Choices, fields)
	}
	n := node("new", t.text)
	for _, field := range fields {
		n.add(node("init", field.name, value(field)))
	}
	return n
}

// divisor returns an Int or a Float that is seldom zero.
func (g *generator) divisor(t *typ) *Node {
	switch {
	case g.chance(4):
		return g.expr(t, 0)
	case t == floatType:
		return g.operand(float(oneOf(g.Choices, "2.0", "3.0", "-0.5", "0.1", "1e+16", "7.0")), t)
	}
	return g.operand(integer(pick(g.Choices, divisors)), t)
}

// edgeOperands returns an operator and two Ints whose result is near the end of an Int's
// range, and whether there is a result.
func (g *generator) edgeOperands() (a int64, op string, b int64, ok bool) {
	a, op, b = pick(g.Choices, edgeInts), oneOf(g.Choices, "+", "-", "*", "/", "%"), pick(g.Choices, edgeInts)
	if g.chance(50) {
		// These may wrap, which does no harm: the result is worked out below.
		end, off := oneOf[int64](g.Choices, math.MaxInt64, math.MinInt64), int64(g.between(-1, 1))
		switch {
		case op == "+":
			b = end - a + off
		case op == "-":
			b = a - end + off
		case op == "*" && a != 0:
			b = end/a + off
		}
	}
	x, y := big.NewInt(a), big.NewInt(b)
	switch op {
	case "+":
		ok = x.Add(x, y).IsInt64()
	case "-":
		ok = x.Sub(x, y).IsInt64()
	case "*":
		ok = x.Mul(x, y).IsInt64()
	default:
		ok = b != 0 && (op == "%" || x.Quo(x, y).IsInt64())
	}
	return a, op, b, ok
}

var checkedForms = map[string]string{"+": "add_or_fail", "-": "sub_or_fail", "*": "mul_or_fail", "/": "div_or_fail", "%": "mod_or_fail"}

// edgeArithmetic computes at the edge without ending the run.
func (g *generator) edgeArithmetic() {
	a, op, b, ok := g.edgeOperands()
	left, right := g.operand(integer(a), intType), g.operand(integer(b), intType)
	switch {
	case g.chance(20):
		g.useComparison(binary(left, pick(g.Choices, comparisons), right))
	case !ok || g.chance(15):
		g.attempt(call(checkedForms[op], left, right), intType, nil)
	default:
		g.use(call("to_text", binary(left, op, right)), textType)
	}
}

// floatComparison compares special values. With a NaN, "not <" is not ">=".
func (g *generator) floatComparison() {
	if g.chance(35) {
		g.everyComparison()
		return
	}
	left := g.operand(float(pick(g.Choices, edgeFloats[:5])), floatType)
	right := g.expr(floatType, 1)
	if g.chance(50) {
		left, right = right, left
	}
	if g.chance(20) {
		g.useComparison(binary(list(left), oneOf(g.Choices, "==", "!="), list(oneOf(g.Choices, right, left))))
	} else {
		g.useComparison(binary(left, pick(g.Choices, comparisons), right))
	}
}

// everyComparison puts one pair of Floats to each operator. They are often equal,
// since nothing else tells "<" from "<=".
func (g *generator) everyComparison() {
	values := slices.Concat(plainFloats[:3], edgeFloats[:5])
	first := pick(g.Choices, values)
	left := g.held(float(first), floatType)
	right := g.operand(float(oneOf(g.Choices, first, pick(g.Choices, values))), floatType)
	for _, op := range comparisons {
		g.useComparison(binary(left, op, right))
	}
}

// useComparison uses a comparison as a value or as a branch.
func (g *generator) useComparison(test *Node) {
	if g.chance(30) {
		test = not(test)
	}
	if g.chance(50) && g.may(ioEffect) {
		g.emit(when(test, call("print", text("taken"))))
	} else {
		g.use(test, boolType)
	}
}

var jsonScalars = []string{
	"1", `"two"`, "true", "null", "-0", "1.50", "1e2", "-2.7", `" 1_0 "`, `"1e3"`, `"-inf"`, `"é\n\u00e9\ud83d\ude00"`, `"\ud800"`,
	"9223372036854775807", "9223372036854775808", "1e999", "NaN", "-Infinity", "1E-7", "false", `""`, "[]", "{}",
}

// document returns JSON, which is at times flawed.
func (g *generator) document() string {
	doc := g.jsonValue(2)
	if g.chance(15) {
		runes := []rune(doc)
		at := g.below(len(runes))
		return string(runes[:at]) + oneOf(g.Choices, "", ",", "0", "\\", "\n", "]", " x") + string(runes[at+g.below(2):])
	}
	return doc
}

func (g *generator) jsonValue(depth int) string {
	if depth == 0 || !g.chance(40*depth) {
		return pick(g.Choices, jsonScalars)
	}
	isObject := g.chance(55)
	items := make([]string, g.between(1, 3))
	for i := range items {
		if isObject {
			items[i] = strconv.Quote([]string{"a", "b", "a"}[i]) + ": "
		}
		items[i] += g.jsonValue(depth - 1)
	}
	if isObject {
		return "{" + strings.Join(items, ", ") + "}"
	}
	return "[" + strings.Join(items, ",") + "]"
}
