package check

import (
	"lockstep/fastrt/internal/ir"
	"lockstep/fastrt/internal/syntax"
)

func closure(n *syntax.Node, fn *function) *ir.Closure {
	fn.AsValue = true
	return &ir.Closure{Head: ir.At(n.Line, fn.Type), Func: fn.Func}
}

// lambda checks a lambda expression. One that reads outside names is checked
// here, and its first fault is the fault of what holds it.
func (s *scope) lambda(n *syntax.Node) ir.Expr {
	fn := s.lambdas[n]
	value := closure(n, fn)
	if len(fn.outside) == 0 {
		return value
	}
	inner := s.newScope(fn)
	for _, id := range fn.outside {
		if s.lookup(id) == nil {
			continue
		}
		read := s.read(id, n.Line)
		captured := inner.declare(id, read.Type())
		if read.Unsure {
			captured.setIn, captured.Flagged = nil, true
		}
		value.Captures = append(value.Captures, read)
	}
	fn.Captures = len(value.Captures)
	inner.heading()
	fn.Body = inner.block(nil, fn.body)
	fn.retyped = inner.flow.firstRetypedRead()
	return value
}

// freeNames lists the names that a lambda's body reads before naming them.
func freeNames(fn *function) []string {
	var outside []string
	named := map[string]bool{}
	for _, param := range fn.params {
		named[param.Text] = true
	}
	var visit func(n *syntax.Node) bool
	visit = func(n *syntax.Node) bool {
		switch n.Kind {
		case syntax.Name:
			if !named[n.Text] {
				outside = append(outside, n.Text)
			}
			named[n.Text] = true
		case syntax.Let, syntax.Assign, syntax.Range:
			named[n.Text] = true
		case syntax.Check:
			named[n.Kids[1].Text], named[n.Kids[2].Text] = true, true
		case syntax.Each: // its variable is bound at the start of the block
			for _, kid := range n.Kids[:len(n.Kids)-1] {
				kid.Walk(visit)
			}
			named[n.Text] = true
			n.Last().Walk(visit)
			return false
		}
		return n.Kind != syntax.Lambda
	}
	fn.body.Walk(visit)
	return outside
}
