package gen

import (
	"slices"
	"strconv"
	"strings"
)

// longCode emits code that has very many of something. All that follows it then has high
// numbers for its lines, instructions, constants, variables, functions or types.
func (g *generator) longCode() {
	oneOf(g.Choices,
		g.manyStatements, g.manyStatements, g.manyStatements, g.manyVariables, g.manyVariables, g.manyFunctions,
		g.manyParameters, g.manyFields, g.manyRecords, g.manyBranches, g.longExpression, g.longNames,
	)()
}

// numberedNames returns a series of names that nothing else has.
func (g *generator) numberedNames(stem string) series {
	prefix := g.functionName(stem) + "_"
	return func(i *Node) *Node { return name(prefix + i.Text) }
}

func (g *generator) scalarType() *typ { return oneOf(g.Choices, intType, intType, textType, floatType) }

// printEach prints a list of the values, or its digest.
func (g *generator) printEach(values []*Node) {
	g.reserve(0, 2*itemBytes*len(values))
	g.emit(g.printing(list(values...)))
}

// manyStatements emits statements that each have a constant of their own, in a block that
// is jumped over or gone round.
func (g *generator) manyStatements() {
	t := g.scalarType()
	constant := g.seriesOf(t)
	total := name(g.bind(integer(0), intType).name)
	if t == floatType {
		total = name(g.bind(float("0.0"), floatType).name)
	}
	fill := func() {
		for i, e := range each(g.many(hugeScale), constant) {
			switch t {
			case textType:
				e = call("code_at", e, integer(len([]rune(e.Text))-1))
			case intType:
				e = integer(100_000 + i*i%9_999_991) // too large to be part of an instruction
			}
			g.emit(assign(total.Text, binary(e, "-", total)))
		}
		g.body()
	}
	switch g.below(5) {
	case 0:
		fill()
	case 1:
		g.countedLoop(integer(0), integer(2), func(*Node) { fill() })
	case 2:
		g.attempt(call("to_int", text(oneOf(g.Choices, "1", "one"))), intType, func(*Node) { fill() })
	default:
		g.countedLoop(integer(0), integer(2), func(i *Node) {
			arms := []*Node{g.nested(fill), g.nested(g.body)}
			shuffle(g.Choices, arms)
			g.emit(node("if", "", binary(i, "==", integer(0)), arms[0], arms[1]))
		})
	}
	g.emit(call("print", total))
}

// manyVariables binds them all, and reads them after other statements or from a lambda.
func (g *generator) manyVariables() {
	n := g.many(hugeScale)
	t := g.itemType()
	value, variables := g.seriesOf(t), each(n, g.numberedNames("v"))
	for i, v := range variables {
		g.emit(let(v.Text, value(integer(i))))
	}
	if g.threshold < hugeScale && t.kind != functionKind && g.chance(40) {
		f := g.functionName("all")
		g.emit(let(f, node("lambda", "", written(listOf(t)), block(returning(list(variables...))))))
		g.reserve(0, 2*itemBytes*n)
		g.emit(g.printing(call(f)))
		return
	}
	g.statements(1, 2)
	g.printEach(variables)
}

// manyFunctions calls each of many functions or lambdas.
func (g *generator) manyFunctions() {
	n := g.many(hugeScale)
	functions := each(n, g.numberedNames("f"))
	asLambdas := g.chance(30)
	for i, f := range functions {
		result := returning(integer(i))
		if asLambdas {
			functions[i] = node("lambda", "", written(intType), block(result))
		} else {
			g.plainFunction(f.Text, nil, intType, result)
		}
	}
	g.reserve(n, n)
	if !asLambdas && g.chance(50) {
		g.printEach(each(n, func(i *Node) *Node { return call(functions[numberOf(i)].Text) }))
		return
	}
	f, all, sum := g.functionName("f"), g.functionName("all"), g.checksum()
	g.reserve(n, 0)
	g.emit(let(all, list(functions...)), node("each", f, node("counter", ""), name(all), block(mix(sum, call(f)))), call("print", sum))
}

// manyParameters passes many values to a function, or to format.
func (g *generator) manyParameters() {
	n, t := g.many(mediumScale), g.itemType()
	args := each(n, g.seriesOf(t))
	g.reserve(0, 3*itemBytes*n)
	if g.chance(30) {
		g.emit(g.printing(call("format", slices.Insert(args, 0, text(strings.Repeat("{},", n)))...)))
		return
	}
	self, names := g.functionName("wide"), each(n, g.numberedNames("p"))
	params := make([]param, n)
	for i, p := range names {
		params[i] = param{p.Text, t}
	}
	g.plainFunction(self, params, listOf(t), returning(list(names...)))
	g.emit(g.printing(call(self, args...)))
}

// manyFields builds a wide record, and another from its fields with one of the last changed.
func (g *generator) manyFields() {
	n, item := g.many(mediumScale), g.itemType()
	value, t := g.seriesOf(item), recordOf(g.functionName("Wide"))
	for i := range n {
		t.fields = append(t.fields, param{"f" + strconv.Itoa(i), item})
	}
	g.declareFields(t)
	first, second := name(g.functionName("wide")), name(g.functionName("wide"))
	changed := t.fields[n-g.between(1, 3)].name
	number := 0
	g.emit(let(first.Text, g.record(t, func(param) *Node {
		number++
		return value(integer(number))
	})))
	g.emit(let(second.Text, g.record(t, func(field param) *Node {
		if field.name == changed {
			return value(integer(0))
		}
		return node("select", field.name, first)
	})))
	g.reserve(0, 6*itemBytes*n)
	g.emit(g.printing(list(first, second)), call("print", binary(first, "==", second)), call("print", node("select", changed, first)))
}

// manyRecords declares many types, and writes a value of each.
func (g *generator) manyRecords() {
	names := each(g.many(mediumScale), g.numberedNames("R"))
	for i, r := range names {
		g.declareFields(recordOf(r.Text, param{"x", intType}))
		names[i] = call("to_text", node("new", r.Text, node("init", "x", integer(i))))
	}
	g.reserve(0, itemBytes*len(names))
	g.printEach(names)
}

// manyBranches takes the first and the last few arms of a long chain of else if.
func (g *generator) manyBranches() {
	n := g.many(4 * smallScale)
	g.longRange(5, func(i *Node) {
		chosen := g.held(binary(binary(integer(2), "-", i), "%", integer(n+1)), intType)
		chain := call("print", text("none"))
		for arm := n - 1; arm >= 0; arm-- {
			chain = node("if", "", binary(chosen, "==", integer(arm)), block(call("print", integer(arm))), block(chain))
		}
		g.emit(chain)
	})
}

// longExpression prints a sum that is nested to the left, or to the right so that every
// term waits for the rest.
func (g *generator) longExpression() {
	t := oneOf(g.Choices, intType, textType)
	v := g.held(g.seriesOf(t)(integer(3)), t)
	terms := each(g.many(smallScale), g.seriesOf(t))
	toRight := g.chance(60)
	e := v
	for _, term := range terms {
		if toRight {
			e = binary(binary(v, "+", term), "+", e)
		} else {
			e = binary(e, "+", term)
		}
	}
	g.reserve(0, itemBytes*len(terms)*len(terms))
	g.emit(g.printing(e))
}

// longNames binds two variables whose names differ only at their ends.
func (g *generator) longNames() {
	stem := g.functionName("long") + strings.Repeat("n", g.many(hugeScale))
	g.emit(let(stem+"a", integer(1)), let(stem+"b", integer(2)), call("print", list(name(stem+"a"), name(stem+"b"))))
}
