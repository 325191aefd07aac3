package check

import (
	"slices"

	"lockstep/lang"
	"lockstep/reference/internal/flow"
	"lockstep/reference/internal/problem"
	"lockstep/reference/internal/syntax"
	"lockstep/reference/internal/types"
)

// A function is what the checker knows of one function or lambda.
type function struct {
	*checker
	number int // its position in program order
	decl   *syntax.Func
	uses   []string        // sorted, without repeats
	bound  map[string]bool // see boundNames

	// The signature.
	typeVars variables
	params   []types.Type
	result   types.Type
	asValue  types.Type // see valueType

	// The state of the walk through its text.
	locals    map[string]types.Type // the type of each name's latest binding
	clause    *syntax.Clause        // the clause that the walk is in, if any
	path      flow.Path             // what the innermost block has done so far
	effectful int                   // the calls so far of something with an effect
	retyped   bool                  // some name has been given a second type
}

func (c *checker) newFunction(number int, decl *syntax.Func) *function {
	uses := slices.Clone(decl.Uses)
	slices.Sort(uses)
	return &function{checker: c, number: number, decl: decl, uses: slices.Compact(uses), bound: c.boundNames(decl)}
}

// problem returns the problem m at a node of f.
func (f *function) problem(at syntax.Node, m lang.Message) *problem.Problem {
	return problem.At(f.decl.File.Path, at.Line(), m)
}

// isPure reports whether f has no effect and cannot fail.
func (f *function) isPure() bool { return len(f.uses) == 0 && !f.decl.CanFail }

// valueType returns the type of f as a value.
func (f *function) valueType() types.Type {
	if f.asValue == (types.Type{}) {
		f.asValue = types.Func(f.params, f.result)
	}
	return f.asValue
}

// checkInPlace checks a function that captures nothing. After a problem in the
// body it goes on with the next top-level statement.
func (f *function) checkInPlace() {
	if bad := problem.Catch(func() { f.heading(nil) }); bad != nil {
		f.report(bad)
		return
	}
	unbound := map[string]bool{} // by a top-level let that failed
	for _, s := range f.decl.Body {
		f.clause, f.unknown = nil, ""
		bad := problem.Catch(func() { f.statement(s) })
		if bad == nil {
			continue
		}
		if fallout := bad.Code == "E402" && unbound[f.unknown]; !fallout {
			f.report(bad)
		}
		if let, ok := s.(*syntax.Let); ok {
			unbound[let.Name] = true
		}
	}
}

// heading checks the parameters and contracts of f, and leaves the walk at the
// start of its body.
func (f *function) heading(captured []flow.Bind) {
	f.locals = map[string]types.Type{}
	for i, param := range f.decl.Params {
		f.notAlias(f.decl, param.Name)
		f.bind(param.Name, f.params[i])
	}
	_, resultIsParam := f.locals["result"]
	for _, capture := range captured {
		f.bind(capture.Name, capture.Type)
	}
	// Contracts see the values on entry, so their reads are not on the path.
	f.branch(func() {
		f.clauses(f.decl.Requires)
		if len(f.decl.Ensures) > 0 {
			f.ensures(resultIsParam)
		}
	})
}

// ensures checks the clauses that can see the result. A parameter called
// result is unknown from then on, though its value stays in the variable.
func (f *function) ensures(resultIsParam bool) {
	before, had := f.locals["result"]
	if f.result != types.Unit {
		f.locals["result"] = f.result
	}
	f.clauses(f.decl.Ensures)
	if had && !resultIsParam {
		f.locals["result"] = before
		return
	}
	delete(f.locals, "result")
	f.retyped = f.retyped || resultIsParam
}

func (f *function) clauses(clauses []*syntax.Clause) {
	for _, clause := range clauses {
		f.clause = clause
		clause.Secrets = map[string]bool{}
		if t := f.expr(clause.Test); t.Plain() != types.Bool {
			panic(f.problem(clause, lang.ClauseNotBool(clause.Keyword, t.String())))
		}
		f.clause = nil
	}
}

// notAlias tests that a variable is not named as an import is. The standard
// library is exempt, since its user cannot rename its variables.
func (f *function) notAlias(at syntax.Node, name string) {
	if f.program.IsAlias(name) && !f.decl.File.Library {
		panic(f.problem(at, lang.NamedAsAlias(name)))
	}
}

// bind gives a variable a value of type t.
func (f *function) bind(name string, t types.Type) {
	if before, ok := f.locals[name]; ok && before != t {
		f.retyped = true
	}
	f.locals[name] = t
	f.path = append(f.path, flow.Bind{Name: name, Type: t})
}

// read returns the type of a variable that is used at a node, if it is bound.
func (f *function) read(at syntax.Node, name string) (t types.Type, ok bool) {
	if t, ok = f.locals[name]; ok {
		f.path = append(f.path, flow.Read{Name: name, Type: t, Line: at.Line()})
		if f.clause != nil && f.carriesSecret(t) {
			f.clause.Secrets[name] = true
		}
	}
	return t, ok
}

func (f *function) unknownVariable(at syntax.Node, name string) *problem.Problem {
	f.unknown = name
	return f.problem(at, lang.UnknownVariable(name))
}

// branch returns the path that walk takes, and keeps it off the current one.
func (f *function) branch(walk func()) flow.Path {
	outer := f.path
	f.path = nil
	walk()
	inner := f.path
	f.path = outer
	return inner
}

// checkRetypedReads reports, for each function, the first read of a variable that may
// hold a value of another type.
func (c *checker) checkRetypedReads() {
	for _, decl := range c.program.Funcs {
		if f := c.functions[decl]; f.retyped {
			if read := flow.FirstConflict(f.path); read != nil {
				c.report(problem.At(decl.File.Path, read.Line, lang.Retyped(read.Name, read.Type.String())))
			}
		}
	}
}
