package gen

import "slices"

var comparisons = []string{"==", "<", "!=", "<=", ">", ">="}

// expr returns an expression of type t, which [generator.canMake] must allow. Operators
// and calls nest in it to about the given depth; at a negative one it holds only literals
// and whole variables. It may first emit lets that it needs.
func (g *generator) expr(t *typ, depth int) *Node {
	g.fuel--
	if g.fuel <= 0 {
		depth = -1
	}
	var e *Node
	if depth > 0 {
		switch g.below(10) {
		case 3, 4, 5, 6:
			e = g.operation(t, depth-1)
		case 7, 8:
			e = g.callFor(t, g.builtins, depth)
		case 9:
			e = g.callFor(t, g.functions, depth)
		default:
			if t == boolType { // few variables are, and a literal decides nothing
				e = g.operation(t, depth-1)
			}
		}
	}
	if e != nil {
		return e
	}
	if depth >= 0 && !g.chance(25) {
		if v := g.someVariable(func(v *variable) bool { return g.reaches(v, t) }); v != nil {
			return g.reach(v, t)
		}
	}
	if t.has(scarce) || depth < 0 && g.chance(50) {
		if v := g.variableOf(t); v != nil {
			return name(v.name)
		}
	}
	return g.literal(t, depth)
}

// operation returns an operator's expression of type t, or nil if there is none.
func (g *generator) operation(t *typ, depth int) *Node {
	switch t.kind {
	case intKind, floatKind:
		op := oneOf(g.Choices, "+", "-", "*", "/", "%", "+", "negate")
		switch {
		case op == "negate" || op == "%" && t == floatType:
			return negate(g.expr(t, depth))
		case op == "/" || op == "%":
			return binary(g.expr(t, depth), op, g.divisor(t))
		}
		return binary(g.expr(t, depth), op, g.expr(t, depth))
	case moneyKind:
		switch g.below(5) {
		case 0, 1:
			return binary(g.expr(t, depth), oneOf(g.Choices, "+", "-"), g.expr(t, depth))
		case 2:
			return binary(g.expr(t, depth), "*", g.expr(intType, 0))
		case 3:
			return binary(g.expr(intType, 0), "*", g.expr(t, depth))
		}
		return negate(g.expr(t, depth))
	case textKind:
		if g.chance(30) {
			return binary(g.expr(g.someType(), depth), "+", g.expr(t, depth))
		}
		return binary(g.expr(t, depth), "+", g.expr(g.someType(), depth))
	case boolKind:
		return g.condition(depth)
	case listKind, mapKind, recordKind:
		if v := g.variableOf(t); v != nil && !t.has(scarce) {
			return g.updated(name(v.name), t, depth)
		}
	}
	return nil
}

func (g *generator) condition(depth int) *Node {
	switch n := g.below(10); {
	case n == 9:
		return not(g.expr(boolType, depth))
	case n >= 6 && depth > 0:
		return binary(g.expr(boolType, depth), oneOf(g.Choices, "and", "or"), g.expr(boolType, depth))
	}
	t, op := g.someType(), pick(g.Choices, comparisons)
	if !slices.Contains([]kind{intKind, floatKind, textKind, moneyKind}, t.kind) {
		op = oneOf(g.Choices, "==", "!=")
	}
	return binary(g.expr(t, depth), op, g.expr(t, depth))
}

// maxReach is how many fields, items, values and results lie between a variable and a
// part of it that an expression takes.
const maxReach = 2

// reaches reports whether a value of type want can be had from v.
func (g *generator) reaches(v *variable, want *typ) bool {
	if v.typ.is(want) {
		return true
	}
	if v.sparse && v.typ.kind == listKind || v.captured && v.typ.kind == functionKind && g.inClause {
		return false
	}
	return g.holds(v.typ, want, maxReach)
}

func (g *generator) holds(t, want *typ, steps int) bool {
	if t.is(want) {
		return true
	}
	if steps == 0 {
		return false
	}
	switch t.kind {
	case recordKind:
		return slices.ContainsFunc(t.fields, func(f param) bool { return f.name != childrenField && g.holds(f.typ, want, steps-1) })
	case listKind:
		return g.holds(t.inner(), want, steps-1)
	case mapKind:
		return !t.has(scarce) && g.holds(t.inner(), want, steps-1)
	case functionKind:
		// Only a name can be called, and a clause cannot bind one.
		return (steps == maxReach || !g.inClause) && g.holds(t.inner(), want, steps-1) && g.canCall(t)
	}
	return false
}

// reach returns the value of type want that [generator.reaches] found in v.
func (g *generator) reach(v *variable, want *typ) *Node {
	e, t := name(v.name), v.typ
	for steps := maxReach - 1; !t.is(want); steps-- {
		switch t.kind {
		case recordKind:
			fields := slices.DeleteFunc(slices.Clone(t.fields), func(f param) bool {
				return f.name == childrenField || !g.holds(f.typ, want, steps)
			})
			field := pick(g.Choices, fields)
			e, t = node("select", field.name, e), field.typ
			continue
		case listKind:
			e = call("get", e, g.position(e))
		case mapKind:
			e = call("get_or", e, g.key(t.parts[0]), g.literal(t.inner(), -1))
		case functionKind:
			if e.Kind != "name" || v.captured {
				callee := g.bind(e, t)
				callee.quiet = true
				e = name(callee.name)
			}
			e = g.callValue(e.Text, t, -1)
		}
		t = t.inner()
	}
	return e
}

// canCall reports whether there are arguments here for a function value of type t.
func (g *generator) canCall(t *typ) bool {
	return !slices.ContainsFunc(t.parts[:len(t.parts)-1], func(p *typ) bool { return !g.canMake(p) })
}

func (g *generator) callValue(callee string, t *typ, depth int) *Node {
	e := call(callee)
	for _, p := range t.parts[:len(t.parts)-1] {
		e.add(g.expr(p, depth))
	}
	return e
}
