package gen

import "slices"

// callFor returns a call of one of the options whose result is of type t, or nil.
func (g *generator) callFor(t *typ, options []*signature, depth int) *Node {
	var room [64]*signature
	fitting := room[:0]
	for _, s := range options {
		// A result of any type would otherwise crowd out the rest.
		if (s.result.kind == t.kind || s.result.kind == variableKind && depth > 1) &&
			s.effects.within(g.allowed) && (g.fallible || !s.fallible) {
			fitting = append(fitting, s)
		}
	}
	if len(fitting) == 0 {
		return nil
	}
	s := pick(g.Choices, fitting)
	e, _ := g.call(s, t, depth)
	if e != nil && s.fallible {
		return node("try", "", e)
	}
	return e
}

// call returns a call of s and its type, which is want unless that is nil. It returns
// nil if there can be no such call here.
func (g *generator) call(s *signature, want *typ, depth int) (*Node, *typ) {
	var b bindings
	if !s.effects.within(g.allowed) || want != nil && !b.unify(s.result, want) {
		return nil, nil
	}
	params := slices.Clone(s.params)
	for i, p := range params {
		g.bindTypeVariables(&b, p.typ)
		t := b.apply(p.typ)
		if !g.canMake(t) || p.name == "currency" && t.has(generic) {
			return nil, nil
		}
		params[i].typ = t
	}
	g.used |= s.effects
	if i := slices.Index(g.uncalled, s); i >= 0 && g.nesting == 0 {
		g.uncalled = slices.Delete(g.uncalled, i, i+1)
	}
	e := call(s.name)
	var first *Node
	for _, p := range params {
		e.add(g.argument(p, first, max(depth-1, 0)))
		first = e.Children[0]
	}
	return e, b.apply(s.result)
}

// bindTypeVariables binds the variables of pattern that are still free, if it can to suit a
// variable of the program.
func (g *generator) bindTypeVariables(b *bindings, pattern *typ) {
	if !pattern.has(generic) {
		return
	}
	if pattern.kind != variableKind {
		fits := func(v *variable) bool {
			trial := *b
			return trial.match(pattern, v.typ)
		}
		if v := g.someVariable(fits); v != nil && !g.chance(20) {
			b.unify(pattern, v.typ)
		}
		if pattern.kind == secretKind {
			b.unify(pattern.inner(), oneOf(g.Choices, textType, intType, boolType))
		}
		for _, part := range pattern.parts {
			g.bindTypeVariables(b, part)
		}
		return
	}
	switch {
	case *b.of(pattern) != nil:
	case pattern.text == "K":
		b.unify(pattern, g.keyType())
	case pattern.text == "C":
		b.unify(pattern, pick(g.Choices, g.currencies))
	case !b.unify(pattern, g.someType()):
		b.unify(pattern, intType)
	}
}

// argument returns a value that suits the role of p. first is the call's first
// argument, if this is a later one.
func (g *generator) argument(p param, first *Node, depth int) *Node {
	switch p.name {
	case "":
		return g.expr(p.typ, depth)
	case "currency":
		return text(p.typ.inner().text)
	case "mode":
		return text(oneOf(g.Choices, "half_up", "half_even", "down"))
	case "reason":
		return text(oneOf(g.Choices, "shown", "for the report", " é "))
	case "filled":
		return g.filled(g.expr(p.typ, depth), p.typ)
	case "position":
		return g.position(first)
	case "key":
		return g.key(p.typ)
	case "parts":
		if g.chance(60) { // rounding modes differ most over a half
			return g.operand(integer(oneOf[int64](g.Choices, 2, -2)), intType)
		}
		return g.divisor(p.typ)
	case "finite":
		if !g.with(withEdges) && g.chance(50) {
			return g.expr(p.typ, depth)
		}
		return g.operand(float(pick(g.Choices, roundings)), floatType)
	case "extreme":
		if g.chance(50) {
			return g.operand(integer(pick(g.Choices, edgeInts)), intType)
		}
	case "end":
		if first.Kind == "name" && g.chance(50) {
			return oneOf(g.Choices, length(first), binary(length(first), "-", integer(1)))
		}
	case childrenField:
		if v := g.variableOf(p.typ.inner()); v != nil && g.chance(70) {
			return list(name(v.name), name(v.name))
		}
		return call(noChildren(p.typ.inner()))
	case "document":
		if t := g.someType(); !t.has(formless) && g.chance(20) {
			return call("json_of", g.expr(t, 1))
		}
		return g.operand(text(g.document()), textType)
	case "hex", "base64":
		if g.chance(30) {
			return call(p.name+"_encode", g.expr(textType, depth))
		}
	case "source", "vault", "target", "sought":
		return g.operand(text(g.path(p.name)), textType)
	case "url":
		return g.operand(text(g.url()), textType)
	case "attribute":
		if g.chance(2) {
			return text(oneOf(g.Choices, "_hidden", "date.__class__"))
		}
	case "module":
		return g.operand(text(g.module()), textType)
	}
	if options := intRoles[p.name]; options != nil && p.typ == intType {
		return g.operand(integer(pick(g.Choices, options)), intType)
	}
	if options := textRoles[p.name]; options != nil && p.typ == textType {
		return g.operand(text(pick(g.Choices, options)), textType)
	}
	return g.expr(p.typ, depth)
}

// isFilled reports whether the list e is unlikely to be empty.
func (g *generator) isFilled(e *Node) bool {
	return e.Kind == "list" || e.Kind == "call" && e.Text == "push" ||
		e.Kind == "name" && slices.ContainsFunc(g.variables, func(v *variable) bool { return v.name == e.Text && !v.sparse })
}

// filled returns the text or list e, with something added if it might be empty.
func (g *generator) filled(e *Node, t *typ) *Node {
	switch {
	case t == textType && (e.Kind != "text" || e.Text == ""):
		return g.operand(binary(e, "+", text(oneOf(g.Choices, "z", "é"))), t)
	case t.kind == listKind && !g.isFilled(e) && g.canMake(t.inner()):
		return call("push", e, g.expr(t.inner(), 0))
	}
	return e
}

// position returns one that is within the text or list e, unless that is empty.
func (g *generator) position(e *Node) *Node {
	if e.Kind != "name" && e.Kind != "text" {
		return integer(0)
	}
	switch g.below(3) {
	case 1:
		return binary(length(e), "-", integer(1))
	case 2:
		if v := g.variableOf(intType); v != nil {
			return binary(name(v.name), "%", length(e))
		}
	}
	return integer(0)
}
