package check

import (
	"slices"

	"lockstep/fastrt/internal/budget"
	"lockstep/fastrt/internal/builtin"
	"lockstep/fastrt/internal/syntax"
	"lockstep/lang"
)

// A callee is what a call's name stands for, if not a local. At most one of
// builtin and fn is set, and neither if the name is unknown.
type callee struct {
	name    string // as messages give it
	builtin *builtin.Builtin
	fn      *function
}

func (to callee) known() bool { return to.builtin != nil || to.fn != nil }

func (to callee) effects() []string {
	switch {
	case to.fn != nil:
		return to.fn.effects
	case to.builtin.Effect != "":
		return []string{to.builtin.Effect}
	}
	return nil
}

// findCallee resolves the name of a call in the function from.
func (c *checker) findCallee(from *function, name string) callee {
	b := builtin.Lookup(name)
	fn := c.findFunction(from, name)
	// In a named library, a builtin yields only to that library's own function.
	if fn != nil && (b == nil || b.Yields && (from.file.Prefix == "" || fn.file == from.file)) {
		return callee{name: fn.Name, fn: fn}
	}
	return callee{name: name, builtin: b}
}

// findFunction looks in from's own library, if it is named, then in the program.
func (c *checker) findFunction(from *function, name string) *function {
	if fn := c.byFile[ownName{from.file, name}]; fn != nil {
		return fn
	}
	return c.byName[name]
}

// checkEffects is the phase that has no types.
func (c *checker) checkEffects() {
	for _, fn := range c.funcs {
		if b := builtin.Lookup(fn.Name); b != nil && !b.Yields && !fn.file.InLibrary() {
			c.report(fn.file, fn.Line, lang.BuiltinRedeclared(fn.Name))
		}
	}
	for _, fn := range c.funcs {
		c.findBindings(fn)
		if c.overflowing() {
			continue
		}
		if f := attempt(func() { c.checkEffectsOf(fn) }); f != nil {
			c.report(fn.file, f.line, f.message)
		}
	}
}

func (c *checker) checkEffectsOf(fn *function) {
	for _, name := range fn.effects {
		if !budget.IsEffect(name) {
			panic(faultAt(fn.Line, lang.UnknownEffect(fn.Name, name)))
		}
	}
	for _, n := range slices.Concat([]*syntax.Node{fn.body}, fn.requires, fn.ensures) {
		c.checkCalls(fn, n, "")
	}
}

// checkCalls judges the calls in n. clause is the keyword of the clause that n
// is in, if any.
func (c *checker) checkCalls(fn *function, n *syntax.Node, clause string) {
	switch {
	case n.Kind == syntax.Lambda:
		return
	case n.Kind.IsClause():
		clause = n.Kind.String()
	case n.Kind == syntax.Try && clause != "":
		panic(faultAt(n.Line, lang.TryInClause(clause)))
	case n.Kind == syntax.Call:
		if to := c.findCallee(fn, n.Text); !fn.mayCallLocal(n.Text, to) {
			fn.judge(n, to, clause)
		}
	}
	for _, kid := range n.Kids {
		c.checkCalls(fn, kid, clause)
	}
}

// judge applies the effect rule to a call that fn makes.
func (fn *function) judge(call *syntax.Node, to callee, clause string) {
	if !to.known() {
		panic(faultAt(call.Line, lang.UnknownFunction(call.Text)))
	}
	var missing []string
	for _, effect := range to.effects() {
		if clause != "" {
			panic(faultAt(call.Line, lang.EffectInClause(clause, to.name)))
		}
		if _, declared := slices.BinarySearch(fn.effects, effect); !declared {
			missing = append(missing, effect)
		}
	}
	if missing != nil {
		panic(faultAt(call.Line, lang.UndeclaredEffects(fn.Name, to.name, missing)))
	}
}

// mayCallLocal reports whether this phase passes over calls of name, leaving
// them to be judged once types are known.
func (fn *function) mayCallLocal(name string, to callee) bool {
	visibly, bound := fn.bound[name]
	return visibly || bound && !to.known()
}

// findBindings fills in fn.bound and fn.boundAgain.
func (c *checker) findBindings(fn *function) {
	fn.bound = map[string]bool{}
	var visible []string            // the names visibly bound to a function
	copies := map[string][]string{} // for each name, those bound to it by a "let"
	bind := func(name string, visibly bool) {
		if _, again := fn.bound[name]; again {
			fn.boundAgain = append(fn.boundAgain, name)
		}
		fn.bound[name] = false
		if visibly {
			visible = append(visible, name)
		}
	}
	for _, param := range fn.params {
		bind(param.Text, param.Last().Kind == syntax.FuncType)
	}
	fn.body.Walk(func(n *syntax.Node) bool {
		switch n.Kind {
		case syntax.Let:
			value := n.Last()
			if value.Kind == syntax.Name {
				copies[value.Text] = append(copies[value.Text], n.Text)
			}
			bind(n.Text, n.Kids[0].Kind == syntax.FuncType || value.Kind == syntax.Lambda ||
				value.Kind == syntax.Name && c.findFunction(fn, value.Text) != nil)
		case syntax.Range, syntax.Each, syntax.Ok, syntax.Failed:
			bind(n.Text, false)
		}
		return n.Kind != syntax.Lambda
	})
	for i := 0; i < len(visible); i++ {
		if name := visible[i]; !fn.bound[name] {
			fn.bound[name] = true
			visible = append(visible, copies[name]...)
		}
	}
}
