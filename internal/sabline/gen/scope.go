package gen

import (
	"slices"
	"strconv"
)

// A frame is what the generator knows at a point in one function or lambda.
type frame struct {
	block     *Node       // takes the next statement
	variables []*variable // those that are sure to be set, the latest last
	names     *names

	result   *typ
	fallible bool
	allowed  effects
	used     effects
	// promises are contracts that only the body knows to be true, or false.
	promises []*Node

	nesting  int  // blocks open, the body aside
	loops    int  // loops open
	inLambda bool // the frame is a lambda's
	inClause bool // so there is nowhere to put a statement
}

type variable struct {
	name string
	typ  *typ
	// pins counts the reasons not to assign it, such as a loop that it bounds.
	pins int
	// captured is set in a lambda that sees it from outside. It cannot be called
	// there, nor seen from a lambda further in.
	captured bool
	quiet    bool // not worth printing
	sparse   bool // it may well be empty
}

// names hands out the names of one function and its lambdas.
type names struct {
	count int
	odd   int      // how many of oddNames are taken
	freed []string // their blocks have ended
}

var (
	stems = [...]string{
		intKind: "n", floatKind: "x", boolKind: "b", textKind: "s", handleKind: "h", listKind: "xs", mapKind: "m",
		moneyKind: "sum", secretKind: "key", functionKind: "f", recordKind: "r", variableKind: "v",
	}
	oddNames = []string{"length", "to", "main", "result", "ok", "print", "in", "get", "_", "of", "Int", "any", "List", "push", "as"}
)

// newName returns a name that no visible variable has.
func (g *generator) newName(t *typ) string {
	n := g.names
	if last := len(n.freed) - 1; last >= 0 {
		name := n.freed[last]
		n.freed = n.freed[:last]
		return name
	}
	n.count++
	return stems[t.kind] + strconv.Itoa(n.count)
}

// letName is newName for a let, which may take a name that means something else too.
func (g *generator) letName(t *typ) string {
	n := g.names
	// A function value would take the calls of the builtin whose name it had, and a
	// freed name may go to one.
	if g.with(withOddNames) && !g.with(withRetyping) && !g.inLambda && t.kind != functionKind && g.chance(50) {
		n.odd += g.between(1, 3)
		if n.odd <= len(oddNames) {
			return oddNames[n.odd-1]
		}
	}
	return g.newName(t)
}

func (g *generator) define(name string, t *typ) *variable {
	v := &variable{name: name, typ: t}
	g.variables = append(g.variables, v)
	return v
}

func (g *generator) emit(statements ...*Node) { g.block.add(statements...) }

// bind emits a let of e, whose type is t, and returns its variable.
func (g *generator) bind(e *Node, t *typ) *variable {
	v := g.define(g.letName(t), t)
	isEmpty := (e.Kind == "list" || e.Kind == "map") && len(e.Children) == 0
	v.sparse = isEmpty || e.Kind == "call" || e.Kind == "try" || e.Kind == "name"
	if isEmpty || g.chance(12) && !(t.has(generic) && g.inLambda) {
		g.emit(node("let", v.name, written(t), e))
	} else {
		g.emit(let(v.name, e))
	}
	return v
}

// held returns a variable that holds e, bound ahead of the statement being made.
// In a clause it returns e.
func (g *generator) held(e *Node, t *typ) *Node {
	if g.inClause || e.Kind == "name" {
		return e
	}
	v := g.bind(e, t)
	v.quiet = true
	return name(v.name)
}

// operand returns e, or at times a variable that holds it: a compiler treats the two
// differently.
func (g *generator) operand(e *Node, t *typ) *Node {
	if g.chance(25) {
		return g.held(e, t)
	}
	return e
}

// someVariable returns a variable that passes the test, or nil. It favours the latest.
func (g *generator) someVariable(test func(*variable) bool) *variable {
	var room [32]*variable
	found := room[:0]
	for _, v := range slices.Backward(g.variables) {
		if test(v) {
			found = append(found, v)
		}
	}
	if len(found) == 0 {
		return nil
	}
	return found[min(g.below(len(found)), g.below(len(found)+1))]
}

func isPublic(v *variable) bool     { return !v.typ.has(secretive) }
func isAssignable(v *variable) bool { return v.pins == 0 }

func (g *generator) variableOf(t *typ) *variable {
	return g.someVariable(func(v *variable) bool { return v.typ.is(t) })
}

func (g *generator) hasVariable(t *typ) bool {
	return slices.ContainsFunc(g.variables, func(v *variable) bool { return v.typ.is(t) })
}

// nested returns the block that fill writes. The language lets a variable outlive its
// block, but the generator forgets it, unless it is after reads of unset ones.
func (g *generator) nested(fill func()) *Node {
	outer := g.block
	known := len(g.variables)
	inner := block()
	g.block = inner
	g.nesting++
	fill()
	g.nesting--
	g.block = outer

	switch {
	case g.with(withRetyping):
		for _, v := range g.variables[known:] {
			g.names.freed = append(g.names.freed, v.name)
		}
	case g.with(withUnset) && g.chance(40):
		worthReading := slices.DeleteFunc(g.variables[known:], func(v *variable) bool { return v.quiet })
		known += len(worthReading)
	}
	g.variables = g.variables[:known]
	return inner
}

// may reports whether the function may have the effects, and if so notes that it does.
func (g *generator) may(set effects) bool {
	if !set.within(g.allowed) {
		return false
	}
	g.used |= set
	return true
}

// purely returns what build makes without effects or try.
func (g *generator) purely(build func() *Node) *Node {
	allowed, fallible := g.allowed, g.fallible
	g.allowed, g.fallible = 0, false
	e := build()
	g.allowed, g.fallible = allowed, fallible
	return e
}
