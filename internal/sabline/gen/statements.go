package gen

import (
	"slices"
	"strings"
)

// A form is one sort of statement.
type form struct {
	needs  features
	weight int
	// opens is set if it holds blocks of further statements.
	opens bool
	emit  func(*generator)
}

func statementForms() []form {
	return []form{
		{0, 4, false, (*generator).letStatement},
		{0, 3, false, (*generator).printStatement},
		{0, 4, false, (*generator).assignment},
		{0, 5, false, (*generator).builtinStatement},
		{0, 3, false, (*generator).functionStatement},
		{0, 3, true, (*generator).ifStatement},
		{0, 1, false, (*generator).earlyExit},
		{withLoops, 5, true, (*generator).rangeLoop},
		{withLoops, 4, true, (*generator).whileLoop},
		{withLoops | withLists, 6, true, (*generator).listLoop},
		{withLoops | withConsole, 3, true, (*generator).inputLoop},
		{withLong, 10, true, (*generator).longLoop},
		{withScale, 4, false, (*generator).largeStatement},
		{withAliasing, 7, false, (*generator).keepAndUpdate},
		{withAliasing, 2, false, (*generator).updateTwice},
		{withAliasing, 2, true, (*generator).keepVersions},
		{withNesting, 2, true, (*generator).nestedUpdates},
		{withLambdas, 3, false, (*generator).functionValue},
		{withRetyping, 4, false, (*generator).retype},
		{withEdges, 4, false, (*generator).edgeArithmetic},
		{withFloats, 2, false, (*generator).floatComparison},
		{withEmpties, 2, false, (*generator).emptyContainer},
		{withSecrets, 6, false, (*generator).secretStatement},
		{withMoney | withGenerics, 3, false, (*generator).testAmounts},
		{withJSON, 4, false, func(g *generator) { g.familyStatement(withJSON) }},
		{withDigests, 4, false, func(g *generator) { g.familyStatement(withDigests) }},
		{withMoney, 3, false, func(g *generator) { g.familyStatement(withMoney) }},
		{withConsole, 3, false, func(g *generator) { g.familyStatement(withConsole) }},
		{withChance, 3, false, func(g *generator) { g.familyStatement(withChance) }},
	}
}

// maxNesting is the most blocks that hold statements of any form.
const maxNesting = 2

func (g *generator) statements(least, most int) {
	total := 0
	for _, f := range g.forms {
		total += f.weight
	}
	for range g.between(least, most) {
		n := g.below(total)
		i := 0
		for ; n >= g.forms[i].weight; i++ {
			n -= g.forms[i].weight
		}
		if g.fuel <= 0 || g.forms[i].opens && g.nesting >= maxNesting {
			g.assignment()
		} else {
			g.forms[i].emit(g)
		}
	}
}

// body emits the statements of an inner block, and prints what they bind.
func (g *generator) body() {
	known := len(g.variables)
	g.statements(1, 2)
	g.showVariables(known)
}

func (g *generator) letStatement() {
	t := g.paletteType()
	if g.chance(30) {
		t = g.someType()
	}
	g.bind(g.expr(t, 2), t)
}

func (g *generator) printStatement() {
	t := g.someType()
	if g.chance(30) {
		t = boolType
	}
	g.use(g.expr(t, 3), t)
}

// use makes e, of type t, count for something: it prints it or else binds it.
func (g *generator) use(e *Node, t *typ) {
	switch {
	case t == unitType, g.chance(2):
		g.emit(e)
	case !t.has(secretive) && t.kind != functionKind && !g.chance(25) && g.may(ioEffect):
		g.emit(g.printing(e))
	default:
		g.keep(e, t)
	}
}

// keep puts e in a variable, old or new.
func (g *generator) keep(e *Node, t *typ) {
	v := g.someVariable(func(v *variable) bool { return isAssignable(v) && v.typ.is(t) })
	if v != nil && g.chance(50) {
		g.emit(assign(v.name, e))
	} else {
		g.bind(e, t)
	}
}

func (g *generator) assignment() {
	v := g.someVariable(func(v *variable) bool { return isAssignable(v) && g.canMake(v.typ) })
	switch {
	case v == nil:
		g.letStatement()
	case g.chance(40):
		g.emit(assign(v.name, g.expr(v.typ, 2)))
	case !v.captured && g.chance(10):
		g.emit(let(v.name, g.updated(name(v.name), v.typ, 2))) // a second let is the same variable
	default:
		g.emit(assign(v.name, g.updated(name(v.name), v.typ, 2)))
	}
}

// retype binds a name again with another type. That is legal where no path can go round it.
func (g *generator) retype() {
	v := g.someVariable(func(v *variable) bool { return isAssignable(v) && !v.typ.has(scarce) })
	if v == nil || g.nesting > 0 {
		g.letStatement()
		return
	}
	t := g.paletteType()
	e := g.expr(t, 2)
	if g.chance(40) {
		e, t = list(name(v.name)), listOf(v.typ)
	}
	g.emit(let(v.name, e))
	*v = variable{name: v.name, typ: t, sparse: true}
}

func (g *generator) emptyContainer() {
	if g.with(withMaps) && g.chance(50) {
		g.bind(node("map", ""), mapOf(g.keyType(), g.paletteType()))
	} else {
		g.bind(list(), listOf(g.paletteType()))
	}
}

func (g *generator) ifStatement() {
	n := node("if", "", g.expr(boolType, 2))
	n.add(g.nested(g.body))
	switch {
	case g.chance(35):
		n.add(g.nested(g.body))
	case g.fuel > 0 && g.chance(15):
		n.add(g.nested(g.ifStatement))
	}
	g.emit(n)
}

// earlyExit emits a return or a fail that may not be taken. Most of main should
// run, so it has few.
func (g *generator) earlyExit() {
	if g.result == unitType && !g.fallible && !g.chance(15) {
		g.printStatement()
		return
	}
	g.emit(node("if", "", g.expr(boolType, 2), g.nested(g.returnOrFail)))
}

func (g *generator) returnOrFail() {
	switch {
	case g.fallible && g.chance(70):
		g.emit(node("fail", "", g.expr(textType, 1)))
	case g.result == unitType:
		g.emit(node("return", ""))
	default:
		g.emit(returning(g.expr(g.result, 1)))
	}
}

func (g *generator) builtinStatement() { g.performOrPrint(g.builtins) }

func (g *generator) functionStatement() { g.performOrPrint(g.functions) }

func (g *generator) familyStatement(needs features) {
	g.performOrPrint(builtins[slices.IndexFunc(builtins, func(f family) bool { return f.needs == needs })].signatures)
}

func (g *generator) performOrPrint(options []*signature) {
	if len(options) == 0 || !g.perform(pick(g.Choices, options)) {
		g.printStatement()
	}
}

// perform emits a call of s and uses the result, if such a call can be made here.
func (g *generator) perform(s *signature) bool {
	e, t := g.call(s, nil, 2)
	switch {
	case e == nil:
		return false
	case s.fallible:
		g.attempt(e, t, nil)
	default:
		g.use(e, t)
	}
	return true
}

// attempt emits a try or a check of a fallible call whose result is of type t. If then
// is not nil, it emits the statements that run on success, given the result.
func (g *generator) attempt(e *Node, t *typ, then func(result *Node)) {
	if then == nil && g.fallible && g.chance(60) {
		g.use(node("try", "", e), t)
		return
	}
	ok, failed := node("ok", ""), node("failed", "")
	ok.add(g.nested(func() {
		known := len(g.variables)
		if t != unitType {
			result := g.define(g.newName(t), t)
			result.sparse = true
			ok.Text = result.name
		}
		switch {
		case then != nil:
			then(name(ok.Text))
			return
		case t != unitType && (g.allowed == 0 || g.chance(30)):
			g.keep(name(ok.Text), t)
		case g.nesting <= maxNesting && g.chance(15):
			g.statements(1, 1)
		}
		g.showAll(g.variables[known:])
	}))
	failed.add(g.nested(func() {
		failed.Text = g.define(g.newName(textType), textType).name
		switch {
		case g.fallible && g.chance(30):
			g.emit(node("fail", "", binary(text("again: "), "+", name(failed.Text))))
		case g.may(ioEffect):
			g.emit(call("print", name(failed.Text)))
		case g.chance(50):
			g.returnOrFail()
		}
	}))
	g.emit(node("check", "", e, ok, failed))
}

// functionValue binds a lambda or a named function.
func (g *generator) functionValue() {
	if len(g.functions) > 0 {
		if s := pick(g.Choices, g.functions); s.value != nil {
			g.bind(name(s.name), s.value)
			return
		}
	}
	t := valueType(g.someParams(0, 2), g.paletteType())
	g.bind(g.lambda(t, 2), t)
}

// showVariables prints most of the variables from the given one on. The rest have an
// earlier last use, which a compiler may turn into a move.
func (g *generator) showVariables(from int) {
	if !ioEffect.within(g.allowed) {
		return
	}
	var shown []*variable
	for _, v := range g.variables[from:] {
		if !v.quiet && !g.chance(10) {
			shown = append(shown, v)
		}
	}
	g.showAll(shown)
}

func (g *generator) showAll(variables []*variable) {
	if len(variables) == 0 || !g.may(ioEffect) {
		return
	}
	for some := range slices.Chunk(slices.Clone(variables), 4) {
		switch line := g.summary(some); {
		case len(line.Children) == 2:
			g.emit(g.printing(line.last()))
		case len(line.Children) > 2:
			g.emit(g.printing(line))
		}
	}
}

// summary returns a call of format that writes out what can be seen of the variables.
func (g *generator) summary(variables []*variable) *Node {
	line := call("format", nil)
	for _, v := range variables {
		if e := g.printableOf(v); e != nil {
			line.add(e)
		}
	}
	line.Children[0] = text(strings.TrimSpace(strings.Repeat("{} ", len(line.Children)-1)))
	return line
}

// printableOf returns something printable that depends on what v holds, or nil.
func (g *generator) printableOf(v *variable) *Node {
	e, t := name(v.name), v.typ
	if t.kind == listKind && t.inner().kind == functionKind && !v.sparse {
		t = t.inner()
		e = g.held(call("get", e, integer(0)), t)
	}
	if t.kind == functionKind && t.inner() != unitType && !v.captured && g.canCall(t) && !g.chance(15) {
		e, t = g.callValue(e.Text, t, 0), t.inner()
	}
	switch {
	case !t.has(secretive):
		return e
	case t.kind == secretKind && g.may(declassifyEffect):
		return call("declassify", e, text("shown"))
	}
	return nil
}
