package gen

// Values never change, so a runtime may update one in place only if nothing else can
// see it. The statements here make sure that something else can.

// isUpdatable tests for a variable that a runtime might update in place.
func (g *generator) isUpdatable(v *variable) bool {
	switch v.typ.kind {
	case listKind, mapKind, recordKind, textKind:
		return isAssignable(v) && !v.typ.has(scarce)
	}
	return false
}

// updatable returns such a variable, after binding one if need be.
func (g *generator) updatable() *variable {
	if v := g.someVariable(g.isUpdatable); v != nil {
		return v
	}
	t := g.containerType()
	return g.bind(g.expr(t, 1), t)
}

func (g *generator) containerType() *typ {
	t := g.palette[max(g.below(len(g.palette)), g.below(len(g.palette)))]
	if t.kind == listKind || t.kind == mapKind || t.kind == recordKind {
		return t
	}
	return listOf(t)
}

// updated returns a changed version of e, whose type is t. It may change what is nested
// in e, down to depth.
func (g *generator) updated(e *Node, t *typ, depth int) *Node {
	if depth < 0 {
		return g.expr(t, 0)
	}
	for _, s := range g.functions {
		if len(s.params) == 1 && s.params[0].name == "" && s.params[0].typ.is(t) && s.result.is(t) &&
			!t.has(generic) && !s.fallible && g.chance(35) && g.may(s.effects) {
			return call(s.name, e)
		}
	}
	switch t.kind {
	case intKind:
		return binary(e, oneOf(g.Choices, "+", "-", "+", "*"), g.expr(t, depth-1))
	case floatKind:
		return binary(e, oneOf(g.Choices, "+", "-", "*"), g.expr(t, depth-1))
	case moneyKind:
		return binary(e, oneOf(g.Choices, "+", "-"), g.expr(t, 0))
	case textKind:
		return binary(e, "+", g.literal(oneOf(g.Choices, textType, intType), 0))
	case boolKind:
		return not(e)
	case listKind:
		if !g.canMake(t.inner()) {
			return e
		}
		if len(t.inner().parts)+len(t.inner().fields) > 0 && g.isFilled(e) && g.chance(50) {
			return call("push", e, g.updated(call("get", e, integer(0)), t.inner(), depth-1))
		}
		return call("push", e, g.expr(t.inner(), depth-1))
	case mapKind:
		if !g.canMake(t.inner()) {
			return e
		}
		key := g.key(t.parts[0])
		if g.chance(50) {
			old := call("get_or", e, key, g.expr(t.inner(), 0))
			return call("put", e, key, g.updated(old, t.inner(), depth-1))
		}
		return call("put", e, key, g.expr(t.inner(), depth-1))
	case recordKind:
		changed := pick(g.Choices, t.fields)
		return g.record(t, func(field param) *Node {
			old := node("select", field.name, e)
			if field.name == changed.name {
				return g.updated(old, field.typ, depth-1)
			}
			return old
		})
	}
	return g.expr(t, depth)
}

// update emits an update of v.
func (g *generator) update(v *variable) {
	e := name(v.name)
	if v.typ.kind != listKind || !g.chance(45) {
		g.emit(assign(v.name, g.updated(e, v.typ, 2)))
		return
	}
	var change *Node
	switch g.below(5) {
	case 0, 1:
		change = call("set_at", e, g.argument(param{"start", intType}, nil, 0), g.expr(v.typ.inner(), 1))
	case 2:
		change = call("set_at", e, integer(0), g.updated(call("get", g.filled(e, v.typ), integer(0)), v.typ.inner(), 1))
	case 3:
		change = call("pop", e)
	case 4:
		change = call("slice", e, g.argument(param{"start", intType}, nil, 0), g.argument(param{"end", intType}, e, 0))
	}
	// A list that was cut short and grows again must not write over the longer one's items.
	g.attempt(change, v.typ, func(result *Node) {
		if change.Text != "set_at" {
			result = call("push", result, g.expr(v.typ.inner(), 0))
		}
		g.emit(assign(v.name, result))
	})
}

// alias returns something that holds the value of v, and its type.
func (g *generator) alias(v *variable) (*Node, *typ) {
	e := name(v.name)
	switch g.below(6) {
	case 1:
		return list(e, e), listOf(v.typ)
	case 2:
		return node("map", "", text("old"), e), mapOf(textType, v.typ)
	case 3:
		if !v.captured {
			return node("lambda", "", written(v.typ), block(returning(e))), functionOf(v.typ)
		}
	case 4, 5:
		for _, r := range g.records {
			for _, holder := range r.fields {
				if holder.typ.is(v.typ) {
					return g.record(r, func(field param) *Node {
						if field.name == holder.name {
							return e
						}
						return g.argument(field, nil, 0)
					}), r
				}
			}
		}
	}
	return e, v.typ
}

// keepAndUpdate keeps a value, or a part of it, and then updates the one or the other.
func (g *generator) keepAndUpdate() {
	v := g.updatable()
	e, t := g.alias(v)
	if part := g.containerType(); !part.is(v.typ) && g.reaches(v, part) {
		e, t = g.reach(v, part), part
	}
	kept := g.bind(e, t)
	if g.isUpdatable(kept) && g.chance(35) {
		v = kept
	}
	for range g.between(1, 2) {
		g.update(v)
	}
}

// updateTwice makes two values from one, which may have room to spare after an update.
func (g *generator) updateTwice() {
	v := g.updatable()
	if g.chance(60) {
		g.update(v)
	}
	for range 2 {
		g.bind(g.updated(name(v.name), v.typ, 1), v.typ)
	}
}

// keepVersions updates a value in a loop and keeps every version in a list.
func (g *generator) keepVersions() {
	v := g.updatable()
	e, t := g.alias(v)
	versions := g.bind(list(e), listOf(t))
	g.countedLoop(integer(0), integer(g.turns()), func(*Node) {
		g.update(v)
		g.emit(assign(versions.name, call("push", name(versions.name), e)))
	})
}

// updatingFunction declares one that changes its parameter and returns it.
func (g *generator) updatingFunction() {
	t := g.containerType()
	g.offer(g.function(g.functionName("change"), []param{{typ: t}}, t, 0, false, func() {
		v := g.variables[0]
		e := name(v.name)
		switch {
		case t.kind == listKind && g.chance(35):
			// An ensures sees the parameter as it was on entry.
			g.emit(assign(v.name, call("push", e, g.expr(t.inner(), 1))))
			g.promises = append(g.promises, node("ensures", "", binary(length(name("result")), "==", binary(length(e), "+", integer(1)))))
		case g.chance(30):
			g.emit(node("if", "", g.expr(boolType, 1), block(returning(e))))
			fallthrough
		default:
			g.update(v)
		}
		g.emit(returning(e))
	}))
}
