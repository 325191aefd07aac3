package syntax

import (
	"lockstep/lang"
	"lockstep/reference/internal/value"
)

// expr = conjunction { "or" conjunction }
func (p *parser) expr() Expr { return p.chain(p.conjunction, "or") }

// conjunction = negation { "and" negation }
func (p *parser) conjunction() Expr { return p.chain(p.negation, "and") }

// negation = "not" negation | comparison
func (p *parser) negation() Expr {
	if !p.sees("not") {
		return p.comparison()
	}
	p.countAgainstLimit(&p.operands, lang.NestedOperands, maxOperands)
	line := p.line()
	op := p.take()
	operand := p.negation()
	p.operands--
	return &Unary{p.above(line, operand), op, operand}
}

// comparison = sum { ( "==" | "!=" | "<" | "<=" | ">" | ">=" ) sum }
func (p *parser) comparison() Expr { return p.chain(p.sum, "==", "!=", "<", "<=", ">", ">=") }

// sum = product { ( "+" | "-" ) product }
func (p *parser) sum() Expr { return p.chain(p.product, "+", "-") }

// product = operand { ( "*" | "/" | "%" ) operand }
func (p *parser) product() Expr { return p.chain(p.operand, "*", "/", "%") }

// chain parses operand { operator operand }.
func (p *parser) chain(operand func() Expr, operators ...string) Expr {
	left := operand()
	if !p.sees(operators...) {
		return left
	}
	chain := &Chain{First: left}
	run := 0
	for p.sees(operators...) {
		p.countAgainstLimit(&run, lang.OperatorRun, maxOperatorRun)
		next := Operation{p.line(), p.take(), operand()}
		chain.expr = p.above(next.Line, left, next.Right)
		chain.Rest = append(chain.Rest, next)
		left = chain
	}
	return chain
}

// operand = primary { "." NAME }
func (p *parser) operand() Expr {
	p.countAgainstLimit(&p.operands, lang.NestedOperands, maxOperands)
	e := p.primary()
	p.operands--
	run := 0
	for p.sees(".") {
		p.countAgainstLimit(&run, lang.FieldChain, maxFieldChain)
		line := p.expect(".").Line()
		field := p.name()
		e = &Select{p.above(line, e), e, field}
	}
	return e
}

// primary = INT | FLOAT | TEXT | "true" | "false" | "-" operand | "try" operand |
// "(" expr ")" | list | map | lambda | named
func (p *parser) primary() Expr {
	line := p.line()
	switch p.peek(0).kind {
	case intToken:
		return &Literal{p.above(line), p.integer("")}
	case floatToken:
		return &Literal{p.above(line), p.float()}
	case textToken:
		return &Literal{p.above(line), value.NewText(p.text())}
	case nameToken:
		return p.named(line)
	}
	switch spelling := p.take(); spelling {
	case "true", "false":
		return &Literal{p.above(line), value.Bool(spelling == "true")}
	case "-":
		return p.minus(line)
	case "try":
		call := p.needCall("try", line, p.operand())
		return &Try{p.above(line, call), call}
	case "(":
		e := p.expr()
		p.expect(")")
		return e
	case "[":
		items := p.expressions("]")
		return &List{p.above(line, items...), items}
	case "{":
		return p.mapValue(line)
	case "fn":
		return p.lambda(line)
	default:
		panic(p.problem(line, lang.ExpectedExpression(spelling)))
	}
}

// minus parses what follows a unary "-". The least Int is one literal with its
// sign, because its digits alone are no Int.
func (p *parser) minus(line int) Expr {
	if p.seesLeastInt() {
		p.countAgainstLimit(&p.operands, lang.NestedOperands, maxOperands)
		p.operands--
		return &Literal{p.above(line), p.integer("-")}
	}
	operand := p.operand()
	return &Unary{p.above(line, operand), "-", operand}
}

// expressions parses { expr [ "," ] } closing.
func (p *parser) expressions(closing string) (all []Expr) {
	p.items(closing, func() { all = append(all, p.expr()) })
	return all
}

// map = "{" { expr ":" expr [ "," ] } "}"
func (p *parser) mapValue(line int) *Map {
	var entries []Expr
	p.items("}", func() {
		key := p.expr()
		p.expect(":")
		entries = append(entries, key, p.expr())
	})
	return &Map{p.above(line, entries...), entries}
}

// lambda = "fn" params "->" type { contract } block
func (p *parser) lambda(line int) *Lambda {
	outer := p.highest
	p.highest = 0
	fn := &Func{at: at(line), File: p.file, Params: p.params()}
	if !p.accept("->") {
		panic(p.problem(line, lang.LambdaNeedsResult()))
	}
	fn.Result = p.typ()
	p.contracts(fn)
	fn.Body = p.block()
	fn.Name = p.counter.name("fn")
	fn.Outside = outsideNames(fn)
	p.file.Funcs = append(p.file.Funcs, fn)
	lambda := &Lambda{expr: p.ofHeight(line, p.highest+1), Func: fn}
	p.highest = max(p.highest, outer)
	return lambda
}

// named = NAME "." NAME args | record value | NAME args | NAME
func (p *parser) named(line int) Expr {
	name := p.name()
	switch {
	case p.sees(".") && p.seesName(1) && p.spelling(2) == "(":
		p.expect(".")
		return p.call(line, name+"."+p.name())
	case p.sees("(") && p.seesName(1) && p.spelling(2) == ":":
		return p.recordValue(line, name)
	case p.sees("("):
		return p.call(line, name)
	}
	return &Name{expr: p.above(line), Name: name}
}

// args = "(" { expr [ "," ] } ")"
func (p *parser) call(line int, name string) *Call {
	p.expect("(")
	args := p.expressions(")")
	return &Call{expr: p.above(line, args...), Name: name, Args: args}
}

// record value = NAME "(" { NAME ":" expr [ "," ] } ")"
func (p *parser) recordValue(line int, record string) *New {
	e := &New{Record: record}
	p.expect("(")
	p.items(")", func() {
		e.Fields = append(e.Fields, p.name())
		p.expect(":")
		e.Values = append(e.Values, p.expr())
	})
	e.expr = p.above(line, e.Values...)
	return e
}

// above starts an expression that is one level higher than its parts.
func (p *parser) above(line int, parts ...Expr) expr {
	highest := 0
	for _, part := range parts {
		highest = max(highest, part.height())
	}
	return p.ofHeight(line, highest+1)
}

func (p *parser) ofHeight(line, height int) expr {
	if height > maxHeight {
		panic(p.problem(line, lang.PastBound(lang.ExpressionHeight, maxHeight)))
	}
	p.highest = max(p.highest, height)
	return expr{int32(line), int32(height)}
}
