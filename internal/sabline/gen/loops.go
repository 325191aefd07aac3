package gen

// turns returns how many times a short loop runs.
func (g *generator) turns() int { return oneOf(g.Choices, 2, 3, 1, 4, 3, 0, 5) }

// loop finishes and emits the loop n, which has its head. fill emits the body.
func (g *generator) loop(n *Node, fill func()) {
	// What the head reads is read again on each turn, so changing it could make the loop endless.
	var pinned []*variable
	for part := range n.All() {
		for _, v := range g.variables {
			if part.Kind == "name" && part.Text == v.name {
				pinned = append(pinned, v)
				v.pins++
			}
		}
	}
	if g.with(withContracts) && g.chance(60) {
		n.add(g.clause("invariant"))
	}
	g.loops++
	n.add(g.nested(fill))
	g.loops--
	for _, v := range pinned {
		v.pins--
	}
	g.emit(n)
}

// countedLoop emits a range loop, whose variable fill is given and may not assign.
func (g *generator) countedLoop(from, to *Node, fill func(i *Node)) {
	i := g.define(g.newName(intType), intType)
	i.pins++
	g.loop(node("range", i.name, from, to), func() { fill(name(i.name)) })
	i.pins--
	i.quiet = !g.chance(30)
}

func (g *generator) rangeLoop() {
	if xs := g.someVariable(isShortList(g)); xs != nil && g.chance(30) {
		g.countedLoop(integer(0), length(name(xs.name)), func(i *Node) {
			g.bind(call("get", name(xs.name), i), xs.typ.inner()).quiet = true
			g.body()
		})
		return
	}
	from := oneOf(g.Choices, int64(0), 0, 1, -2)
	if g.with(withEdges) && g.chance(15) {
		from = oneOf[int64](g.Choices, 1<<63-6, -1<<63, 1<<31-2)
	}
	g.countedLoop(g.operand(integer(from), intType), g.operand(integer(from+int64(g.turns())), intType), func(i *Node) {
		g.body()
		if from <= 1 && g.chance(8) {
			g.emit(assign(i.Text, binary(i, "+", integer(1))))
		}
	})
}

// isShortList tests for a list that may be walked here without taking many steps.
func isShortList(g *generator) func(*variable) bool {
	return func(v *variable) bool {
		return v.typ.kind == listKind && !g.mayBeSlow() && (g.loops == 0 || g.features&(withLong|withScale) == 0)
	}
}

func (g *generator) whileLoop() {
	test := oneOf(g.Choices, "<", "<=", "!=")
	start, bound := 0, g.turns()
	step := "+"
	if g.chance(35) {
		test = oneOf(g.Choices, ">", ">=", "!=")
		start, bound = bound, start
		step = "-"
	}
	counter := g.bind(integer(start), intType)
	counter.quiet = true
	i := name(counter.name)
	condition := binary(i, test, g.operand(integer(bound), intType))
	if g.chance(25) {
		condition = binary(condition, "and", g.expr(boolType, 1))
	}
	g.loop(node("while", "", condition), func() {
		g.body()
		g.emit(assign(i.Text, binary(i, step, integer(1))))
	})
}

func (g *generator) listLoop() {
	if g.mayBeSlow() {
		g.rangeLoop()
		return
	}
	var source *Node
	var item *typ
	xs := g.someVariable(isShortList(g))
	if xs != nil && !g.chance(30) {
		source, item = name(xs.name), xs.typ.inner()
	} else {
		xs, item = nil, g.someType()
		source = g.expr(listOf(item), 1)
	}
	mayGrow := xs != nil && isAssignable(xs)
	n := node("each", g.newName(item), node("counter", ""), source)
	g.loop(n, func() {
		known := len(g.variables)
		g.define(n.Text, item)
		g.statements(1, 2)
		if mayGrow && g.chance(20) {
			g.emit(when(binary(length(source), "<", integer(5)), assign(xs.name, call("push", source, name(n.Text)))))
		}
		g.showVariables(known)
	})
}

// inputLoop reads lines up to the first empty one.
func (g *generator) inputLoop() {
	if !g.may(ioEffect) {
		g.whileLoop()
		return
	}
	line := name(g.bind(call("read_line"), textType).name)
	test := oneOf(g.Choices, binary(line, "!=", text("")), binary(length(line), ">", integer(0)))
	g.loop(node("while", "", test), func() {
		g.body()
		g.emit(assign(line.Text, call("read_line")))
	})
}

// longLoop grows a container past the sizes at which a runtime may change how it
// stores one, and keeps what it was part of the way.
func (g *generator) longLoop() {
	if g.loops > 0 {
		g.assignment()
		return
	}
	item := oneOf(g.Choices, intType, g.paletteType())
	t, empty := listOf(item), list()
	if g.with(withMaps) && g.chance(50) {
		t, empty = mapOf(g.keyType(), item), node("map", "")
	}
	grown := name(g.bind(empty, t).name)
	old := g.bind(grown, t)
	turns := oneOf(g.Choices, 9, 17, 33, 40, 65, 130)
	g.countedLoop(integer(0), integer(turns), func(i *Node) {
		value := i
		if item != intType {
			value = g.expr(item, 0)
		}
		if t.kind == listKind {
			g.emit(assign(grown.Text, call("push", grown, value)))
		} else {
			key := binary(binary(i, "*", integer(7)), "%", integer(g.between(turns/2, turns+7)))
			if t.parts[0] == textType {
				key = call("to_text", key)
			}
			g.emit(assign(grown.Text, call("put", grown, key, value)))
		}
		g.emit(when(binary(i, "==", integer(g.below(turns))), assign(old.name, grown)))
	})
	g.emit(assign(old.name, g.updated(name(old.name), t, 1)))
}
