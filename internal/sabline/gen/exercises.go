package gen

import "slices"

// What is done to a large value. A digest of its written form checks all of it, but a
// runtime finds one item by other code than it lists them by, so items are looked up too.

// exercise does a few things to v, and then checks it.
func (g *generator) exercise(v *largeValue) {
	exercises := []func(*largeValue){g.fork, g.fork, g.compareWithTwin, g.passOn, g.passOn, g.passOn, g.shortHistory}
	shuffle(g.Choices, exercises)
	for _, do := range exercises[:g.between(2, 4)] {
		do(v)
	}
	g.inspect(v.variable)
	if g.chance(25) {
		g.walk(v)
	}
}

// inspect prints some items of a text, list or map, and all of it or its digest.
func (g *generator) inspect(v *variable) {
	g.used |= ioEffect
	g.reserve(0, 3*g.bulk)
	e := name(v.name)
	v.quiet = !g.chance(20)
	if v.typ.kind != textKind && v.typ.kind != listKind && v.typ.kind != mapKind {
		g.emit(g.printing(e))
		return
	}
	// It starts at the far end, and goes back in strides that grow.
	const probes = 12
	g.emit(when(binary(length(e), ">", integer(0)), g.nested(func() {
		item, _ := g.itemsOf(e, v.typ)
		seen := g.bind(call("to_text", length(e)), textType)
		seen.quiet = true
		stride := integer(g.between(1, max(g.threshold/probes/probes, 3)))
		g.longRange(probes, func(i *Node) {
			at := binary(binary(integer(-1), "-", binary(binary(i, "*", i), "*", stride)), "%", length(e))
			g.emit(assign(seen.name, binary(name(seen.name), "+", item(at))))
		})
		g.reserve(0, probes*probes*itemBytes)
		g.emit(call("print", name(seen.name)))
	}).Children...))
	g.emit(g.printing(e))
}

// itemsOf returns the items of the text, list or map e by position, and their type. Those
// of a map are found by their keys.
func (g *generator) itemsOf(e *Node, t *typ) (series, *typ) {
	switch t.kind {
	case textKind:
		return func(at *Node) *Node { return call("code_at", e, at) }, intType
	case listKind:
		return func(at *Node) *Node { return call("get", e, at) }, t.inner()
	}
	keys, missing := g.held(call("keys", e), listOf(t.parts[0])), g.smallValues(t.inner())[0]
	return func(at *Node) *Node { return call("get_or", e, call("get", keys, at), missing) }, t.inner()
}

// walk reads every item of v in a loop. Of a long text it reads only some, since a plain
// runtime decodes one from its start.
func (g *generator) walk(v *largeValue) {
	e, sum := name(v.name), g.checksum()
	g.reserve(0, 2*v.bytes())
	if v.typ.kind == listKind && g.chance(50) {
		g.reserve(2*v.length, 0)
		item := g.newName(v.typ.inner())
		g.emit(node("each", item, node("counter", ""), e, block(mix(sum, weight(name(item), v.typ.inner())))))
	} else {
		item, t := g.itemsOf(e, v.typ)
		stride := 1
		if v.typ == textType {
			stride += v.length / 500
		}
		stride *= oneOf(g.Choices, 1, -1)
		g.longRange(v.length/max(stride, -stride), func(i *Node) {
			g.emit(mix(sum, weight(item(binary(binary(i, "*", integer(stride)), "%", length(e))), t)))
		})
	}
	g.emit(call("print", sum))
}

// A change emits an update of the variable e, which holds a version of v. i is a number
// that no other change has.
type change func(v *largeValue, e, i *Node)

// extend adds to the end.
func (g *generator) extend(v *largeValue, e, i *Node) {
	switch v.typ.kind {
	case textKind:
		g.emit(assign(e.Text, binary(e, "+", v.item(i))))
	case listKind:
		g.emit(assign(e.Text, call("push", e, v.item(i))))
	default:
		g.emit(assign(e.Text, call("put", e, v.key(length(e)), v.item(i))))
	}
}

// overwrite changes an item, working back from the end. To a text it adds at the start.
func (g *generator) overwrite(v *largeValue, e, i *Node) {
	at := binary(binary(integer(-1), "-", binary(i, "*", integer(oneOf(g.Choices, 1, 7, 251)))), "%", length(e))
	switch v.typ.kind {
	case textKind:
		g.emit(assign(e.Text, binary(v.item(i), "+", e)))
	case listKind:
		g.replace(e, v.typ, call("set_at", e, at, v.item(i)))
	default:
		g.emit(assign(e.Text, call("put", e, v.key(at), v.item(i))))
	}
}

// rotate drops an item from one end of a list, and adds another.
func (g *generator) rotate(v *largeValue, e, i *Node) {
	if v.typ.kind != listKind {
		g.overwrite(v, e, i)
		return
	}
	g.replace(e, v.typ, oneOf(g.Choices, call("pop", e), call("slice", e, integer(1), length(e))))
	g.extend(v, e, i)
}

// replace gives the variable e the result of a fallible call.
func (g *generator) replace(e *Node, t *typ, update *Node) {
	g.attempt(update, t, func(result *Node) { g.emit(assign(e.Text, result)) })
}

func (g *generator) someChange() change {
	return oneOf[change](g.Choices, g.extend, g.extend, g.overwrite, g.rotate)
}

// fork makes two values from v, which may have room to spare after an update, and checks both.
func (g *generator) fork(v *largeValue) {
	g.reserve(0, 3*v.bytes())
	for i := range g.between(0, 3) {
		g.extend(v, name(v.name), integer(i))
	}
	var versions []*variable
	for i := range 2 {
		version := g.bind(name(v.name), v.typ)
		if v.typ.kind == listKind && g.chance(25) {
			from := oneOf(g.Choices, integer(0), integer(2), binary(length(name(v.name)), "/", integer(oneOf(g.Choices, 2, 3))))
			g.replace(name(version.name), v.typ, call("slice", name(v.name), from, binary(length(name(v.name)), "-", integer(g.below(4)))))
		}
		g.someChange()(v, name(version.name), integer(11+i))
		versions = append(versions, version)
	}
	shuffle(g.Choices, versions)
	for _, version := range versions {
		g.inspect(version)
	}
}

// compareWithTwin compares two values that differ only near their ends, if at all.
func (g *generator) compareWithTwin(v *largeValue) {
	g.used |= ioEffect
	g.reserve(0, 4*v.bytes())
	change := g.someChange()
	var twins []*Node
	for i := range 2 {
		twin := g.bind(name(v.name), v.typ)
		twin.quiet = true
		change(v, name(twin.name), integer(i*g.below(2)))
		twins = append(twins, name(twin.name))
	}
	a, b := twins[0], twins[1]
	answers := list(binary(a, "==", b), binary(a, "!=", name(v.name)))
	if v.typ == textType {
		asKey := node("map", "", a, integer(1), name(v.name), integer(2))
		answers.add(binary(a, "<", b), binary(name(v.name), ">=", a), call("contains", a, b), call("contains", a, v.item(integer(0))), call("has", asKey, b))
	}
	g.emit(call("print", answers))
}

// passOn gives v to a builtin or a function of the program, and checks the result.
func (g *generator) passOn(v *largeValue) {
	options := g.takersOf(v.typ, g.functions)
	if len(options) == 0 || g.chance(70) {
		options = nil
		for _, f := range builtins {
			options = append(options, g.takersOf(v.typ, f.signatures)...)
		}
	}
	s := pick(g.Choices, options)
	e, t := g.call(s, nil, 1)
	if e == nil {
		return
	}
	e.Children[slices.IndexFunc(s.params, func(p param) bool { return p.typ.is(v.typ) && mayBeAnything(p) })] = name(v.name)
	g.reserve(0, 4*v.bytes())
	if decoder, ok := decoders[s.name]; ok && g.chance(60) {
		g.attempt(call(decoder, e), textType, func(result *Node) { g.emit(g.printing(result)) })
		return
	}
	switch {
	case s.fallible:
		g.attempt(e, t, nil)
	case t == unitType || t.has(scarce):
		g.use(e, t)
	default:
		g.inspect(g.bind(e, t))
	}
}

var decoders = map[string]string{"hex_encode": "hex_decode", "base64_encode": "base64_decode"}

// mayBeAnything reports whether any value of its type suits p.
func mayBeAnything(p param) bool { return p.name == "" || p.name == "filled" }

// takersOf returns those of the options that can be given a t here, with their type
// variables bound to suit it.
func (g *generator) takersOf(t *typ, options []*signature) (takers []*signature) {
	for _, s := range options {
		var b bindings
		takes := slices.ContainsFunc(s.params, func(p param) bool { return mayBeAnything(p) && b.unify(p.typ, t) })
		if !takes || !s.effects.within(g.allowed) || walks(s) && g.mayBeSlow() {
			continue
		}
		bound := *s
		bound.params = slices.Clone(s.params)
		for i, p := range s.params {
			g.bindTypeVariables(&b, p.typ)
			bound.params[i].typ = b.apply(p.typ)
		}
		bound.result = b.apply(s.result)
		takers = append(takers, &bound)
	}
	return takers
}

// mostCopied bounds the items that a history makes a runtime copy, if it copies a value
// at each update.
const mostCopied = 5 << 20

// shortHistory updates a large value as often as can be afforded.
func (g *generator) shortHistory(v *largeValue) {
	turns := min(g.many(smallScale), mostCopied/v.length)
	if v.typ.kind == mapKind && g.mayBeSlow() {
		g.history(v, turns, g.overwrite) // a new key costs far more
		return
	}
	g.history(v, turns, g.someChange(), g.someChange())
}

// longHistory updates a short list or map very often.
func (g *generator) longHistory() {
	turns := g.many(hugeScale)
	n := min(oneOf(g.Choices, 9, 40, 130, 5*turns), mostCopied/4/turns)
	var v *largeValue
	if g.chance(40) {
		v = g.writtenMap(n)
	} else {
		t := listOf(g.itemType())
		item := g.seriesOf(t.inner())
		v = g.adopt(list(each(n, item)...), t, n)
		v.item = item
	}
	g.history(v, turns, oneOf[change](g.Choices, g.overwrite, g.rotate))
	g.inspect(v.variable)
}

// history changes v on each turn of a loop, at times inside another value. It keeps some
// of the versions, or all, and reads them afterwards.
func (g *generator) history(v *largeValue, turns int, changes ...change) {
	g.used |= ioEffect
	e := name(v.name)
	versions := g.bind(list(e), listOf(v.typ))
	versions.quiet = true
	every := turns/g.between(2, 6) + 1
	if !g.mayBeSlow() && g.chance(40) {
		every = 1
	}
	takeOut, putBack := g.holderOf(v)
	g.longRange(turns, func(i *Node) {
		g.emit(takeOut...)
		for _, change := range changes {
			change(v, e, i)
		}
		g.emit(putBack...)
		g.emit(when(binary(binary(i, "%", integer(every)), "==", integer(g.below(every))), assign(versions.name, call("push", name(versions.name), e))))
	})
	kept := turns / every
	g.reserveHistory(v, turns, len(changes), kept)

	// One item is read from each, in either order, before any is read whole.
	sum, direction := g.checksum(), oneOf(g.Choices, 1, -1)
	g.longRange(kept+1, func(i *Node) {
		position := binary(binary(i, "*", integer(direction)), "%", length(name(versions.name)))
		old := g.held(call("get", name(versions.name), position), v.typ)
		item, t := g.itemsOf(old, v.typ)
		last := binary(binary(integer(-1), "-", i), "%", length(old))
		g.emit(when(binary(length(old), ">", integer(0)), mix(sum, weight(item(last), t))))
	})
	g.emit(call("print", sum))
	for _, position := range []int{0, g.between(0, kept)} {
		g.inspect(g.bind(call("get", name(versions.name), integer(position)), v.typ))
	}
	if v.length == 0 {
		v.length = turns
	}
}

// reserveHistory reserves for the updates of v, each of which counts the whole of it.
func (g *generator) reserveHistory(v *largeValue, turns, changes, kept int) {
	longest := v.length + min(turns*changes, max(v.length, 2*smallScale))
	switch {
	case v.length == 0:
		longest = turns
	case v.typ == textType:
		longest = v.bytes() + turns*changes*itemBytes
	case v.typ.kind == listKind:
		changes *= 2 // a rotation is two updates
	}
	g.reserve(0, turns*changes*(longest+itemBytes)+kept*(kept+longest+10*itemBytes))
	g.bulk = max(g.bulk, longest)
}

// holderOf at times binds a map or a record that holds v. It returns the statements that
// take v out of it and put v back.
func (g *generator) holderOf(v *largeValue) (takeOut, putBack []*Node) {
	if !g.chance(40) {
		return nil, nil
	}
	e, holder := name(v.name), name(g.functionName("holder"))
	whole, part := node("map", "", text("k"), e), call("get_or", holder, text("k"), e)
	rebuilt := call("put", holder, text("k"), e)
	if g.chance(50) {
		t := recordOf(g.functionName("Holder"), param{innerField, v.typ})
		g.declareFields(t)
		whole, part = node("new", t.text, node("init", innerField, e)), node("select", innerField, holder)
		rebuilt = whole
	}
	g.emit(let(holder.Text, whole))
	return []*Node{assign(v.name, part)}, []*Node{assign(holder.Text, rebuilt)}
}
