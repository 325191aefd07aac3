package gen

import "slices"

// A fast runtime has faults that show only past some size: a position kept in 8 or 16
// bits, or a short cut for long values. A program with the feature withScale begins by
// making one or two things about as large as a threshold. The rest of it is like any
// other, and uses what was made.

// The thresholds that most such programs have.
const (
	smallScale  = 1 << 8
	mediumScale = 1 << 12
	hugeScale   = 1 << 16
)

// A scale is what the generator knows about the large things in a program.
type scale struct {
	threshold int // 0 in a program that has none
	// steps and size are what the large things spend of the run's limits.
	steps, size int
	// bulk is about the most bytes that it takes to write one of the values.
	bulk   int
	values []*largeValue

	repeater string // the name of the function that repeats a text, once there is one
	input    string
	args     []string
}

// chooseScale picks the threshold. The higher ones take longer, and are rarer. A guided
// fuzzer would dwell on them, so it has only the lowest.
func (g *generator) chooseScale() {
	if !g.with(withScale) {
		return
	}
	switch n := g.below(100); {
	case n < 70 || g.random == nil:
		g.threshold = smallScale
	case n < 93:
		g.threshold = oneOf(g.Choices, mediumScale, mediumScale, mediumScale, mediumScale/4)
	default:
		g.threshold = hugeScale
	}
	if g.mayBeSlow() {
		g.features &^= withStandard
	}
}

// HasScale reports whether the program that c would make has large things, and so takes
// ten to a hundred times as long to run as most. It uses up choices.
func HasScale(c *Choices) bool { return chooseFeatures(c).with(withScale) }

// mayBeSlow reports whether a value may be so long that only the statements made for it
// may walk it. Any other loop, or the library, might read all of it again on each turn,
// which no limit counts.
func (g *generator) mayBeSlow() bool { return g.threshold > smallScale }

// walks reports whether s calls a function for each item of a list.
func walks(s *signature) bool { return s.name == "all_of" || s.name == "any_of" }

// many returns a number near the threshold, or near limit if that is lower. Most are a
// little past it, since a position that wraps round to 0 or 1 often does no harm.
func (g *generator) many(limit int) int {
	n := min(g.threshold, limit)
	past := g.between(2, 60)
	return n + oneOf(g.Choices, past, past, past, past*n/256, 1, 1, 0, -1, -g.between(2, 5))
}

// reserve raises the run's limits by what the next statements will spend.
func (g *generator) reserve(steps, size int) {
	g.steps += steps
	g.size += size
}

// largeThings emits the statements that make them. They come early in main, so that what
// is reserved for them is gone before any other statement can run away with it.
func (g *generator) largeThings() {
	makers := slices.Concat(
		slices.Repeat([]func(){g.largeText, g.largeList, g.largeMap}, 3),
		slices.Repeat([]func(){g.longCode}, 4),
		[]func(){g.longHistory, g.longHistory, g.largeDocument, g.largeDocument, g.deepValue},
		[]func(){g.manyCalls, g.manyCalls, g.longOutput, g.longInput},
	)
	g.used |= ioEffect
	pick(g.Choices, makers)()
	if g.threshold < hugeScale && g.chance(40) {
		pick(g.Choices, makers)()
	}
}

// provideScale gives the sample the input and the limits that its large things need.
func (g *generator) provideScale() {
	// The other statements have room to write out the largest value this often.
	const spareCopies = 12
	s := g.sample
	s.Input, s.Args = g.input+s.Input, append(s.Args, g.args...)
	s.Steps = StepLimit + int64(g.steps)
	s.Size = 4*SizeLimit + int64(g.size+spareCopies*g.bulk)
}

// printing returns a statement that prints e, or its digest if it might be very long.
func (g *generator) printing(e *Node) *Node {
	if g.with(withScale) {
		e = digest(e)
	}
	return call("print", e)
}

func digest(e *Node) *Node { return call("sha256", call("to_text", e)) }

// longRange emits a loop of so many turns, whose body is only what fill emits.
func (g *generator) longRange(turns int, fill func(i *Node)) {
	g.reserve(turns, 0)
	i := g.define(g.newName(intType), intType)
	i.quiet = true
	g.loops++
	g.emit(node("range", i.name, integer(0), integer(turns), g.nested(func() { fill(name(i.name)) })))
	g.loops--
}

// plainFunction declares one that has no contracts, which would be paid for at each of
// many calls. The parameters' names are their own, and no roles.
func (g *generator) plainFunction(self string, params []param, result *typ, body ...*Node) *Node {
	decl := node("fn", self)
	for _, p := range params {
		decl.add(node("param", p.name, written(p.typ)))
	}
	decl.add(written(result), block(body...))
	g.file.add(decl)
	return decl
}

// checksum binds an Int for [mix] to add to.
func (g *generator) checksum() *Node { return name(g.bind(integer(1), intType).name) }

// mix returns a statement that adds the Int e to a checksum, in a way that heeds order.
func mix(sum, e *Node) *Node {
	return assign(sum.Text, binary(binary(binary(sum, "*", integer(31)), "+", e), "%", integer(1_000_000_007)))
}

// weight returns a small Int that depends on e, whose type is t.
func weight(e *Node, t *typ) *Node {
	switch t {
	case intType:
		return binary(e, "%", integer(1_000_003))
	case textType:
		return binary(length(e), "+", call("code_at", binary(e, "+", text(".")), binary(length(e), "/", integer(2))))
	}
	return length(call("to_text", e))
}
