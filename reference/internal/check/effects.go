package check

import (
	"slices"

	"lockstep/lang"
	"lockstep/reference/internal/budget"
	"lockstep/reference/internal/builtin"
	"lockstep/reference/internal/problem"
	"lockstep/reference/internal/syntax"
)

// effects is the phase before types: it finds callees that do not exist or need
// more than their caller declares. It reports one problem for each function.
func (c *checker) effects() {
	for _, fn := range c.program.Funcs {
		if b := builtin.Named(fn.Name); b != nil && !b.Yields && !fn.File.Library {
			c.report(atFunc(fn, lang.BuiltinRedeclared(fn.Name)))
		}
	}
	for _, fn := range c.program.Funcs {
		c.report(problem.Catch(c.functions[fn].checkEffects))
	}
}

func (f *function) checkEffects() {
	for _, name := range f.uses {
		if !budget.IsEffect(name) {
			panic(atFunc(f.decl, lang.UnknownEffect(f.decl.Name, name)))
		}
	}
	visit := f.effectVisitor(nil)
	syntax.WalkAll(f.decl.Body, visit)
	syntax.WalkAll(f.decl.Requires, visit)
	syntax.WalkAll(f.decl.Ensures, visit)
}

// effectVisitor returns the visitor for the code in clause, or outside any if
// that is nil.
func (f *function) effectVisitor(clause *syntax.Clause) func(syntax.Node) bool {
	return func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Clause:
			syntax.Walk(n.Test, f.effectVisitor(n))
			return false
		case *syntax.Try:
			if clause != nil {
				panic(f.problem(n, lang.TryInClause(clause.Keyword)))
			}
		case *syntax.Call:
			if !f.mayCallLocal(n) {
				f.needEffects(n, f.global(n), clause)
			}
		}
		return true
	}
}

// needEffects applies the effect rule to a call, in clause if that is not nil.
func (f *function) needEffects(call *syntax.Call, callee callee, clause *syntax.Clause) {
	if clause != nil && len(callee.effects) > 0 {
		panic(f.problem(call, lang.EffectInClause(clause.Keyword, callee.name)))
	}
	var missing []string
	for _, effect := range callee.effects {
		if _, declared := slices.BinarySearch(f.uses, effect); !declared {
			missing = append(missing, effect)
		}
	}
	if missing != nil {
		panic(f.problem(call, lang.UndeclaredEffects(f.decl.Name, callee.name, missing)))
	}
}

// mayCallLocal reports whether, types unknown, call is taken for that of a
// variable: the function binds the name, and either nothing else has that name
// or the variable visibly holds a function.
func (f *function) mayCallLocal(call *syntax.Call) bool {
	visibly, bound := f.bound[call.Name]
	if !bound || call.Implied {
		return false
	}
	_, taken := f.lookUp(call.Name)
	return visibly || !taken
}

// boundNames returns the names that fn binds anywhere, and for each whether
// some binding is visibly of a function: by its declared type, or because the
// value is a lambda, a function's name or another such variable.
func (c *checker) boundNames(fn *syntax.Func) map[string]bool {
	bound := map[string]bool{}
	var functions []string          // visibly so, and not yet marked
	copies := map[string][]string{} // the variables bound to each name
	bind := func(name string, declared *syntax.Type) {
		bound[name] = false
		if declared != nil && declared.Form == syntax.FuncType {
			functions = append(functions, name)
		}
	}
	for _, param := range fn.Params {
		bind(param.Name, param.Type)
	}
	syntax.WalkAll(fn.Body, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Check:
			bind(n.OkName, nil)
			bind(n.FailName, nil)
		case *syntax.Let:
			bind(n.Name, n.Type)
			switch e := n.Value.(type) {
			case *syntax.Lambda:
				functions = append(functions, n.Name)
			case *syntax.Name:
				copies[e.Name] = append(copies[e.Name], n.Name)
				if c.program.FuncSeenFrom(fn.File, e.Name) != nil {
					functions = append(functions, n.Name)
				}
			}
		}
		_, isExpr := n.(syntax.Expr)
		return !isExpr
	})
	for ; len(functions) > 0; functions = functions[1:] {
		if name := functions[0]; !bound[name] {
			bound[name] = true
			functions = append(functions, copies[name]...)
		}
	}
	return bound
}
