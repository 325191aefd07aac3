package check

import (
	"slices"

	"lockstep/fastrt/internal/builtin"
	"lockstep/fastrt/internal/ir"
	"lockstep/fastrt/internal/syntax"
	"lockstep/fastrt/internal/types"
	"lockstep/lang"
)

func isFor(n *syntax.Node) bool { return n.Kind == syntax.Range || n.Kind == syntax.Each }

// block appends the statements of n to list.
func (s *scope) block(list []ir.Stmt, n *syntax.Node) []ir.Stmt {
	for i, kid := range n.Kids {
		if isFor(kid) {
			list = append(list, s.startLoop(kid))
		}
		list = append(list, s.statement(kid))
		s.discard(n, i)
	}
	return list
}

// statement checks n. A "for" stands for two statements, of which this is the
// second; see [scope.startLoop].
func (s *scope) statement(n *syntax.Node) ir.Stmt {
	switch n.Kind {
	case syntax.Let:
		return s.let(n)
	case syntax.Assign:
		l := s.lookup(n.Text)
		if l == nil {
			panic(unknownVariable(n.Text, n.Line))
		}
		return s.assign(n, l.Type)
	case syntax.Return:
		return s.returnStatement(n)
	case syntax.Fail:
		return s.fail(n)
	case syntax.If:
		return s.ifStatement(n)
	case syntax.While:
		from := len(s.flow.events)
		loop := &ir.While{Line: n.Line, Cond: condition(n, s.expr(n.Kids[0]))}
		return s.loop(loop, from, n.Kids[1:], func() { loop.Body = s.block(nil, n.Last()) })
	case syntax.Range:
		return s.rangeLoop(n)
	case syntax.Each:
		return s.listLoop(n)
	case syntax.Check:
		return s.check(n)
	}
	return &ir.Discard{Value: s.expr(n)}
}

func (s *scope) let(n *syntax.Node) ir.Stmt {
	s.refuseAlias(n.Text, n.Line)
	if len(n.Kids) == 1 {
		return s.infer(n, s.expr(n.Last()))
	}
	t, valid := s.resolveType(n.Kids[0], s.fn.variables)
	if !valid {
		panic(faultAt(n.Line, invalidType(lang.Variable(n.Text), n.Kids[0], s.fn.variables)))
	}
	value := n.Last()
	if len(value.Kids) > 0 || value.Kind != syntax.List && value.Kind != syntax.Map {
		return s.assign(n, t)
	}
	head := ir.At(value.Line, t)
	empty := ir.Expr(&ir.List{Head: head})
	kind := types.KindList
	found := lang.AnyList
	if value.Kind == syntax.Map {
		empty, kind, found = &ir.Map{Head: head}, types.KindMap, lang.AnyMap
	}
	if t.Kind != kind {
		panic(faultAt(n.Line, lang.Mismatch(lang.Variable(n.Text), t.String(), found)))
	}
	return s.infer(n, empty)
}

// infer binds the name in n to value, whatever its type.
func (s *scope) infer(n *syntax.Node, value ir.Expr) ir.Stmt {
	if value.Type() == types.Unit {
		panic(faultAt(n.Line, lang.NoValue(lang.Variable(n.Text))))
	}
	return &ir.Bind{Var: s.bind(n.Text, value.Type()), Value: value}
}

// assign binds the name in n to n's expression, which must have type t.
func (s *scope) assign(n *syntax.Node, t *types.Type) ir.Stmt {
	value := s.expr(n.Last())
	match(n, func() lang.Place { return lang.Variable(n.Text) }, t, value)
	return s.infer(n, value)
}

func (s *scope) returnStatement(n *syntax.Node) ir.Stmt {
	wanted := s.fn.Type.Last()
	stmt := new(ir.Return)
	if len(n.Kids) > 0 {
		stmt.Value = s.expr(n.Last())
	}
	switch {
	case stmt.Value == nil && wanted != types.Unit:
		panic(faultAt(n.Line, lang.ReturnNeedsValue(s.fn.Name, wanted.String())))
	case stmt.Value == nil:
	case wanted == types.Unit:
		panic(faultAt(n.Line, lang.ReturnHasValue(s.fn.Name, stmt.Value.Type().String())))
	case wanted == stmt.Value.Type():
	case types.OnlyCurrencyDiffers(wanted, stmt.Value.Type()):
		panic(faultAt(n.Line, lang.WrongCurrency(lang.Result(s.fn.Name), wanted.String(), stmt.Value.Type().String())))
	default:
		panic(faultAt(n.Line, lang.ReturnMismatch(s.fn.Name, wanted.String(), stmt.Value.Type().String())))
	}
	s.flow.end()
	return stmt
}

func (s *scope) fail(n *syntax.Node) ir.Stmt {
	if !s.fn.fallible {
		panic(faultAt(n.Line, lang.FailOutsideFallible(s.fn.Name)))
	}
	reason := s.expr(n.Last())
	if reason.Type().Carries() {
		panic(faultAt(n.Line, lang.SecretEscapes(lang.FailReason, reason.Type().String())))
	}
	if reason.Type() != types.Text {
		panic(mismatch(n, lang.FailReason, types.Text.Name, reason))
	}
	s.flow.end()
	return &ir.Fail{Reason: reason}
}

// condition returns cond, if it will do for the "if" or the loop n.
func condition(n *syntax.Node, cond ir.Expr) ir.Expr {
	switch t := cond.Type(); {
	case t.Carries():
		panic(faultAt(n.Line, lang.SecretCondition(t.String())))
	case t != types.Bool:
		panic(faultAt(n.Line, lang.ConditionNotBool(t.String())))
	}
	return cond
}

func (s *scope) ifStatement(n *syntax.Node) ir.Stmt {
	stmt := &ir.If{Cond: condition(n, s.expr(n.Kids[0]))}
	s.flow.either(func() {
		stmt.Then = s.block(nil, n.Kids[1])
	}, func() {
		if len(n.Kids) > 2 {
			stmt.Else = s.block(nil, n.Kids[2])
		}
	})
	return stmt
}

func (s *scope) check(n *syntax.Node) ir.Stmt {
	call, callee := s.handledCall(n, "check")
	stmt := &ir.Check{Call: call}
	ok := n.Kids[1]
	failed := n.Kids[2]
	switch hasResult := call.Type() != types.Unit; {
	case hasResult && ok.Text == "":
		panic(faultAt(n.Line, lang.OkNeedsName(callee)))
	case !hasResult && ok.Text != "":
		panic(faultAt(n.Line, lang.OkHasName(callee)))
	}
	s.flow.either(func() {
		if ok.Text != "" {
			stmt.Value = s.bind(ok.Text, call.Type())
		}
		stmt.Ok = s.block(nil, ok.Last())
	}, func() {
		stmt.Reason = s.bind(failed.Text, types.Text)
		stmt.Failed = s.block(nil, failed.Last())
	})
	return stmt
}

// loop finishes a loop whose condition made the events since from. rest is its
// invariants and then its block, which body checks.
func (s *scope) loop(loop *ir.While, from int, rest []*syntax.Node, body func()) ir.Stmt {
	loop.Invariants = s.clauses(rest[:len(rest)-1])
	s.flow.repeat(from, body)
	return loop
}

// startLoop returns the "let" with which a "for" begins.
func (s *scope) startLoop(n *syntax.Node) ir.Stmt {
	if n.Kind == syntax.Each {
		return s.infer(n.Kids[0], integer(n.Line, 0))
	}
	s.refuseAlias(n.Text, n.Line)
	return s.infer(n, s.expr(n.Kids[0]))
}

func (s *scope) rangeLoop(n *syntax.Node) ir.Stmt {
	from := len(s.flow.events)
	counter := s.nameValue(n) // no variable, if its "let" was abandoned
	bound, settle := s.source(n.Kids[1])
	loop := &ir.While{Line: n.Line, Source: bound, Cond: condition(n, s.operate(n.Line, "<", counter, bound))}
	return s.loop(loop, from, n.Kids[2:], func() {
		loop.Body = append(s.block(nil, n.Last()), s.increment(n, n.Line))
		settle()
	})
}

func (s *scope) listLoop(n *syntax.Node) ir.Stmt {
	from := len(s.flow.events)
	list, settle := s.source(n.Kids[1])
	t := list.Type()
	counter := s.read(n.Kids[0].Text, n.Line)
	if !builtin.Sized.Admits(t.Bare()) {
		panic(mismatch(n, lang.LoopSource, lang.AnyList, list))
	}
	head := ir.At(n.Line, s.types.SecretIf(t != t.Bare(), types.Int))
	length := &ir.Builtin{Head: head, Builtin: builtin.Lookup("length"), Args: []ir.Expr{list}}
	loop := &ir.While{Line: n.Line, Source: list, Cond: condition(n, s.operate(n.Line, "<", counter, length))}
	return s.loop(loop, from, n.Kids[2:], func() {
		s.refuseAlias(n.Text, n.Line)
		switch t.Kind {
		case types.KindMap:
			panic(faultAt(n.Line, lang.LoopOverMap()))
		case types.KindText:
			panic(mismatch(n, lang.LoopSource, lang.AnyList, list))
		}
		item := &ir.Builtin{Head: ir.At(n.Line, t.Last()), Builtin: builtin.Lookup("get"), Args: []ir.Expr{list, counter}}
		loop.Body = append(s.block([]ir.Stmt{s.infer(n, item)}, n.Last()), s.increment(n.Kids[0], n.Line))
		settle()
	})
}

// increment adds 1 to the variable that n names.
func (s *scope) increment(n *syntax.Node, line int32) ir.Stmt {
	return s.infer(n, s.operate(line, "+", s.read(n.Text, line), integer(line, 1)))
}

// source checks the list or the bound of a "for". Calling settle after the
// loop's body decides whether it is steady.
func (s *scope) source(n *syntax.Node) (source *ir.Source, settle func()) {
	from := len(s.flow.events)
	costly := s.costly
	effectful := s.effectful
	x := s.expr(n)
	t := x.Type()
	to := len(s.flow.events)
	bindings := s.bindings
	source = &ir.Source{
		Head:        ir.At(n.Line, t),
		X:           x,
		Steady:      s.costly > costly && s.effectful == effectful,
		MayHoldFunc: t.Mentions(types.KindFunc) || t.Mentions(types.KindVar) || t.Mentions(types.KindRecord) && s.funcInRecord,
	}
	return source, func() {
		if slices.ContainsFunc(s.flow.events[from:to], func(e event) bool { return e.name.boundAt > bindings }) {
			source.Steady = false
		}
	}
}
