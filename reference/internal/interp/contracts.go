package interp

import (
	"slices"

	"lockstep/lang"
	"lockstep/reference/internal/problem"
	"lockstep/reference/internal/syntax"
	"lockstep/reference/internal/value"
)

// brokenMessages words a false clause, by its keyword.
var brokenMessages = map[string]func(function, clause string, values []lang.Binding) lang.Message{
	"requires":  lang.RequiresBroken,
	"ensures":   lang.EnsuresBroken,
	"invariant": lang.InvariantBroken,
}

// contracts upholds the requires or the ensures of a function. They run at the
// caller's depth, so they have a count of their own to end their recursion.
func (f *frame) contracts(clauses []*syntax.Clause) error {
	f.clauses++
	err := f.checkClauses(clauses)
	f.clauses--
	return err
}

// checkClauses evaluates clauses in order. The first that is false ends the run.
func (f *frame) checkClauses(clauses []*syntax.Clause) error {
	for _, clause := range clauses {
		holds, err := f.test(clause.Test)
		if err != nil {
			return err
		}
		if !holds {
			return f.at(clause.Line(), f.broken(clause))
		}
	}
	return nil
}

// broken reports a false clause with the values of its variables, if there is
// room to write them.
func (f *frame) broken(clause *syntax.Clause) error {
	scratch := *f.Meter // the values must fit together, but cost the run nothing
	var shown []lang.Binding
	for _, name := range variablesOf(clause) {
		v, set := f.locals[name]
		if !set {
			continue
		}
		if clause.Secrets[name] {
			v = value.NewText(lang.Redacted)
		}
		text, err := scratch.Write(v)
		if err == nil {
			err = scratch.Spend(len(text))
		}
		if err != nil {
			return err
		}
		shown = append(shown, lang.Binding{Name: name, Value: text})
	}
	return problem.New(brokenMessages[clause.Keyword](f.fn.Name, clause.Text(), shown))
}

// variablesOf returns the variables that a clause reads or its lambdas capture, sorted.
func variablesOf(clause *syntax.Clause) (names []string) {
	syntax.Walk(clause, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Name:
			if n.Func == nil {
				names = append(names, n.Name)
			}
		case *syntax.Lambda:
			names = append(names, n.Captures...)
		}
		return true
	})
	slices.Sort(names)
	return slices.Compact(names)
}
