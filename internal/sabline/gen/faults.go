package gen

import "math"

// fault emits statements that end the run with an error or at a limit, at times from
// inside a function of their own.
func (g *generator) fault() {
	if g.chance(30) {
		g.perform(g.function(g.functionName("doomed"), g.someParams(0, 1), unitType, g.ambient(), false, g.faultHere))
	} else {
		g.faultHere()
	}
	g.used |= ioEffect
	g.emit(call("print", text("survived")))
}

func (g *generator) faultHere() {
	g.used |= ioEffect
	if e := oneOf(g.Choices, g.badNumber, g.badNumber, g.badArgument, g.badArgument, g.badFunction, g.badFunction, g.badFlow)(); e != nil {
		g.emit(call("print", e))
	}
}

func (g *generator) number(n int64) *Node { return g.operand(integer(n), intType) }

// badNumber returns arithmetic that has no result.
func (g *generator) badNumber() *Node {
	amount := func(units int64) *Node { return call("money", g.number(units), text(g.currencies[0].text)) }
	switch g.below(10) {
	case 0:
		return binary(g.expr(intType, 1), oneOf(g.Choices, "/", "%"), g.number(0))
	case 1:
		return binary(g.expr(floatType, 1), "/", g.operand(float(oneOf(g.Choices, "0.0", "-0.0")), floatType))
	case 2:
		return negate(oneOf(g.Choices, g.number, amount)(math.MinInt64))
	case 3:
		return call("round", g.operand(float(oneOf(g.Choices, "nan", "inf", "9.223372036854776e+18", "-1e+21")), floatType))
	case 4:
		return call("percent_of", amount(math.MaxInt64), g.number(3), g.number(oneOf[int64](g.Choices, 0, 2)), text("down"))
	case 5:
		return call("units_of", list(amount(math.MaxInt64), amount(1), amount(-1)))
	case 6:
		return binary(amount(1<<62), "*", g.number(2))
	}
	if a, op, b, ok := g.edgeOperands(); !ok {
		return binary(g.number(a), op, g.number(b))
	}
	return binary(g.number(math.MinInt64), oneOf(g.Choices, "/", "*", "+"), g.number(-1))
}

// badArgument returns a call that a builtin refuses, or emits it and returns nil.
func (g *generator) badArgument() *Node {
	switch g.below(9) {
	case 0:
		t := listOf(g.paletteType())
		xs := g.held(g.expr(t, 1), t)
		return call("get", xs, oneOf(g.Choices, length(xs), integer(-1), integer(int64(1)<<32)))
	case 1:
		s := g.held(g.expr(textType, 1), textType)
		return call("code_at", s, oneOf(g.Choices, length(s), integer(-1)))
	case 2:
		return call("split", g.expr(textType, 1), g.operand(text(""), textType))
	case 3:
		return call("format", g.held(text(oneOf(g.Choices, "", "{} {}")), textType), g.expr(intType, 0))
	case 4:
		return call("json_of", list(g.lambda(functionOf(intType), 0)))
	case 5:
		g.used |= randEffect
		return call("random", g.number(oneOf[int64](g.Choices, 0, -1)))
	case 6:
		g.emit(call("exit_with", g.number(oneOf[int64](g.Choices, 256, -1, 1<<32))))
	case 7:
		g.countedLoop(integer(0), integer(maxInputLines+1), func(*Node) { g.emit(call("print", call("ask", text("more?")))) })
	case 8:
		// The message must not show the secret's length.
		g.used |= envEffect | declassifyEffect
		return call("declassify", call("code_at", call("env", text("TOKEN"), text("none")), g.number(99)), text("shown"))
	}
	return nil
}

// badFunction declares a function that cannot return, and returns a call of it.
func (g *generator) badFunction() *Node {
	t := g.paletteType()
	self := g.functionName("broken")
	s := g.function(self, []param{{typ: t}}, t, 0, false, func() {
		v := name(g.variables[0].name)
		never := binary(length(call("to_text", v)), "<", integer(0))
		switch g.below(8) {
		case 0, 1:
			g.emit(when(never, returning(v)))
			return
		case 2, 3:
			g.promises = append(g.promises, node("requires", "", never))
		case 4, 5, 6:
			g.promises = append(g.promises, node("ensures", "", binary(binary(name("result"), "==", v), "and", never)))
			g.emit(assign(v.Text, g.updated(v, t, 1)))
		case 7:
			if g.mayBeSlow() {
				return // its contracts might read a large value at each of 2,000 calls
			}
			v = call(self, v)
		}
		g.emit(returning(v))
	})
	e, _ := g.call(s, nil, 2)
	return e
}

// badFlow emits a loop or a branch that goes wrong. It may return a last thing to print.
// The two that run up to a limit take longer than a hundred other programs, so are rare.
func (g *generator) badFlow() *Node {
	switch n := g.below(20); {
	case n < 8:
		t := g.paletteType()
		var unset *Node
		g.emit(node("if", "", g.operand(boolean(false), boolType), g.nested(func() { unset = name(g.bind(g.expr(t, 1), t).name) })))
		return unset
	case n < 18:
		i := g.newName(intType)
		g.emit(node("range", i, integer(0), integer(3),
			node("invariant", "", binary(name(i), "<", integer(g.below(4)))), block(call("print", name(i)))))
	case n == 18:
		g.emit(node("while", "", boolean(true), block()))
	default:
		s := name(g.bind(text("ab"), textType).name)
		g.emit(node("range", g.newName(intType), integer(0), integer(22), block(assign(s.Text, binary(s, "+", s)))))
	}
	return nil
}
