package gen

import (
	"strconv"
	"strings"
)

// maxCalls is how many calls may be active at once.
const maxCalls = 2000

// manyCalls emits calls that are many in a row, or many deep.
func (g *generator) manyCalls() {
	oneOf(g.Choices, g.callsInARow, g.callsInARow, g.deepCalls, g.valuesInARow)()
}

// callsInARow calls a function, a new lambda or a function that often fails, on every turn.
func (g *generator) callsInARow() {
	turns := g.many(hugeScale)
	self, n, sum := g.functionName("step"), name("n"), g.checksum()
	result := returning(binary(binary(n, "*", n), "%", integer(1009)))
	g.reserve(turns, itemBytes*turns)
	g.longRange(turns, func(i *Node) {
		switch g.below(4) {
		case 0:
			g.plainFunction(self, []param{{"n", intType}}, intType, result)
			g.emit(mix(sum, call(self, i)))
		case 1:
			g.emit(let(self, node("lambda", "", written(intType), block(returning(binary(i, "+", sum))))), mix(sum, call(self)))
		case 2:
			failure := when(binary(binary(n, "%", integer(g.between(1, 3))), "==", integer(0)), node("fail", "", binary(text("at "), "+", n)))
			decl := g.plainFunction(self, []param{{"n", intType}}, intType, failure, result)
			decl.Children = append(decl.Children[:2:2], node("fallible", ""), decl.last())
			ok, why := g.functionName("ok"), g.functionName("why")
			g.emit(node("check", "", call(self, i), node("ok", ok, block(mix(sum, name(ok)))), node("failed", why, block(mix(sum, weight(name(why), textType))))))
		case 3:
			g.used |= randEffect
			g.emit(mix(sum, call("random", integer(1000))))
		}
	})
	g.emit(call("print", sum))
}

// valuesInARow makes a new record, list or text on every turn, and keeps a few to the end.
func (g *generator) valuesInARow() {
	turns := g.many(hugeScale)
	t := oneOf(g.Choices, textType, listOf(intType), recordOf(g.functionName("Point"), param{"x", intType}, param{"y", intType}))
	if t.kind == recordKind {
		g.declareFields(t)
	}
	kept := name(g.bind(list(), listOf(t)).name)
	g.reserve(0, 8*turns+100*itemBytes)
	g.longRange(turns, func(i *Node) {
		e := oneOf(g.Choices, call("to_text", i), binary(text("é"), "+", i))
		switch t.kind {
		case listKind:
			e = list(i, integer(1))
		case recordKind:
			e = g.record(t, func(param) *Node { return binary(i, "+", g.intLiteral()) })
		}
		e = g.held(e, t)
		g.emit(when(binary(binary(i, "%", integer(turns/g.between(5, 30))), "==", integer(1)), assign(kept.Text, call("push", kept, e))))
	})
	g.emit(call("print", kept))
}

// deepCalls recurses, as far as the limit or less. Each call has variables that it reads
// once the next has returned, so the stack holds very many when it has to grow.
func (g *generator) deepCalls() {
	depth := g.many(maxCalls)
	if depth >= maxCalls-1 && !g.chance(20) {
		depth = maxCalls - g.between(1, 9)
	}
	self, n, sum := g.functionName("dive"), name("n"), name("sum")
	before := []*Node{when(binary(n, "==", integer(0)), returning(integer(1)))}
	var after []*Node
	for i, v := range each(min(g.threshold/depth+g.between(1, 4), 40), g.numberedNames("v")) {
		t, e := intType, binary(n, "+", integer(i))
		if g.chance(25) {
			t, e = textType, call("to_text", e)
		}
		before, after = append(before, let(v.Text, e)), append(after, mix(sum, weight(v, t)))
	}
	body := append(before, let("sum", call(self, binary(n, "-", integer(1)))))
	g.plainFunction(self, []param{{"n", intType}}, intType, append(append(body, after...), returning(sum))...)
	g.reserve(depth+1, 10*depth*len(after))
	g.emit(call("print", call(self, integer(depth))))
}

// longOutput prints or logs many lines, or a few long ones among short ones.
func (g *generator) longOutput() {
	writer := func() string { return oneOf(g.Choices, "print", "print", "log") }
	if g.chance(50) {
		n := g.many(hugeScale)
		g.reserve(0, 20*n)
		g.emit(call(writer(), text("before")), call(writer(), g.longText(n)), call(writer(), text("after")))
		return
	}
	// Each line is an event of the audit stream too, so the most bytes come in fewer lines.
	lines := g.many(mediumScale)
	padding := strings.Repeat(oneOf(g.Choices, "-", "é"), g.threshold/lines)
	g.reserve(0, 4*lines*(len(padding)+5))
	g.longRange(lines, func(i *Node) {
		g.emit(call(writer(), binary(text(padding), "+", i)))
		if g.chance(20) {
			g.emit(call("log", i))
		}
	})
}

// longInput reads a long line, many lines, or many arguments.
func (g *generator) longInput() {
	n := g.many(hugeScale)
	unit := oneOf(g.Choices, "abc", "aé😀")
	switch g.below(3) {
	case 0:
		g.input += string([]rune(strings.Repeat(unit, n))[:n]) + oneOf(g.Choices, "\n", "\r\n") + "next\n"
		v := g.adopt(call("read_line"), textType, n)
		v.item = g.seriesOf(textType)
		g.emit(call("print", call("read_line")))
		g.exercise(v)
	case 1:
		lines := g.many(mediumScale)
		var input strings.Builder
		for i := range lines {
			input.WriteString(strings.Repeat(unit, n/lines/3) + strconv.Itoa(i) + "\n")
		}
		g.input += input.String()
		g.reserve(0, 3*input.Len())
		sum := g.checksum()
		g.longRange(lines, func(*Node) { g.emit(mix(sum, weight(g.held(call("read_line"), textType), textType))) })
		g.emit(call("print", sum))
	case 2:
		for i := range n {
			g.args = append(g.args, strconv.Itoa(i))
		}
		v := g.adopt(call("args"), listOf(textType), n)
		v.item = g.seriesOf(textType)
		g.exercise(v)
	}
}
