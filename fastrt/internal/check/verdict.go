package check

import (
	"cmp"
	"slices"
	"sort"

	"lockstep/fastrt/internal/syntax"
	"lockstep/lang"
)

// This file judges, from their text alone, whether loops end.

// The verdicts.
const (
	terminates   = "terminates"
	inputBounded = "input-bounded"
	unshown      = "unshown"
)

// A loop is a loop of the entry file.
type loop struct {
	*syntax.Node
	*binder
	from, to int // the numbers of the bindings in it, its own variable included
	exits    int // see [binding]

	verdict string
	doubt   lang.Doubt // why it is not shown to terminate
}

// A binder numbers the bindings of one function in text order. Those in a loop
// are then a range, so that no loop has to read the loops inside it.
type binder struct {
	*checker
	fn       *function
	count    int
	bindings map[binding][]int // each is listed under its exits, and under anywhere
	loops    map[*syntax.Node]*loop
}

// A binding is of a name, after so many "return"s and "fail"s in the blocks
// around it. One with more than its loop has is never reached by a turn.
type binding struct {
	name  string
	exits int
}

const anywhere = -1

func isExit(n *syntax.Node) bool { return n.Kind == syntax.Return || n.Kind == syntax.Fail }

// judgeLoops returns the loops of the entry file, in the order of their keywords.
func (c *checker) judgeLoops() (loops []*loop) {
	for _, fn := range c.ownFunctions() {
		loops = c.findLoops(loops, fn)
	}
	slices.SortStableFunc(loops, func(a, b *loop) int { return cmp.Compare(a.Line, b.Line) }) // clauses may interleave
	for _, l := range loops {
		switch l.doubt = l.whyEndless(); {
		case l.doubt == "":
			l.verdict = terminates
		case l.Kind == syntax.While && l.endsWithInput():
			l.verdict = inputBounded
		default:
			l.verdict = unshown
		}
	}
	return loops
}

func (c *checker) refuseUnproven(loops []*loop) {
	for _, l := range loops {
		if l.verdict == unshown {
			c.report(l.fn.file, l.Line, lang.LoopUnshown(l.fn.Name, l.doubt))
		}
	}
}

// findLoops appends the loops of fn and of its lambdas.
func (c *checker) findLoops(loops []*loop, fn *function) []*loop {
	b := &binder{checker: c, fn: fn, bindings: map[binding][]int{}, loops: map[*syntax.Node]*loop{}}
	var visit func(n *syntax.Node, exits int)
	visit = func(n *syntax.Node, exits int) {
		if n.Kind == syntax.While || isFor(n) {
			l := &loop{Node: n, binder: b, from: b.count, exits: exits}
			b.loops[n] = l
			loops = append(loops, l)
			defer func() { l.to = b.count }()
		}
		switch n.Kind {
		case syntax.Lambda:
			loops = c.findLoops(loops, c.lambdas[n])
			return
		case syntax.Let, syntax.Assign, syntax.Ok, syntax.Failed, syntax.Range, syntax.Each:
			for _, key := range [...]binding{{n.Text, exits}, {n.Text, anywhere}} {
				b.bindings[key] = append(b.bindings[key], b.count)
			}
			b.count++
		}
		for _, kid := range n.Kids {
			visit(kid, exits)
			if isExit(kid) {
				exits++
			}
		}
	}
	for _, n := range fn.parts() {
		visit(n, 0)
	}
	return loops
}

// binds returns how many times a turn's text binds name.
func (l *loop) binds(name string) int { return l.holds(binding{name, anywhere}) }

func (l *loop) holds(key binding) int {
	return sort.SearchInts(l.bindings[key], l.to) - sort.SearchInts(l.bindings[key], l.from)
}

// whyEndless returns "" if l counts toward a bound.
func (l *loop) whyEndless() lang.Doubt {
	switch l.Kind {
	case syntax.Each: // nothing else can step its counter
		return l.checkCounter(l.Kids[1], l.Kids[0].Text, "+", noStep)
	case syntax.Range:
		return l.checkCounter(l.Kids[1], l.Text, "+", noStep)
	}
	for _, test := range conjuncts(nil, l.Kids[0]) {
		steps, ordering := towardBound[test.Text]
		for side := 0; test.Kind == syntax.Binary && ordering && side < 2; side++ {
			if v := test.Kids[side]; v.Kind == syntax.Name && l.binds(v.Text) > 0 {
				return l.checkCounter(test.Kids[1-side], v.Text, steps[side], oneStep)
			}
		}
	}
	return lang.NoCounter
}

// towardBound has, for each ordering, how its left and its right side must step.
var towardBound = map[string][2]string{"<": {"+", "-"}, "<=": {"+", "-"}, ">": {"-", "+"}, ">=": {"-", "+"}}

func conjuncts(list []*syntax.Node, n *syntax.Node) []*syntax.Node {
	if isBinary(n, "and") {
		return conjuncts(conjuncts(list, n.Kids[0]), n.Kids[1])
	}
	return append(list, n)
}

// checkCounter tests that the bound does not change, and that every path through the
// written body takes the steps wanted of counter.
func (l *loop) checkCounter(bound *syntax.Node, counter, operator string, wanted steps) lang.Doubt {
	switch {
	case !l.isLoopInvariant(bound):
		return lang.BoundMoves
	case l.stepsIn(l.Last(), counter, operator)&^wanted != 0:
		return lang.NotStepped
	}
	return ""
}

func (l *loop) isLoopInvariant(n *syntax.Node) bool {
	switch n.Kind {
	case syntax.Int, syntax.Float, syntax.Bool, syntax.Text:
		return true
	case syntax.Name:
		return l.binds(n.Text) == 0
	case syntax.Select:
	case syntax.Unary, syntax.Binary:
		if !slices.Contains([]string{"+", "-", "*", "/", "%"}, n.Text) {
			return false
		}
	case syntax.Call:
		to := l.findCallee(l.fn, n.Text)
		if _, local := l.fn.bound[n.Text]; local || !to.known() || len(to.effects()) > 0 || (&call{to: to}).canFail() {
			return false
		}
	default:
		return false
	}
	return !slices.ContainsFunc(n.Kids, func(kid *syntax.Node) bool { return !l.isLoopInvariant(kid) })
}

// A steps has a bit for each number of steps that a path may have taken.
type steps uint8

const (
	noStep steps = 1 << iota
	oneStep
	spoiled // a second step, or another binding
)

// then returns the steps of a's paths followed by b's.
func (a steps) then(b steps) steps {
	sum := (a | b) & spoiled
	if a&noStep != 0 {
		sum |= b
	}
	if a&oneStep != 0 {
		sum |= (b &^ spoiled) << 1
	}
	return sum
}

// stepsIn returns the steps of the paths that reach the end of n, a statement
// or a part of one.
func (l *loop) stepsIn(n *syntax.Node, counter, operator string) steps {
	sum := noStep
	switch n.Kind {
	case syntax.Block:
		for _, kid := range n.Kids {
			if isExit(kid) {
				return sum & spoiled
			}
			sum = sum.then(l.stepsIn(kid, counter, operator))
		}
	case syntax.If, syntax.Check:
		if len(n.Kids) > 2 {
			sum = l.stepsIn(n.Kids[2], counter, operator)
		}
		sum |= l.stepsIn(n.Kids[1], counter, operator)
	case syntax.While, syntax.Range, syntax.Each:
		if l.loops[n].holds(binding{counter, l.exits}) > 0 {
			return spoiled
		}
	case syntax.Let, syntax.Assign, syntax.Ok, syntax.Failed:
		switch value := n.Last(); {
		case n.Text != counter && value.Kind == syntax.Block:
			return l.stepsIn(value, counter, operator)
		case n.Text != counter:
		case n.Kind == syntax.Assign && isBinary(value, operator) &&
			is(value.Kids[0], syntax.Name, counter) && is(value.Kids[1], syntax.Int, "1"):
			return oneStep
		default:
			return spoiled
		}
	}
	return sum
}

func is(n *syntax.Node, kind syntax.Kind, text string) bool { return n.Kind == kind && n.Text == text }
func isBinary(n *syntax.Node, operator string) bool         { return is(n, syntax.Binary, operator) }

// endsWithInput reports whether l stops once read_line gives an empty line.
func (l *loop) endsWithInput() bool {
	lines, flags := map[string]bool{}, map[string]bool{}
	// setsOnly reports whether n is the loop's one binding of its name, and is to this value.
	setsOnly := func(n *syntax.Node, kind syntax.Kind, text string) bool {
		return (n.Kind == syntax.Let || n.Kind == syntax.Assign) &&
			is(n.Last(), kind, text) && len(n.Last().Kids) == 0 && l.binds(n.Text) == 1
	}
	for _, n := range l.Last().Kids {
		if setsOnly(n, syntax.Call, "read_line") {
			lines[n.Text] = true
		}
		if n.Kind != syntax.If {
			continue
		}
		if line, emptyArm := emptinessTest(n.Kids[0]); lines[line] && emptyArm < len(n.Kids) {
			for _, kid := range n.Kids[emptyArm].Kids {
				if setsOnly(kid, syntax.Bool, "false") {
					flags[kid.Text] = true
				}
			}
		}
	}
	return slices.ContainsFunc(conjuncts(nil, l.Kids[0]), func(test *syntax.Node) bool {
		line, emptyArm := emptinessTest(test)
		return lines[line] && emptyArm == elseArm || test.Kind == syntax.Name && flags[test.Text]
	})
}

// The positions of the arms among the children of an "if".
const (
	thenArm = 1
	elseArm = 2
)

// emptinessTest returns the variable, if any, whose being empty n tests, and the
// arm that an "if" on n takes when it is.
func emptinessTest(n *syntax.Node) (variable string, emptyArm int) {
	for side := 0; n.Kind == syntax.Binary && side < 2; side++ {
		x, y := n.Kids[side], n.Kids[1-side]
		measured := is(x, syntax.Call, "length") && len(x.Kids) == 1 && is(y, syntax.Int, "0")
		if measured {
			x = x.Last()
		}
		switch {
		case x.Kind != syntax.Name || !measured && !is(y, syntax.Text, ""):
		case n.Text == "==":
			return x.Text, thenArm
		case n.Text == "!=", measured && n.Text == [...]string{">", "<"}[side]:
			return x.Text, elseArm
		}
	}
	return "", 0
}
