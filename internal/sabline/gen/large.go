package gen

import (
	"slices"
	"strconv"
	"strings"
)

// A largeValue is a long text, list or map in a variable of main.
type largeValue struct {
	*variable
	made   *typ // its type, unless the variable has since been given another
	length int  // as it was made
	// item and key make those of a list or a map. A text's items are pieces of it.
	item, key series
}

// A series makes the value that has the number i, which is an Int of the program.
type series func(i *Node) *Node

// seriesOf returns a series of values of type t. Ints, Floats and texts all differ, and
// other values come round in a period that divides no power of two.
func (g *generator) seriesOf(t *typ) series {
	var known func(i int) *Node // for a number that is a literal
	var computed series
	switch t {
	case intType:
		factor := oneOf[int64](g.Choices, 1, 1, 7, -3, 1<<32)
		known = func(i int) *Node { return integer(int64(i) * factor) }
		computed = func(i *Node) *Node { return binary(i, "*", integer(factor)) }
	case floatType:
		known = func(i int) *Node { return float(strconv.Itoa(i) + ".5") }
		computed = func(i *Node) *Node { return binary(call("to_float", i), "+", float("0.5")) }
	case textType:
		prefix := oneOf(g.Choices, "", "k", "é", "sixteen or more ")
		known = func(i int) *Node { return text(prefix + strconv.Itoa(i)) }
		computed = func(i *Node) *Node { return binary(text(prefix), "+", i) }
	default:
		pool := g.smallValues(t)
		known = func(i int) *Node { return pool[i%7%len(pool)] }
		computed = func(i *Node) *Node {
			return call("get", list(pool...), binary(binary(i, "%", integer(7)), "%", integer(len(pool))))
		}
	}
	return func(i *Node) *Node {
		if i.Kind != "int" {
			return computed(i)
		}
		return known(numberOf(i))
	}
}

// numberOf returns the value of an Int literal.
func numberOf(literal *Node) int {
	n, _ := strconv.Atoi(literal.Text)
	return n
}

// smallValues returns two values of type t that hold nothing large.
func (g *generator) smallValues(t *typ) []*Node {
	if t == boolType {
		return []*Node{boolean(true), boolean(false)}
	}
	var values []*Node
	for range 2 {
		visible := g.variables
		g.variables = nil
		e := g.literal(t, -1)
		g.variables = visible
		v := g.bind(e, t)
		v.pins++
		v.quiet = true
		values = append(values, name(v.name))
	}
	return values
}

func (g *generator) itemType() *typ {
	return oneOf(g.Choices, intType, intType, textType, boolType, floatType, g.paletteType())
}

// itemBytes is more than it takes to write most items or entries of a large value.
const itemBytes = 30

// adopt binds e, which is of the given length or is about to be.
func (g *generator) adopt(e *Node, t *typ, length int) *largeValue {
	v := &largeValue{variable: g.bind(e, t), made: t, length: length}
	v.sparse = false
	g.values = append(g.values, v)
	g.bulk = max(g.bulk, v.bytes())
	g.reserve(0, v.bytes())
	g.palette = append(g.palette, t)
	return v
}

// bytes is about the most that it takes to write v.
func (v *largeValue) bytes() int {
	if v.made == textType {
		return 4 * v.length
	}
	return itemBytes * v.length
}

// repeated returns an expression for count copies of unit, which are made by doubling.
func (g *generator) repeated(unit string, count int) *Node {
	if g.repeater == "" {
		g.repeater = g.functionName("repeat")
		s, n, pairs := name("s"), name("n"), name("pairs")
		g.plainFunction(g.repeater, []param{{"s", textType}, {"n", intType}}, textType,
			when(binary(n, "==", integer(0)), returning(text(""))),
			let("pairs", call(g.repeater, binary(s, "+", s), binary(n, "/", integer(2)))),
			when(binary(binary(n, "%", integer(2)), "==", integer(0)), returning(pairs)),
			returning(binary(pairs, "+", s)))
	}
	g.reserve(20, 6*len(unit)*count)
	return call(g.repeater, text(unit), integer(count))
}

// numerals returns an expression for the numbers from 0 up to count, each between before
// and after. It joins halves, since to append each would take a time of count squared.
func (g *generator) numerals(before, after string, count int) *Node {
	self := g.functionName("numerals")
	from, n, half := name("from"), name("n"), name("half")
	g.plainFunction(self, []param{{"from", intType}, {"n", intType}}, textType,
		when(binary(n, "<=", integer(1)), returning(binary(binary(text(before), "+", from), "+", text(after)))),
		let("half", binary(n, "/", integer(2))),
		returning(binary(call(self, from, half), "+", call(self, binary(from, "+", half), binary(n, "-", half)))))
	g.reserve(2*count, 19*count*(len(before)+5+len(after)))
	return call(self, integer(0), integer(count))
}

// textUnits are repeated to make a long text. No length divides a power of two.
var textUnits = []string{"abcdefg", "Ab,c d\"e\\\n1", "naïve", "a😀é日b,ß", "日本語"}

// longText returns an expression for a text of so many characters. At times only the
// first or the last of them is not ASCII.
func (g *generator) longText(count int) *Node {
	unit := []rune(pick(g.Choices, textUnits))
	first, last := oneOf(g.Choices, "<", "<", "é"), oneOf(g.Choices, ">", ">", "😀")
	times, rest := (count-2)/len(unit), string(unit[:(count-2)%len(unit)])
	if g.chance(12) {
		return text(first + strings.Repeat(string(unit), times) + rest + last)
	}
	return binary(binary(text(first), "+", g.repeated(string(unit), times)), "+", text(rest+last))
}

func (g *generator) largeText() {
	n := g.many(hugeScale)
	pieces := g.seriesOf(textType)
	if g.chance(20) {
		// It is grown a piece at a time, in at most a few hundred turns.
		width := n/smallScale + 1
		unit := text(strings.Repeat(oneOf(g.Choices, "x", "é"), width))
		v := g.adopt(text(""), textType, 2*n)
		v.item = func(i *Node) *Node { return binary(unit, "+", binary(i, "%", integer(7))) }
		g.history(v, n/(width+1)+1, g.extend)
		v.item = pieces
		g.exercise(v)
		return
	}
	v := g.adopt(g.longText(n), textType, n)
	v.item = pieces
	g.exercise(v)
}

// largeList makes one in each way that is cheap even if every update copies.
func (g *generator) largeList() {
	n := g.many(hugeScale)
	t := listOf(textType)
	way := g.below(10)
	if way >= 4 {
		t = listOf(g.itemType())
	}
	item := g.seriesOf(t.inner())
	var e *Node
	grown := way >= 7 && (g.threshold < mediumScale || g.threshold == mediumScale && way == 9)
	switch {
	case way < 2:
		e = call("chars", g.longText(n))
	case way < 4:
		separator := oneOf(g.Choices, ",", "é", "--")
		unit := strings.Join([]string{"a", "", "bé", "cc", "d", "eee", "f", ""}, separator)
		e = call("split", binary(g.repeated(unit, (n-1)/7), "+", text(strings.Repeat(separator, (n-1)%7)+"end")), text(separator))
	case grown:
		e = list()
	default:
		e = list(each(n, item)...)
	}
	v := g.adopt(e, t, n)
	v.item = item
	if grown {
		g.history(v, n, g.extend)
	}
	g.exercise(v)
}

// largeMap writes one out, or if it is small enough puts each key in turn.
func (g *generator) largeMap() {
	n := g.many(hugeScale)
	grown := g.threshold < mediumScale && g.chance(50) || g.threshold == mediumScale && g.chance(5)
	if !grown {
		g.exercise(g.writtenMap(n))
		return
	}
	v := g.writtenMap(0)
	g.bulk = max(g.bulk, n*itemBytes)
	g.history(v, n, g.extend)
	g.exercise(v)
}

// writtenMap binds a literal of n entries.
func (g *generator) writtenMap(n int) *largeValue {
	t := mapOf(g.keyType(), g.itemType())
	key, item := g.seriesOf(t.parts[0]), g.seriesOf(t.inner())
	entries := node("map", "")
	for i := range n {
		entries.add(key(integer(i)), item(integer(i)))
	}
	v := g.adopt(entries, t, n)
	v.key, v.item = key, item
	return v
}

// each returns the first n of a series.
func each(n int, s series) []*Node {
	nodes := make([]*Node, n)
	for i := range nodes {
		nodes[i] = s(integer(i))
	}
	return nodes
}

// largeDocument makes JSON that is long or deep, and reads it at each end and after its end.
func (g *generator) largeDocument() {
	n := g.many(hugeScale)
	between := func(open string, middle *Node, close string) *Node {
		return binary(binary(text(`{"a": `+open), "+", middle), "+", text(close+`, "b": [1, "é"]}`))
	}
	routes := []string{"", "a", "b.1"}
	var e *Node
	switch g.below(6) {
	case 0, 1:
		var unit string
		for range 7 {
			unit += g.jsonValue(g.below(2)) + ","
		}
		e = between("[", g.repeated(unit, (n-1)/7), strings.Repeat("0,", (n-1)%7)+`"last"]`)
		routes = append(routes, "a.-1", "a."+strconv.Itoa(n-1), "a."+strconv.Itoa(n), "a."+strconv.Itoa(n-g.between(2, 40)))
	case 2, 3:
		e = between("{", g.numerals(`"k`, `": [1], `, n-1), `"k1": "again", "last": 2}`)
		routes = append(routes, "a.last", "a.k1", "a.k"+strconv.Itoa(n-2), "a.k"+strconv.Itoa(n))
	case 4:
		// A long string, key, number or gap.
		parts := oneOf(g.Choices, [3]string{`"`, `a\né\u00e9`, `"`}, [3]string{`"`, "a", `"`}, [3]string{`{"`, "k", `": 1}`}, [3]string{"0.", "3", "1"}, [3]string{"[", " ", "1]"})
		e = between(parts[0], g.repeated(parts[1], n), parts[2])
	case 5:
		const deepest = 1000 // that a document may be
		n = g.many(deepest)
		e = between("", binary(binary(g.repeated("[", n-1), "+", text("7")), "+", g.repeated("]", n-1)), "")
		routes = append(routes, "a"+strings.Repeat(".0", n-1))
	}
	doc := name(g.adopt(e, textType, 10*n).name)
	g.values[len(g.values)-1].item = g.seriesOf(textType)
	shuffle(g.Choices, routes)
	for _, route := range routes[:min(len(routes), 5)] {
		reader := oneOf(g.Choices, "json_get", "json_get", "json_get", "json_len")
		result := textType
		if reader == "json_len" {
			result = intType
		}
		g.reserve(0, 2*g.bulk)
		g.attempt(call(reader, doc, text(route)), result, func(found *Node) { g.emit(g.printing(found)) })
	}
}

// deepValue makes records that hold one another, and writes, compares and descends them.
func (g *generator) deepValue() {
	t := recordOf(g.functionName("Link"), param{"number", intType})
	t.fields = append(t.fields, param{"next", listOf(t)})
	g.declareFields(t)
	link := func(number, next *Node) *Node {
		return node("new", t.text, node("init", "number", number), node("init", "next", next))
	}
	// The generator forgets these variables, since it knows no other way to make a Link.
	none, chain, twin := g.functionName("none"), name(g.functionName("chain")), name(g.functionName("twin"))
	g.emit(node("let", none, written(listOf(t)), list()), let(chain.Text, link(integer(0), name(none))), let(twin.Text, link(integer(g.below(2)), name(none))))

	// Each link is two levels, and a value of more than 10,000 cannot be written.
	n := g.many(mediumScale) / oneOf(g.Choices, 1, 2)
	g.longRange(n, func(i *Node) {
		g.emit(assign(chain.Text, link(i, list(chain))), assign(twin.Text, link(i, list(twin))))
	})
	g.reserve(0, 4*itemBytes*n)
	g.emit(call("print", binary(chain, "==", twin)), call("print", digest(oneOf(g.Choices, chain, call("json_of", chain)))))
	sum := g.checksum()
	g.longRange(n, func(*Node) {
		g.emit(mix(sum, node("select", "number", twin)), assign(twin.Text, call("get", node("select", "next", twin), integer(0))))
	})
	g.emit(call("print", sum))
}

// largeStatement exercises a large value again, after whatever has been done to it since.
func (g *generator) largeStatement() {
	usable := slices.DeleteFunc(slices.Clone(g.values), func(v *largeValue) bool {
		return !slices.Contains(g.variables, v.variable) || v.typ != v.made || !isAssignable(v.variable)
	})
	if len(usable) == 0 || g.loops > 0 {
		g.assignment()
		return
	}
	v := pick(g.Choices, usable)
	oneOf(g.Choices, g.fork, g.compareWithTwin, g.passOn)(v)
}
