package syntax

import "lockstep/lang"

func (p *parser) block() *Node {
	p.expect("{")
	p.count(&p.blocks, maxBlocks, lang.NestedBlocks)
	n := &Node{Kind: Block}
	for !p.accept("}") {
		n.add(p.statement())
	}
	p.blocks--
	return n
}

func (p *parser) statement() *Node {
	line := p.line()
	begin := func(kind Kind) *Node {
		p.take()
		return &Node{Kind: kind, Line: line}
	}
	switch p.spelling(0) {
	case "let":
		n := begin(Let)
		n.Text = p.name()
		if p.accept(":") {
			n.add(p.typ())
		}
		p.expect("=")
		return n.add(p.expr())
	case "return":
		n := begin(Return)
		if p.at("}") {
			return n
		}
		return n.add(p.expr())
	case "fail":
		return begin(Fail).add(p.expr())
	case "if":
		return p.ifRest(begin(If))
	case "while":
		return p.loopRest(begin(While).add(p.expr()))
	case "for":
		return p.forRest(begin(Range))
	case "check":
		return p.checkRest(begin(Check))
	}
	if p.isName(0) {
		ahead := 1
		for p.spelling(ahead) == "." && p.isName(ahead+1) {
			ahead += 2
		}
		if p.spelling(ahead) == "=" {
			if ahead > 1 {
				panic(&Error{lang.FieldAssigned(), line})
			}
			name := p.take()
			n := begin(Assign)
			n.Text = name
			return n.add(p.expr())
		}
	}
	return p.expr()
}

func (p *parser) ifRest(n *Node) *Node {
	n.add(p.expr(), p.block())
	switch {
	case !p.accept("else"):
	case p.at("if"):
		p.count(&p.blocks, maxBlocks, lang.NestedBlocks)
		n.add(&Node{Kind: Block, Kids: []*Node{p.statement()}})
		p.blocks--
	default:
		n.add(p.block())
	}
	return n
}

func (p *parser) forRest(n *Node) *Node {
	n.Text = p.name()
	p.expect("in")
	source := p.expr()
	if p.accept("to") {
		return p.loopRest(n.add(source, p.expr()))
	}
	n.Kind = Each
	return p.loopRest(n.add(&Node{Kind: Counter, Text: p.generate("for")}, source))
}

func (p *parser) loopRest(n *Node) *Node {
	for p.at("invariant") {
		n.add(p.clause(Invariant))
	}
	return n.add(p.block())
}

func (p *parser) checkRest(n *Node) *Node {
	if n.add(p.expr()).Last().Kind != Call {
		panic(&Error{lang.NeedsCall("check"), n.Line})
	}
	p.expect("{")
	p.expect("ok")
	ok := &Node{Kind: Ok}
	if p.isName(0) {
		ok.Text = p.take()
	}
	n.add(ok.add(p.block()))
	p.expect("fail")
	failed := &Node{Kind: Failed, Text: p.name()}
	n.add(failed.add(p.block()))
	p.expect("}")
	return n
}
