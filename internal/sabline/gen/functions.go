package gen

import "slices"

// declareFunctions declares a few functions, of the sorts that the features call
// for. Each calls only those before it, or itself with a smaller count.
func (g *generator) declareFunctions() {
	if g.chance(55) || g.with(withFailures) {
		g.ordinaryFunction()
	}
	if g.with(withGenerics) {
		g.genericFunction()
	}
	if g.with(withAliasing) && g.chance(50) {
		g.updatingFunction()
	}
	if g.with(withRecursion) {
		g.recursiveFunction()
	}
	if g.chance(15) {
		g.ordinaryFunction()
	}
}

// function declares a function whose statements body emits, with a variable for each
// parameter. It declares the effects that body used, out of those allowed.
func (g *generator) function(name string, params []param, result *typ, allowed effects, fallible bool, body func()) *signature {
	outer := g.frame
	g.frame = frame{block: block(), names: &names{}, result: result, allowed: allowed, fallible: fallible}
	decl := node("fn", name)
	g.header(decl, params)
	var clauses []*Node
	if g.with(withContracts) && name != "main" {
		clauses = g.contracts()
	}
	body()

	if g.chance(4) {
		g.used |= allowed // to declare an effect is not to have it
	}
	for _, effect := range g.used.names() {
		decl.add(node("uses", effect))
	}
	var b bindings
	for _, p := range params {
		b.match(p.typ, p.typ) // binds each type variable to itself
	}
	for _, variable := range b {
		if variable != nil {
			decl.add(node("any", variable.text))
		}
	}
	if fallible {
		decl.add(node("fallible", ""))
	}
	for _, keyword := range []string{"requires", "ensures"} {
		for _, clause := range slices.Concat(clauses, g.promises) {
			if clause.Kind == keyword {
				decl.add(clause)
			}
		}
	}
	decl.add(g.block)
	g.file.add(decl)

	s := &signature{name: name, params: params, result: result, effects: g.used, fallible: fallible}
	hasRole := slices.ContainsFunc(params, func(p param) bool { return p.name != "" })
	if s.effects == 0 && !fallible && b == (bindings{}) && !hasRole {
		s.value = valueType(params, result)
	}
	g.frame = outer
	return s
}

// header gives a function or a lambda its parameters and its result type.
func (g *generator) header(decl *Node, params []param) {
	for _, p := range params {
		v := g.define(g.newName(p.typ), p.typ)
		v.sparse = g.with(withEmpties)
		decl.add(node("param", v.name, written(p.typ)))
	}
	if g.result != unitType {
		decl.add(written(g.result))
	}
}

// offer lets later code call s.
func (g *generator) offer(s *signature) {
	g.functions = append(g.functions, s)
	g.uncalled = append(g.uncalled, s)
}

// someEffects returns those that a function other than main may have.
func (g *generator) someEffects() effects {
	if g.chance(50) {
		return g.ambient()
	}
	return 0
}

func (g *generator) someParams(least, most int) []param {
	params := make([]param, g.between(least, most))
	for i := range params {
		params[i].typ = g.paletteType()
	}
	return params
}

func (g *generator) ordinaryFunction() {
	params, allowed := g.someParams(0, 3), g.someEffects()
	if g.chance(3) {
		params = g.someParams(5, 10)
	}
	result := g.paletteType()
	switch {
	case g.with(withSecrets) && g.chance(50):
		params = append(params, param{typ: secretText})
		result = oneOf(g.Choices, result, secretText, secretOf(intType))
	case g.chance(15):
		result, allowed = unitType, oneOf(g.Choices, g.ambient(), g.ambient(), allowed)
	case g.chance(20):
		result = textType
	case len(params) > 0 && g.chance(40):
		result = params[0].typ
	}
	fallible := g.with(withFailures) && g.chance(70)
	g.offer(g.function(g.functionName("work"), params, result, allowed, fallible, func() {
		if fallible {
			g.earlyExit()
		}
		g.statements(0, 3)
		g.finish()
	}))
}

// finish ends a function with what it has computed.
func (g *generator) finish() {
	g.showVariables(0)
	if g.result == unitType {
		return
	}
	// What the function could not print shows only if the result depends on it.
	unseen := len(g.variables) > 0 && !g.chance(30) && !ioEffect.within(g.allowed)
	v := g.variableOf(g.result)
	switch {
	case unseen && g.result == textType:
		g.emit(returning(g.summary(g.variables)))
	case unseen && g.result == intType:
		g.emit(returning(binary(g.expr(intType, 1), "+", length(g.summary(g.variables)))))
	case v != nil && g.chance(50):
		g.emit(returning(name(v.name)))
	default:
		g.emit(returning(g.expr(g.result, 2)))
	}
}

// genericSignatures each have a parameter from which the result can be made. Their
// names are only stems.
var genericSignatures = []family{
	{0, declare(`
		same(T) -> T
		choose(Bool, T, T) -> T
		describe(T, U) -> Text
		alike(T, T) -> Bool
		second(T, U) -> U`)},
	{withLists, declare(`
		extend(List of T, T) -> List of T
		wrap(T) -> List of T
		select(List of T, Int, T) -> T`)},
	{withMaps, declare(`
		store(Map of Text to T, T) -> Map of Text to T
		index(T, Int) -> Map of Int to T`)},
	{withLambdas, declare(`
		apply(fn(T) -> T, T) -> T
		convert(T, fn(T) -> U, U) -> U`)},
	{withMoney, declare(`
		adjust(Money of C, Int) -> Money of C
		total(List of Money of C, Money of C) -> Money of C`)},
	{withSecrets, declare(`
		guard(Secret of T) -> Secret of T
		either(Secret of T, Secret of T, Bool) -> Secret of T`)},
}

func (g *generator) genericFunction() {
	var options []*signature
	for _, f := range genericSignatures {
		if g.with(f.needs) {
			options = append(options, pick(g.Choices, f.signatures))
		}
	}
	model := options[max(g.below(len(options)), g.below(len(options)))]
	g.offer(g.function(g.functionName(model.name), model.params, model.result, g.someEffects(), false, func() {
		g.statements(0, 2)
		g.finish()
	}))
}

// testAmounts gives all_of or any_of a predicate that is generic in its currency, the
// one place where a generic function is a value.
func (g *generator) testAmounts() {
	amount := moneyOf(typeVariable("C"))
	test := g.functionName("approve")
	g.file.add(node("fn", test, node("param", "sum", written(amount)), written(boolType), node("any", "C"),
		block(returning(binary(call("units_of", name("sum")), pick(g.Choices, comparisons), g.intLiteral())))))
	amounts := g.expr(listOf(moneyOf(pick(g.Choices, g.currencies))), 1)
	g.useComparison(call(oneOf(g.Choices, "all_of", "any_of"), amounts, name(test)))
}

// recursiveFunction declares one that calls itself until its first argument is 0.
func (g *generator) recursiveFunction() {
	self := &signature{
		name:   g.functionName("descend"),
		params: append([]param{{"depth", intType}}, g.someParams(0, 2)...),
		result: g.paletteType(),
	}
	if len(self.params) > 1 {
		self.result = self.params[1].typ
	}
	fallible := g.with(withFailures) && g.chance(30)
	g.offer(g.function(self.name, self.params, self.result, g.someEffects(), fallible, func() {
		depth := g.variables[0]
		depth.pins++
		g.emit(node("if", "", binary(name(depth.name), "<=", integer(0)), g.nested(g.returnOrFail)))
		g.statements(0, 1)
		for range oneOf(g.Choices, 1, 1, 1, 2) {
			again := call(self.name, binary(name(depth.name), "-", integer(1)))
			for _, p := range self.params[1:] {
				again.add(g.updated(g.expr(p.typ, 0), p.typ, 1))
			}
			if fallible {
				again = node("try", "", again)
			}
			if g.chance(25) {
				g.emit(returning(again))
				return
			}
			g.bind(again, self.result)
		}
		g.finish()
	}))
}

// lambda returns a lambda of the function type t.
func (g *generator) lambda(t *typ, depth int) *Node {
	outer := g.frame
	g.frame = frame{block: block(), names: outer.names, result: t.inner(), nesting: outer.nesting + 1, loops: outer.loops, inLambda: true}
	params := make([]param, len(t.parts)-1)
	for i := range params {
		params[i].typ = t.parts[i]
	}
	n := node("lambda", "")
	g.header(n, params)
	if g.with(withContracts) && depth > 0 && g.chance(30) {
		n.add(g.contracts()...)
	}

	own := g.variables
	g.variables = nil
	for _, v := range outer.variables {
		if !v.captured {
			g.variables = append(g.variables, &variable{name: v.name, typ: v.typ, pins: 1, captured: true, sparse: v.sparse})
		}
	}
	captures := len(g.variables)
	g.variables = append(g.variables, own...)
	if depth > 0 && outer.nesting < 2 && g.chance(30) {
		if captures > 0 && g.chance(60) {
			// Once it has been read, a capture may be assigned: each call has its own copy.
			v := g.variables[g.below(captures)]
			g.bind(name(v.name), v.typ)
			v.pins = 0
		}
		g.statements(1, 2)
	}
	g.emit(returning(g.expr(g.result, min(depth, 2))))
	n.add(g.block)
	g.frame = outer
	return n
}

// contracts returns the clauses of a function that has only its parameters so far.
func (g *generator) contracts() []*Node {
	var clauses []*Node
	for range oneOf(g.Choices, 0, 1, 1, 2) {
		clauses = append(clauses, g.clause("requires"))
	}
	known := len(g.variables)
	if g.result != unitType {
		g.define("result", g.result).captured = g.result.kind == functionKind // neither can be called
	}
	for range oneOf(g.Choices, 0, 1, 1, 2) {
		clauses = append(clauses, g.clause("ensures"))
	}
	g.variables = g.variables[:known]
	return clauses
}

// clause returns a contract or an invariant, which is nearly always true.
func (g *generator) clause(keyword string) *Node {
	g.inClause = true
	defer func() { g.inClause = false }()
	return node(keyword, "", g.purely(g.likelyTrue))
}

func (g *generator) likelyTrue() *Node {
	v := g.someVariable(func(v *variable) bool { return v.typ.kind != functionKind })
	switch {
	case v == nil || g.chance(35):
		test := g.expr(boolType, 2)
		if g.chance(7) {
			return test
		}
		return oneOf(g.Choices, binary(test, "or", boolean(true)), not(binary(test, "and", boolean(false))))
	case g.with(withSecrets) && g.chance(15) && v.typ.is(secretText):
		return binary(name(v.name), "==", text("open sesame"))
	case v.typ.kind == listKind, v.typ.kind == mapKind, v.typ.kind == textKind:
		return binary(length(name(v.name)), ">=", integer(0))
	case v.typ.kind == intKind:
		return binary(name(v.name), oneOf(g.Choices, "!=", ">"), integer(-1_000_000))
	}
	return binary(name(v.name), "==", name(v.name))
}
