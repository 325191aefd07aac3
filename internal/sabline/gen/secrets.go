package gen

// Every secret is made from a Secret of Text, by operators and builtins that pass
// secrecy on.

func (g *generator) canMakeSecret(t *typ) bool {
	switch inner := t.inner(); inner.kind {
	case textKind, intKind, boolKind, floatKind:
	case moneyKind:
		if inner.has(generic) {
			return false
		}
	case listKind:
		if inner.inner() != textType {
			return false
		}
	default:
		return false
	}
	return envEffect.within(g.allowed) || g.hasVariable(secretText)
}

// secret returns a value of the Secret type t, which canMakeSecret allows.
func (g *generator) secret(t *typ, depth int) *Node {
	var e *Node
	if v := g.variableOf(secretText); v != nil && !(g.chance(20) && envEffect.within(g.allowed)) {
		e = name(v.name)
	} else {
		g.used |= envEffect
		e = call("env", text(pick(g.Choices, textRoles["setting"])), text(g.textLiteral()))
	}
	count := func() *Node { return binary(length(e), oneOf(g.Choices, "+", "*", "-"), g.expr(intType, depth)) }
	switch t.inner().kind {
	case intKind:
		return count()
	case floatKind:
		return call("to_float", count())
	case moneyKind:
		return binary(g.literal(t.inner(), 0), "*", count())
	case listKind:
		return oneOf(g.Choices, call("chars", e), call("split", e, text(",")))
	case boolKind:
		test := binary(e, pick(g.Choices, comparisons), g.expr(textType, depth))
		if g.chance(30) {
			// A secret may not decide whether an effect happens.
			return binary(not(test), oneOf(g.Choices, "and", "or"), g.purely(func() *Node { return g.expr(boolType, 1) }))
		}
		return test
	}
	switch g.below(6) {
	case 1:
		return binary(e, "+", g.expr(g.someType(), depth))
	case 2:
		return call(oneOf(g.Choices, "upper", "sha256", "to_text", "url_encode", "json_of"), e)
	case 3:
		return call("format", text("<{}>"), e)
	case 4:
		return call("get", call("split", e, text(",")), integer(0))
	}
	return e
}

// secretStatement computes with a secret, or keeps one in a container and takes it out.
func (g *generator) secretStatement() {
	t := secretOf(oneOf(g.Choices, textType, intType, boolType, floatType, listOf(textType), moneyOf(g.currencies[0])))
	if !g.canMakeSecret(t) || g.chance(35) {
		g.familyStatement(withSecrets)
		return
	}
	e := g.secret(t, 1)
	switch g.below(5) {
	case 2:
		holder := name(g.bind(list(e), listOf(t)).name)
		g.use(length(holder), intType)
		e = call("get", call("push", holder, g.secret(t, 0)), integer(g.below(2)))
	case 3:
		holder := name(g.bind(node("map", "", text("a"), e), mapOf(textType, t)).name)
		g.use(call("keys", holder), listOf(textType))
		e = call("get_or", holder, g.key(textType), g.secret(t, 0))
	case 4:
		login := recordOf("Login"+g.functionName(""), param{"user", textType}, param{"pass", t})
		g.declareFields(login)
		holder := name(g.bind(node("new", login.text, node("init", "user", text("ann")), node("init", "pass", e)), login).name)
		g.use(node("select", "user", holder), textType)
		e = node("select", "pass", holder)
	}
	g.bind(e, t)
}
