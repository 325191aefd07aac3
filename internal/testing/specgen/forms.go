package main

// This file turns a function of package lang into templates, by running it with a
// placeholder for each argument. Where the function tests a placeholder, both
// outcomes are tried, the true one first, and each path gives one form. In that
// order a form needs to list only the tests that came out true.
//
// It knows the little of Go that package lang uses, and refuses the rest.

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strconv"
)

// A symbol is what an expression comes to.
type symbol struct {
	template string   // the value; of a Message, its text
	typ      string   // as the catalogue names types; empty for a text
	long     bool     // it may be too long to stand in a Message whole
	code     string   // of a Message
	fixes    []string // of a Message
}

// A scope holds the variables of one call.
type scope map[string]symbol

// A decision is the outcome chosen for one test.
type decision struct {
	condition
	holds bool
}

// A path is one run through a function.
type path struct {
	*source
	decisions []decision // those made so far, and those to be made again
}

// unsupported is the panic with which a path gives up.
type unsupported struct{ error }

func (p *path) refuse(n ast.Node, what string) unsupported {
	return unsupported{fmt.Errorf("%s: no template can express %s", p.files.Position(n.Pos()), what)}
}

// catch turns an unsupported panic into *err.
func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case unsupported:
		*err = r
	default:
		panic(r)
	}
}

// constant returns the value of a constant expression.
func (s *source) constant(e ast.Expr) (value string, err error) {
	defer catch(&err)
	return (&path{source: s}).eval(e, nil).template, nil
}

// forms returns the wording on each path through fn.
func (s *source) forms(fn *ast.FuncDecl, params []parameter) (all []form, err error) {
	defer catch(&err)
	var args []symbol
	for _, param := range params {
		long := param.Type == "text" || param.Type == "texts" || param.Type == "bindings"
		arg := symbol{template: "${" + param.Name + "}", typ: param.Type, long: long}
		if param.Type == "message" {
			arg.template = "${" + param.Name + ".Text}"
			arg.code = "${" + param.Name + ".Code}"
		}
		args = append(args, arg)
	}
	p := &path{source: s}
	for {
		result := p.run(fn, args)
		f := form{Code: result.code, Text: result.template, Fixes: result.fixes}
		for _, d := range p.decisions {
			if d.holds {
				f.When = append(f.When, d.condition)
			}
		}
		all = append(all, f)
		if len(f.When) == 0 {
			return all, nil
		}
		// The next path turns the other way at the last test that held.
		last := slices.Index(p.decisions, decision{f.When[len(f.When)-1], true})
		p.decisions = p.decisions[:last+1]
		p.decisions[last].holds = false
	}
}

// decide returns the outcome of a test on this path.
func (p *path) decide(left symbol, test string, right symbol) bool {
	c := condition{left.template, test, right.template}
	for _, d := range p.decisions {
		if d.condition == c {
			return d.holds
		}
	}
	p.decisions = append(p.decisions, decision{c, true})
	return true
}

// run calls fn. A method's first argument is its receiver.
func (p *path) run(fn *ast.FuncDecl, args []symbol) symbol {
	params := parameters(fn)
	if len(params) != len(args) {
		panic(p.refuse(fn, "a variadic function"))
	}
	vars := scope{}
	for i, param := range params {
		vars[param.Name] = args[i]
	}
	result, _ := p.exec(fn.Body, vars)
	return result
}

// exec runs a statement, which may be nil, and reports whether it returned.
func (p *path) exec(s ast.Stmt, vars scope) (result symbol, returned bool) {
	switch s := s.(type) {
	case nil:
	case *ast.ReturnStmt:
		return p.eval(s.Results[0], vars), true
	case *ast.AssignStmt:
		p.assign(s, vars)
	case *ast.BlockStmt:
		for _, inner := range s.List {
			result, returned = p.exec(inner, vars)
			if returned {
				break
			}
		}
	case *ast.IfStmt:
		p.exec(s.Init, vars)
		if p.holds(s.Cond, vars) {
			return p.exec(s.Body, vars)
		}
		return p.exec(s.Else, vars)
	case *ast.SwitchStmt:
		p.exec(s.Init, vars)
		return p.exec(&ast.BlockStmt{List: p.chosen(s, vars)}, vars)
	default:
		panic(p.refuse(s, "this statement"))
	}
	return result, returned
}

// chosen returns the body of the case that a switch takes.
func (p *path) chosen(s *ast.SwitchStmt, vars scope) (body []ast.Stmt) {
	for _, stmt := range s.Body.List {
		clause := stmt.(*ast.CaseClause)
		if clause.List == nil {
			body = clause.Body
		}
		for _, test := range clause.List {
			if s.Tag != nil {
				test = &ast.BinaryExpr{X: s.Tag, Op: token.EQL, Y: test}
			}
			if p.holds(test, vars) {
				return clause.Body
			}
		}
	}
	return body
}

func (p *path) assign(s *ast.AssignStmt, vars scope) {
	target, value := spelling(s.Lhs[0]), s.Rhs[0]
	call, _ := value.(*ast.CallExpr)
	field, _ := s.Lhs[0].(*ast.SelectorExpr)
	switch {
	case s.Tok != token.DEFINE && s.Tok != token.ASSIGN:
		panic(p.refuse(s, "this assignment"))
	case len(s.Lhs) == 1 && field == nil:
		vars[target] = p.eval(value, vars)
	case field != nil && field.Sel.Name == "Fixes" && spelling(value) == "nil":
		m := vars[spelling(field.X)]
		m.fixes = nil
		vars[spelling(field.X)] = m
	case call != nil && spelling(call.Fun) == "strings.Cut" && spelling(s.Lhs[1]) == "_":
		whole, separator := p.eval(call.Args[0], vars), p.eval(call.Args[1], vars)
		vars[target] = p.filter(call, whole, "before:"+separator.template)
		found := p.decide(whole, "contains", separator)
		vars[spelling(s.Lhs[2])] = truth(found)
	default:
		panic(p.refuse(s, "this assignment"))
	}
}

// holds evaluates a condition.
func (p *path) holds(e ast.Expr, vars scope) bool {
	value := p.eval(e, vars)
	if value.typ == "bool" {
		return p.decide(value, "is", symbol{template: "true"})
	}
	return value.template == "true"
}

func truth(b bool) symbol { return symbol{template: strconv.FormatBool(b)} }

func (p *path) eval(e ast.Expr, vars scope) symbol {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return p.eval(e.X, vars)
	case *ast.BasicLit:
		return p.literal(e)
	case *ast.Ident:
		if value, ok := vars[e.Name]; ok {
			return value
		}
		if constant, ok := p.constants[e.Name]; ok {
			return p.eval(constant, nil)
		}
	case *ast.SelectorExpr:
		if vars[spelling(e.X)].typ == "excess" {
			record := p.eval(e.X, vars).template
			return symbol{template: record[:len(record)-1] + "." + e.Sel.Name + "}", long: true}
		}
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return truth(!p.holds(e.X, vars))
		}
	case *ast.BinaryExpr:
		return p.binary(e, vars)
	case *ast.CallExpr:
		return p.call(e, vars)
	}
	panic(p.refuse(e, spelling(e)))
}

func (p *path) binary(e *ast.BinaryExpr, vars scope) symbol {
	switch e.Op {
	case token.LAND:
		return truth(p.holds(e.X, vars) && p.holds(e.Y, vars))
	case token.LOR:
		return truth(p.holds(e.X, vars) || p.holds(e.Y, vars))
	}
	left, right := p.eval(e.X, vars), p.eval(e.Y, vars)
	switch {
	case e.Op == token.EQL:
		return truth(p.decide(left, "is", right))
	case e.Op == token.NEQ:
		return truth(!p.decide(left, "is", right))
	case e.Op == token.ADD && left.typ != "integer":
		return symbol{template: left.template + right.template, long: left.long || right.long}
	case e.Op == token.SHR && right.template == "20":
		return p.filter(e, left, "mib")
	}
	panic(p.refuse(e, spelling(e)))
}
