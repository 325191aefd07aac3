package syntax

import "lockstep/lang"

// file = { import | record | function }
func (p *parser) declarations() {
	for p.peek(0).kind != endToken {
		var decl Node
		switch p.spelling(0) {
		case "import":
			decl = p.importDecl()
		case "record":
			decl = p.record()
		case "fn":
			decl = p.function()
		default:
			panic(p.expected(lang.ADeclaration))
		}
		p.file.Decls = append(p.file.Decls, decl)
	}
}

// import = "import" TEXT [ "as" NAME ]
func (p *parser) importDecl() *Import {
	decl := &Import{at: p.expect("import")}
	if p.peek(0).kind != textToken {
		panic(p.expected(lang.AText))
	}
	decl.Path = p.text()
	if p.accept("as") {
		decl.Alias = p.name()
	}
	p.file.Imports = append(p.file.Imports, decl)
	return decl
}

// record = "record" NAME "{" { NAME ":" type } "}"
func (p *parser) record() *Record {
	decl := &Record{at: p.expect("record"), File: p.file, Name: p.name()}
	p.expect("{")
	for !p.accept("}") {
		decl.Fields = append(decl.Fields, p.typed())
	}
	p.file.Records = append(p.file.Records, decl)
	return decl
}

// function = "fn" NAME params [ "->" type ] { modifier } { contract } block
func (p *parser) function() *Func {
	fn := &Func{at: p.expect("fn"), File: p.file, Name: p.name(), Params: p.params()}
	if p.accept("->") {
		fn.Result = p.typ()
	}
	p.modifiers(fn)
	p.contracts(fn)
	fn.Body = p.block()
	p.file.Funcs = append(p.file.Funcs, fn)
	return fn
}

// params = "(" { NAME ":" type [ "," ] } ")"
func (p *parser) params() (params []Typed) {
	p.expect("(")
	p.items(")", func() { params = append(params, p.typed()) })
	return params
}

// typed = NAME ":" type
func (p *parser) typed() Typed {
	name := p.name()
	p.expect(":")
	return Typed{name, p.typ()}
}

// modifier = "uses" names | "for" "any" names | "or" "fail"
func (p *parser) modifiers(fn *Func) {
	for {
		switch {
		case p.accept("uses"):
			fn.Uses = append(fn.Uses, p.names()...)
		case p.accept("for"):
			p.expect("any")
			fn.TypeVars = append(fn.TypeVars, p.names()...)
		case p.accept("or"):
			p.expect("fail")
			fn.CanFail = true
		default:
			return
		}
	}
}

// names = NAME { "," NAME }
func (p *parser) names() []string {
	names := []string{p.name()}
	for p.accept(",") {
		names = append(names, p.name())
	}
	return names
}

// contract = ( "requires" | "ensures" ) expr
func (p *parser) contracts(fn *Func) {
	for {
		switch {
		case p.sees("requires"):
			fn.Requires = append(fn.Requires, p.clause())
		case p.sees("ensures"):
			fn.Ensures = append(fn.Ensures, p.clause())
		default:
			return
		}
	}
}

// clause parses a keyword and the expression after it.
func (p *parser) clause() *Clause {
	c := &Clause{at: at(p.line()), Keyword: p.take(), source: p.source}
	first := p.next
	c.Test = p.expr()
	c.tokens = p.tokens[first:p.next]
	return c
}
