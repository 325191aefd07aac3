package syntax

import "lockstep/lang"

// block = "{" { statement } "}"
func (p *parser) block() (body []Stmt) {
	p.expect("{")
	p.countAgainstLimit(&p.blocks, lang.NestedBlocks, maxBlocks)
	for !p.accept("}") {
		if p.sees("for") {
			body = append(body, p.forStmt().meaning()...)
		} else {
			body = append(body, p.statement())
		}
	}
	p.blocks--
	return body
}

// statement = let | assign | return | "fail" expr | if | while | check | expr
func (p *parser) statement() Stmt {
	switch p.spelling(0) {
	case "let":
		return p.letStmt()
	case "return":
		return p.returnStmt()
	case "fail":
		return &Fail{p.expect("fail"), p.expr()}
	case "if":
		return p.ifStmt()
	case "while":
		return p.whileStmt()
	case "check":
		return p.checkStmt()
	}
	if p.seesAssignment() {
		return p.assignStmt()
	}
	return p.expr()
}

// let = "let" NAME [ ":" type ] "=" expr
func (p *parser) letStmt() *Let {
	s := &Let{at: p.expect("let"), Name: p.name()}
	if p.accept(":") {
		s.Type = p.typ()
	}
	p.expect("=")
	s.Value = p.expr()
	return s
}

// seesAssignment reports whether NAME { "." NAME } "=" comes next.
func (p *parser) seesAssignment() bool {
	n := 0
	for p.seesName(n) && p.spelling(n+1) == "." {
		n += 2
	}
	return p.seesName(n) && p.spelling(n+1) == "="
}

// assign = NAME "=" expr
func (p *parser) assignStmt() *Assign {
	line := p.line()
	name := p.name()
	if !p.accept("=") {
		panic(p.problem(line, lang.FieldAssigned()))
	}
	return &Assign{at(line), name, p.expr()}
}

// return = "return" [ expr ], which is bare only before "}"
func (p *parser) returnStmt() *Return {
	s := &Return{at: p.expect("return")}
	if !p.sees("}") {
		s.Value = p.expr()
	}
	return s
}

// if = "if" expr block [ "else" ( if | block ) ]
func (p *parser) ifStmt() *If {
	s := &If{at: p.expect("if"), Test: p.expr(), Then: p.block(), HasElse: p.accept("else")}
	switch {
	case s.HasElse && p.sees("if"):
		p.countAgainstLimit(&p.blocks, lang.NestedBlocks, maxBlocks)
		s.Else = []Stmt{p.ifStmt()}
		p.blocks--
	case s.HasElse:
		s.Else = p.block()
	}
	return s
}

// while = "while" expr { invariant } block
func (p *parser) whileStmt() *While {
	order := p.next
	return &While{at: p.expect("while"), Test: p.expr(), Invariants: p.invariants(), Body: p.block(), Order: order}
}

// for = "for" NAME "in" expr [ "to" expr ] { invariant } block
func (p *parser) forStmt() *forLoop {
	order := p.next
	s := &forLoop{at: p.expect("for"), order: order, variable: p.name()}
	p.expect("in")
	s.source = p.expr()
	if p.accept("to") {
		s.bound = p.expr()
	} else {
		s.counter = p.counter.name("for")
	}
	s.invariants = p.invariants()
	s.body = p.block()
	return s
}

// invariant = "invariant" expr
func (p *parser) invariants() (clauses []*Clause) {
	for p.sees("invariant") {
		clauses = append(clauses, p.clause())
	}
	return clauses
}

// check = "check" expr "{" "ok" [ NAME ] block "fail" NAME block "}"
func (p *parser) checkStmt() *Check {
	s := &Check{at: p.expect("check")}
	s.Call = p.needCall("check", s.Line(), p.expr())
	p.expect("{")
	p.expect("ok")
	if p.seesName(0) {
		s.OkName = p.name()
	}
	s.Ok = p.block()
	p.expect("fail")
	s.FailName = p.name()
	s.Failed = p.block()
	p.expect("}")
	return s
}

// needCall returns e, the operand of the keyword on line, which must be a call.
func (p *parser) needCall(keyword string, line int, e Expr) *Call {
	call, ok := e.(*Call)
	if !ok {
		panic(p.problem(line, lang.NeedsCall(keyword)))
	}
	return call
}
