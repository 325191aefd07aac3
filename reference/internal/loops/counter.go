package loops

import (
	"slices"

	"lockstep/lang"
	"lockstep/reference/internal/check"
	"lockstep/reference/internal/syntax"
	"lockstep/reference/internal/value"
)

// toward gives, for a counter on the left of each comparison, the operator that
// takes it toward the right.
var toward = map[string]string{"<": "+", "<=": "+", ">": "-", ">=": "-"}

// whyNotTerminating returns why a loop is not shown to terminate, or "". The first
// comparison of a variable that the body changes decides.
func (f *function) whyNotTerminating(loop *syntax.While) lang.Doubt {
	for _, conjunct := range conjuncts(loop.Test) {
		for _, test := range asBinary(conjunct).bothWays() {
			c := counter{f, nameOf(test.left), toward[test.op]}
			switch {
			case c.op == "" || c.name == "" || len(f.changesIn(loop, c.name)) == 0:
				continue
			case !f.isUnchanged(loop, test.right):
				return lang.BoundMoves
			}
			if p := c.through(loop.Body); p.disqualified || p.idle {
				return lang.NotStepped
			}
			return ""
		}
	}
	return lang.NoCounter
}

var arithmetic = []string{"+", "-", "*", "/", "%"}

// isUnchanged reports whether a bound is plainly the same on every turn of a loop.
func (f *function) isUnchanged(loop *syntax.While, bound syntax.Expr) bool {
	stays := true
	syntax.Walk(bound, func(n syntax.Node) bool {
		stays = stays && f.partIsUnchanged(loop, n)
		return stays
	})
	return stays
}

// partIsUnchanged reports whether n stays put, given that its operands do.
func (f *function) partIsUnchanged(loop *syntax.While, n syntax.Node) bool {
	switch n := n.(type) {
	case *syntax.Literal, *syntax.Select:
		return true
	case *syntax.Name:
		return len(f.changesIn(loop, n.Name)) == 0
	case *syntax.Unary:
		return n.Op == "-"
	case *syntax.Chain:
		return slices.Contains(arithmetic, n.Rest[0].Op)
	case *syntax.Call:
		b, fn := check.Callee(f.program, f.decl.File, n.Name)
		pure := b != nil && b.Effect == "" && !b.CanFail || fn != nil && len(fn.Uses) == 0 && !fn.CanFail
		return pure && (n.Implied || !f.bound[n.Name])
	}
	return false
}

// A counter is a variable that should take one step a turn.
type counter struct {
	*function
	name string
	op   string // of its step
}

// paths says what the ways to the end of some statements do to a counter. If
// all the ways leave the function, it is neither idle nor stepped.
type paths struct {
	idle, stepped bool // some way takes no step; some takes one
	disqualified  bool // some way takes two, or changes the counter otherwise
}

func (p paths) then(q paths) paths {
	return paths{
		idle:         p.idle && q.idle,
		stepped:      p.idle && q.stepped || p.stepped && q.idle,
		disqualified: p.disqualified || q.disqualified || p.stepped && q.stepped,
	}
}

func (p paths) or(q paths) paths {
	return paths{p.idle || q.idle, p.stepped || q.stepped, p.disqualified || q.disqualified}
}

// through returns the paths through a block, ignoring what follows a return or a fail.
func (c counter) through(block []syntax.Stmt) paths {
	p := paths{idle: true}
	for _, s := range block {
		switch s.(type) {
		case *syntax.Return, *syntax.Fail:
			return p.then(paths{})
		}
		p = p.then(c.across(s))
	}
	return p
}

// across returns the paths across one statement that is no return or fail.
func (c counter) across(s syntax.Stmt) paths {
	if slices.Contains(changedBy(s), c.name) {
		return paths{stepped: true, disqualified: !c.isStep(s)}
	}
	switch s := s.(type) {
	case *syntax.If:
		return c.through(s.Then).or(c.through(s.Else))
	case *syntax.Check:
		return c.through(s.Ok).or(c.through(s.Failed))
	case *syntax.While:
		counts := func(made change) bool { return made.after < c.bodies[s].start }
		return paths{idle: true, disqualified: slices.ContainsFunc(c.changesIn(s, c.name), counts)}
	}
	return paths{idle: true}
}

// isStep reports whether s, which changes the counter, moves it by one toward its bound.
func (c counter) isStep(s syntax.Stmt) bool {
	assign, ok := s.(*syntax.Assign)
	if !ok {
		return false
	}
	step := asBinary(assign.Value)
	return step.op == c.op && nameOf(step.left) == c.name && isLiteral(step.right, value.Int(1))
}

func isLiteral(e syntax.Expr, v value.Value) bool {
	literal, ok := e.(*syntax.Literal)
	return ok && literal.Value == v
}
