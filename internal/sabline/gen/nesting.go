package gen

import "slices"

// A runtime may update a value inside another in place, if nothing else can see the
// inner value or any of those around it. The statements here take a value apart, change
// something deep in it and put it together again, in each way that a program can say so.
// Now and then they keep one of the parts, or fail half way, and look at it afterwards.

// innerField is the field of a nested record that leads on to the innermost value.
const innerField = "inner"

// A target is a value that is being updated, or a part of one.
type target struct {
	value *Node
	typ   *typ
	// layers is how many lists, maps and records lie between it and what is changed.
	layers int
	// owned is set if value is a variable that may be given the new version.
	owned bool
	// outermost is the whole value, as far as this function sees it.
	outermost *Node
	// turn is an Int, not negative, that differs from one update to the next.
	turn *Node
}

// nestedUpdates binds a value of a few layers, and updates what is inside it.
func (g *generator) nestedUpdates() {
	layers := oneOf(g.Choices, 1, 1, 2, 2, 3, 4)
	t := oneOf(g.Choices, listOf(intType), intType, textType, listOf(g.paletteType()), mapOf(g.keyType(), intType), g.paletteType())
	types := []*typ{t}
	for range layers {
		t = g.layerAround(t)
		types = append(types, t)
	}
	known := len(g.variables)
	v := g.bind(g.nestedLiteral(t, layers), t)

	// These outlive the loop, and wait for what keepPart gives them.
	for range g.between(0, 2) {
		layer := g.below(len(types))
		if g.chance(50) {
			g.bind(list(), listOf(types[layer]))
		} else {
			g.bind(g.nestedLiteral(types[layer], layer), types[layer])
		}
	}
	updates := func(turn *Node) {
		for range oneOf(g.Choices, 1, 1, 2) {
			g.updateTarget(target{value: name(v.name), typ: t, layers: layers, owned: true, outermost: name(v.name), turn: turn})
		}
	}
	if g.chance(75) {
		g.countedLoop(integer(0), integer(g.between(2, 6)), func(i *Node) {
			inLoop := len(g.variables)
			updates(i)
			g.showVariables(inLoop)
		})
	} else {
		updates(g.held(integer(g.below(4)), intType))
	}
	g.showVariables(known)
}

// layerAround returns a map, a list or a new record that holds inner.
func (g *generator) layerAround(inner *typ) *typ {
	switch g.below(3) {
	case 0:
		return mapOf(g.keyType(), inner)
	case 1:
		return listOf(inner)
	}
	fields := []param{{innerField, inner}}
	for _, other := range []string{"left", "right"}[:g.between(0, 2)] {
		fields = append(fields, param{other, oneOf(g.Choices, intType, inner, g.paletteType())})
	}
	shuffle(g.Choices, fields)
	t := recordOf(g.functionName("Nest"), fields...)
	g.records = append(g.records, t)
	g.declareFields(t)
	return t
}

// partType returns the type that the layer t was put around.
func partType(t *typ) *typ {
	if t.kind != recordKind {
		return t.inner()
	}
	return t.fields[slices.IndexFunc(t.fields, func(f param) bool { return f.name == innerField })].typ
}

// nestedLiteral returns a value of so many layers, in which each list has two items. At
// times those are one and the same value.
func (g *generator) nestedLiteral(t *typ, layers int) *Node {
	if layers == 0 {
		return g.literal(t, -1)
	}
	inner := partType(t)
	part := func() *Node { return g.nestedLiteral(inner, layers-1) }
	if layers > 2 || g.chance(20) {
		only := g.held(part(), inner)
		part = func() *Node { return only }
	}
	switch t.kind {
	case listKind:
		return list(part(), part())
	case mapKind:
		entries := node("map", "")
		for i := range g.between(1, 2) {
			entries.add(numberedKey(t.parts[0], integer(i)), part())
		}
		return entries
	}
	return g.record(t, func(field param) *Node {
		if field.typ == inner {
			return part()
		}
		return g.literal(field.typ, -1)
	})
}

// numberedKey returns the key of type t that the Int n stands for.
func numberedKey(t *typ, n *Node) *Node {
	switch {
	case t == intType:
		return n
	case n.Kind == "int":
		return text("k" + n.Text)
	}
	return binary(text("k"), "+", n)
}

// updateTarget emits an update of the variable p.
func (g *generator) updateTarget(p target) {
	g.keepPart(p)
	if g.chance(10) {
		// The new version goes elsewhere, and the old one lives on.
		p.owned = false
		g.bind(g.changed(p), p.typ)
		return
	}
	if e := g.changed(p); e != p.value {
		g.emit(assign(p.value.Text, e))
	}
	g.keepPart(p)
}

// keepPart at times keeps the value of p, or a part of it, where it will be printed later.
// Most updates must go without, since a runtime copies what has been kept.
func (g *generator) keepPart(p target) {
	if !g.chance(18) {
		return
	}
	for p.layers > 0 && g.chance(50) {
		p = g.partOf(p, g.keyOf(p))
	}
	keeper := g.someVariable(func(v *variable) bool {
		return isAssignable(v) && !v.quiet && v.name != p.outermost.Text && (v.typ.is(p.typ) || v.typ.is(listOf(p.typ)))
	})
	if keeper == nil {
		kept := g.bind(p.value, p.typ)
		if g.chance(30) {
			g.bind(g.alias(kept))
		}
		return
	}
	keep := assign(keeper.name, p.value)
	if !keeper.typ.is(p.typ) {
		keep = assign(keeper.name, call("push", name(keeper.name), p.value))
	}
	if g.chance(60) {
		keep = when(g.onSomeTurns(p), keep)
	}
	g.emit(keep)
}

func (g *generator) onSomeTurns(p target) *Node {
	return binary(binary(p.turn, "%", integer(g.between(2, 4))), "==", integer(g.below(2)))
}

// keyOf returns a position that the list p has, or a key that the map p may have. For a
// record it returns nil.
func (g *generator) keyOf(p target) *Node {
	if p.typ.kind == recordKind {
		return nil
	}
	t, count := intType, 2
	if p.typ.kind == mapKind {
		t, count = p.typ.parts[0], 3
	}
	key := numberedKey(t, oneOf(g.Choices, integer(g.below(count)), binary(p.turn, "%", integer(count))))
	if g.chance(60) {
		return g.held(key, t)
	}
	return key
}

// partOf returns what p has under the key.
func (g *generator) partOf(p target, key *Node) target {
	part := p
	part.typ, part.layers, part.owned = partType(p.typ), p.layers-1, false
	switch p.typ.kind {
	case listKind:
		part.value = call("get", p.value, key)
	case mapKind:
		part.value = call("get_or", p.value, key, g.fallback(part))
	default:
		part.value = node("select", innerField, p.value)
	}
	return part
}

// fallback returns what stands for p when a map lacks it. An update of that must not
// show in the variable that it came from.
func (g *generator) fallback(p target) *Node {
	if p.layers > 0 {
		return g.operand(g.nestedLiteral(p.typ, p.layers), p.typ)
	}
	if v := g.variableOf(p.typ); v != nil && g.chance(50) {
		return name(v.name)
	}
	if p.typ.kind == listKind && g.chance(50) {
		return name(g.bind(list(), p.typ).name)
	}
	return g.literal(p.typ, -1)
}

// changed returns the new version of p. It may first emit statements. If those have
// already given p's variable the new version, it returns p.value itself.
func (g *generator) changed(p target) *Node {
	switch {
	case g.fuel > 0 && g.chance(min(10+15*p.layers, 25)):
		g.fuel -= 10
		return g.changedByFunction(p)
	case p.layers == 0:
		return g.changedInnermost(p)
	}
	key := g.keyOf(p)
	part := g.partOf(p, key)
	if g.chance(8) {
		part.value = g.partByFunction(p, key)
	}
	if !g.chance(45) {
		return g.withPart(p, key, g.changed(part))
	}

	// The part has a variable of its own, so that things can happen while it is out.
	v := g.bind(part.value, part.typ)
	v.quiet = !g.chance(15)
	part.value, part.owned = name(v.name), true
	g.updateTarget(part)
	g.keepPart(p)
	if g.fallible && g.chance(30) {
		g.emit(when(g.onSomeTurns(p), node("fail", "", binary(text("left "), "+", oneOf(g.Choices, p.turn, part.value, p.value)))))
	}
	return g.withPart(p, key, part.value)
}

// changedInnermost returns a new version of what is inside all the layers. At times that
// depends on the whole value, which must still be as it was.
func (g *generator) changedInnermost(p target) *Node {
	n := p.turn
	if g.chance(15) {
		n = length(call("to_text", oneOf(g.Choices, p.outermost, p.value)))
	}
	switch {
	case g.chance(15):
	case p.typ == intType, p.typ == textType:
		return binary(p.value, "+", binary(n, "+", integer(1)))
	case p.typ.is(listOf(intType)):
		return call("push", p.value, n)
	case p.typ.kind == mapKind && p.typ.inner() == intType:
		key := numberedKey(p.typ.parts[0], binary(p.turn, "%", integer(3)))
		return call("put", p.value, key, binary(call("get_or", p.value, key, integer(1)), "+", n))
	}
	return g.updated(p.value, p.typ, 1)
}

// withPart returns p with a new part, which came from under the key and mostly goes back there.
func (g *generator) withPart(p target, key, part *Node) *Node {
	if g.chance(12) {
		key = g.keyOf(p)
	}
	switch {
	case g.chance(8):
		return g.withPartByFunction(p, key, part)
	case p.typ.kind == mapKind:
		return call("put", p.value, key, part)
	case p.typ.kind == listKind:
		if g.chance(8) {
			key = p.turn // which is soon past the end, when the part has already been changed
		}
		return g.unlessItFails(call("set_at", p.value, key, part), p)
	}
	return g.record(p.typ, func(field param) *Node {
		old := node("select", field.name, p.value)
		switch {
		case field.name == innerField:
			return part
		case g.chance(30):
			twins := slices.DeleteFunc(slices.Clone(p.typ.fields), func(f param) bool { return !f.typ.is(field.typ) })
			return node("select", pick(g.Choices, twins).name, p.value)
		case field.typ == intType && g.chance(50):
			return binary(old, "+", oneOf(g.Choices, integer(1), length(call("to_text", p.value))))
		}
		return old
	})
}

// unlessItFails returns the result of a fallible call that gives a new version of p. If
// the call fails, so does this function, or else p stays as it was.
func (g *generator) unlessItFails(e *Node, p target) *Node {
	if g.fallible && g.chance(75) {
		return node("try", "", e)
	}
	holder := p.value
	if !p.owned {
		v := g.bind(p.value, p.typ)
		v.quiet = true
		holder = name(v.name)
	}
	g.attempt(e, p.typ, func(result *Node) { g.emit(assign(holder.Text, result)) })
	return holder
}

// smallFunction declares a function of the arguments, and returns a call of it. body is
// given its parameters and returns its result.
func (g *generator) smallFunction(stem string, args []*Node, types []*typ, result *typ, fallible bool, body func(params []*Node) *Node) *Node {
	params := make([]param, len(types))
	for i, t := range types {
		params[i].typ = t
	}
	s := g.function(g.functionName(stem), params, result, g.someEffects()&g.allowed&ioEffect, fallible, func() {
		var names []*Node
		for _, v := range g.variables {
			v.quiet = true
			names = append(names, name(v.name))
		}
		e := body(names)
		if len(g.variables) > len(params) && g.allowed != 0 {
			e = g.held(e, result)
			g.showVariables(len(params))
		}
		g.emit(returning(e))
	})
	g.used |= s.effects
	if s.value != nil && g.chance(12) {
		return call(g.held(call("get", list(name(s.name)), integer(0)), s.value).Text, args...)
	}
	return call(s.name, args...)
}

// changedByFunction is [generator.changed], done by a function of its own.
func (g *generator) changedByFunction(p target) *Node {
	args, types := []*Node{p.value, p.turn}, []*typ{p.typ, intType}
	if g.chance(15) {
		// The same value comes in twice, and only one of the two is changed.
		args, types = append(args, p.value), append(types, p.typ)
	}
	fallible := g.chance(45)
	e := g.smallFunction("revise", args, types, p.typ, fallible, func(params []*Node) *Node {
		own := target{value: params[0], typ: p.typ, layers: p.layers, owned: true, outermost: params[len(params)-1], turn: params[1]}
		if len(params) == 2 {
			own.outermost = own.value
		}
		if g.chance(15) {
			g.emit(when(g.onSomeTurns(own), returning(own.value)))
		}
		if !g.chance(40) {
			return g.changed(own)
		}
		g.updateTarget(own)
		if fallible {
			g.emit(when(g.onSomeTurns(own), node("fail", "", text("undone"))))
		}
		return own.value
	})
	if fallible {
		return g.unlessItFails(e, p)
	}
	return e
}

// partByFunction is [generator.partOf], done by a function of its own.
func (g *generator) partByFunction(p target, key *Node) *Node {
	args, types := withKey(p, key)
	return g.smallFunction("part", args, types, partType(p.typ), false, func(params []*Node) *Node {
		p.value = params[0]
		return g.partOf(p, params[len(params)-1]).value
	})
}

// withPartByFunction is [generator.withPart], done by a function of its own.
func (g *generator) withPartByFunction(p target, key, part *Node) *Node {
	args, types := withKey(p, key)
	args, types = append(args, part, p.turn), append(types, partType(p.typ), intType)
	return g.smallFunction("with", args, types, p.typ, false, func(params []*Node) *Node {
		last := len(params) - 1
		own := target{value: params[0], typ: p.typ, layers: p.layers, owned: true, outermost: params[0], turn: params[last]}
		return g.withPart(own, params[1], params[last-1])
	})
}

// withKey returns p and the key, if it has keys, as arguments with their types.
func withKey(p target, key *Node) ([]*Node, []*typ) {
	switch p.typ.kind {
	case listKind:
		return []*Node{p.value, key}, []*typ{p.typ, intType}
	case mapKind:
		return []*Node{p.value, key}, []*typ{p.typ, p.typ.parts[0]}
	}
	return []*Node{p.value}, []*typ{p.typ}
}
