package check

import (
	"slices"

	"lockstep/lang"
	"lockstep/reference/internal/flow"
	"lockstep/reference/internal/syntax"
	"lockstep/reference/internal/types"
)

func (f *function) block(body []syntax.Stmt) {
	for _, s := range body {
		f.statement(s)
	}
}

func (f *function) statement(s syntax.Stmt) {
	switch s := s.(type) {
	case *syntax.Let:
		f.letStmt(s)
	case *syntax.Assign:
		f.assignStmt(s)
	case *syntax.Return:
		f.returnStmt(s)
	case *syntax.Fail:
		f.failStmt(s)
	case *syntax.If:
		f.ifStmt(s)
	case *syntax.While:
		f.whileStmt(s)
	case *syntax.Check:
		f.checkStmt(s)
	case syntax.Expr:
		f.expr(s)
	}
}

func (f *function) letStmt(s *syntax.Let) {
	f.notAlias(s, s.Name)
	place := lang.Variable(s.Name)
	if s.Type == nil {
		f.bind(s.Name, f.value(s, place, s.Value))
		return
	}
	declared := f.written(s, place, s.Type)
	if kind, words, empty := emptyValue(s.Value); !empty {
		f.match(s, place, declared, f.expr(s.Value))
	} else if declared.Kind() != kind {
		panic(f.problem(s, lang.Mismatch(place, declared.String(), words)))
	}
	f.bind(s.Name, declared)
}

// emptyValue reports whether e is [] or {}, and if so its kind and the words for it.
func emptyValue(e syntax.Expr) (kind types.Kind, words string, empty bool) {
	switch e := e.(type) {
	case *syntax.List:
		return types.ListKind, lang.AnyList, len(e.Items) == 0
	case *syntax.Map:
		return types.MapKind, lang.AnyMap, len(e.Entries) == 0
	}
	return 0, "", false
}

func (f *function) assignStmt(s *syntax.Assign) {
	t, bound := f.locals[s.Name]
	if !bound {
		panic(f.unknownVariable(s, s.Name))
	}
	f.match(s, lang.Variable(s.Name), t, f.expr(s.Value))
	f.bind(s.Name, t)
}

func (f *function) returnStmt(s *syntax.Return) {
	name := f.decl.Name
	t := types.Unit
	if s.Value != nil {
		t = f.expr(s.Value)
	}
	switch {
	case s.Value == nil && f.result != types.Unit:
		panic(f.problem(s, lang.ReturnNeedsValue(name, f.result.String())))
	case s.Value != nil && f.result == types.Unit:
		panic(f.problem(s, lang.ReturnHasValue(name, t.String())))
	case types.OnlyCurrencyDiffers(f.result, t):
		panic(f.problem(s, mismatch(lang.Result(name), f.result, t)))
	case t != f.result:
		panic(f.problem(s, lang.ReturnMismatch(name, f.result.String(), t.String())))
	}
	f.path = append(f.path, flow.Leave{})
}

func (f *function) failStmt(s *syntax.Fail) {
	if !f.decl.CanFail {
		panic(f.problem(s, lang.FailOutsideFallible(f.decl.Name)))
	}
	reason := f.expr(s.Reason)
	f.noSecret(s, lang.FailReason, reason)
	f.match(s, lang.FailReason, types.Text, reason)
	f.path = append(f.path, flow.Leave{})
}

func (f *function) ifStmt(s *syntax.If) {
	f.condition(s, s.Test)
	then := f.branch(func() { f.block(s.Then) })
	otherwise := f.branch(func() { f.block(s.Else) })
	f.path = append(f.path, flow.Either{A: then, B: otherwise})
}

func (f *function) whileStmt(s *syntax.While) {
	tests := f.branch(func() {
		f.condition(s, s.Test)
		f.clauses(s.Invariants)
	})
	body := f.branch(func() { f.block(s.Body) })
	f.path = append(f.path, tests...)
	f.path = append(f.path, flow.Repeat{Turn: slices.Concat(body, tests)})
}

func (f *function) condition(s syntax.Stmt, test syntax.Expr) {
	switch t := f.expr(test); {
	case f.carriesSecret(t):
		panic(f.problem(s, lang.SecretCondition(t.String())))
	case t != types.Bool:
		panic(f.problem(s, lang.ConditionNotBool(t.String())))
	}
}

func (f *function) checkStmt(s *syntax.Check) {
	result, callee := f.handledCall(s, "check", s.Call)
	switch {
	case result != types.Unit && s.OkName == "":
		panic(f.problem(s, lang.OkNeedsName(callee)))
	case result == types.Unit && s.OkName != "":
		panic(f.problem(s, lang.OkHasName(callee)))
	}
	ok := f.branch(func() {
		if s.OkName != "" {
			f.bind(s.OkName, result)
		}
		f.block(s.Ok)
	})
	failed := f.branch(func() {
		f.bind(s.FailName, types.Text)
		f.block(s.Failed)
	})
	f.path = append(f.path, flow.Either{A: ok, B: failed})
}
