package check

import (
	"lockstep/fastrt/internal/ir"
	"lockstep/fastrt/internal/syntax"
	"lockstep/fastrt/internal/types"
	"lockstep/lang"
)

// A call is a call in the middle of being checked.
type call struct {
	*syntax.Node
	to      callee // unknown for a call of a local
	handled bool   // whether it is the operand of "check" or "try"
	args    []ir.Expr
}

func (s *scope) resolve(n *syntax.Node) *call {
	c := &call{Node: n, to: callee{name: n.Text}}
	if l := s.lookup(n.Text); l != nil && l.Type.Kind == types.KindFunc {
		s.costly++
		return c
	}
	c.to = s.findCallee(s.fn, n.Text)
	if !c.to.known() || s.fn.mayCallLocal(n.Text, c.to) {
		s.fn.judge(n, c.to, s.clause)
	}
	if len(c.to.effects()) > 0 {
		s.effectful++
	}
	if c.to.builtin == nil || !c.to.builtin.Cheap {
		s.costly++
	}
	return c
}

// arg returns argument i, checking it if it is the next.
func (s *scope) arg(c *call, i int) ir.Expr {
	if i == len(c.args) {
		c.args = append(c.args, s.expr(c.Kids[i]))
	}
	return c.args[i]
}

// canFail reports whether c is fallible, as far as its checked arguments tell.
func (c *call) canFail() bool {
	if b := c.to.builtin; b != nil {
		return b.Fallible || b.FallibleOnMap && len(c.args) > 0 && c.args[0].Type().Bare().Kind == types.KindMap
	}
	return c.to.fn != nil && c.to.fn.fallible
}

func (c *call) place(i int) lang.Place { return lang.Argument(i+1, c.to.name) }

func (c *call) needHandling() {
	if c.canFail() && !c.handled {
		panic(faultAt(c.Line, lang.Unhandled(c.to.name)))
	}
}

func (c *call) needCount(wanted int) {
	if len(c.Kids) != wanted {
		panic(faultAt(c.Line, lang.ArgumentCount(c.to.name, wanted, len(c.Kids))))
	}
}

// needValue checks argument i, which may not be Unit.
func (s *scope) needValue(c *call, i int) {
	if s.arg(c, i).Type() == types.Unit {
		panic(faultAt(c.Line, lang.NoValue(c.place(i))))
	}
}

// needType checks argument i, which must have type t.
func (s *scope) needType(c *call, i int, t *types.Type) {
	match(c.Node, func() lang.Place { return c.place(i) }, t, s.arg(c, i))
}

// handledCall checks the operand of n, a "check" or a "try", and also returns
// the callee's name.
func (s *scope) handledCall(n *syntax.Node, keyword string) (ir.Expr, string) {
	c := s.resolve(n.Kids[0])
	if b := c.to.builtin; b != nil && b.FallibleOnMap && len(c.Kids) > 0 {
		attempt(func() { s.arg(c, 0) }) // an ill-typed argument is no map
	}
	if !c.canFail() {
		panic(faultAt(n.Line, lang.CannotFail(keyword, c.to.name)))
	}
	c.handled = true
	return s.call(c), c.to.name
}

func (s *scope) call(c *call) ir.Expr {
	switch {
	case c.to.builtin != nil:
		result := s.builtinResult(c, c.to.builtin)
		return &ir.Builtin{Head: ir.At(c.Line, result), Builtin: c.to.builtin, Args: c.args}
	case c.to.fn != nil:
		return s.functionCall(c, c.to.fn)
	}
	callee := s.read(c.Text, c.Line)
	s.flow.events[len(s.flow.events)-1].called = true
	t := callee.Type()
	c.needCount(len(t.Params()))
	for i, param := range t.Params() {
		s.needType(c, i, param)
	}
	return &ir.Apply{Head: ir.At(c.Line, t.Last()), Callee: callee, Args: c.args}
}

func (s *scope) functionCall(c *call, fn *function) ir.Expr {
	c.needHandling()
	c.needCount(len(fn.params))
	if len(fn.variables) > 0 {
		head := inferred(c.Node, s.instantiate(c, fn))
		return &ir.Call{Head: head, Func: fn.Func, Args: c.args}
	}
	for i, param := range fn.Type.Params() {
		s.needValue(c, i)
		s.needType(c, i, param)
	}
	return &ir.Call{Head: ir.At(c.Line, fn.Type.Last()), Func: fn.Func, Args: c.args}
}
