package syntax

import (
	"strconv"

	"lockstep/lang"
)

// The limits on a program's shape, from docs/sabline/spec/syntax.md. Together they bound
// the depth of every recursive walk over a tree.
const (
	maxRun     = 1000 // operators, or field accesses, in a row
	maxNesting = 1000 // operands, or types, open at once
	maxBlocks  = 4000
	maxHeight  = 10_000
)

// Parse parses source, which must be UTF-8. generated counts the names made so
// far for the program's lambdas and list loops, and Parse advances it.
func Parse(source []byte, generated *int) (file *File, err *Error) {
	src := normalise(source)
	tokens, err := scan(src)
	if err != nil {
		return nil, err
	}
	defer func() {
		if r := recover(); r != nil {
			var ok bool
			if err, ok = r.(*Error); !ok {
				panic(r)
			}
		}
	}()
	p := &parser{src: src, tokens: tokens, generated: generated}
	var decls []*Node
	for p.peek(0).class != endToken {
		decls = append(decls, p.declaration())
	}
	return &File{Decls: decls, Funcs: p.funcs}, nil
}

// A parser gives up at the first fault, by panicking with an *Error.
type parser struct {
	src       string
	tokens    []token
	pos       int
	generated *int
	funcs     []*Node

	operands, blocks, types int    // how many are open
	highest                 uint16 // of the expressions in the current lambda
}

func (p *parser) peek(ahead int) token { return p.tokens[min(p.pos+ahead, len(p.tokens)-1)] }

func (p *parser) spelling(ahead int) string {
	t := p.peek(ahead)
	return p.src[t.start:t.end]
}

func (p *parser) line() int32           { return p.peek(0).line }
func (p *parser) at(word string) bool   { return p.spelling(0) == word }
func (p *parser) isName(ahead int) bool { return p.peek(ahead).class == nameToken }

// take consumes a token and returns its spelling.
func (p *parser) take() string {
	p.pos++
	return p.spelling(-1)
}

func (p *parser) accept(word string) bool {
	found := p.at(word)
	if found {
		p.pos++
	}
	return found
}

func (p *parser) expect(word string) {
	if !p.accept(word) {
		panic(p.expected(lang.Token(word)))
	}
}

func (p *parser) name() string {
	if !p.isName(0) {
		panic(p.expected(lang.AName))
	}
	return p.take()
}

func (p *parser) expected(wanted lang.Wanted) *Error {
	return &Error{lang.Expected(wanted, p.spelling(0)), p.line()}
}

// count adds one to *n, which may not pass limit.
func (p *parser) count(n *int, limit int, bound lang.Bound) {
	*n++
	if *n > limit {
		panic(&Error{lang.PastBound(bound, limit), p.line()})
	}
}

// items parses items, each with an optional comma, through the closing bracket.
func (p *parser) items(closer string, item func() *Node) []*Node {
	var items []*Node
	for !p.accept(closer) {
		items = append(items, item())
		p.accept(",")
	}
	return items
}

// generate returns the next name of the form prefix#N.
func (p *parser) generate(prefix string) string {
	*p.generated++
	return prefix + "#" + strconv.Itoa(*p.generated)
}

func (n *Node) add(kids ...*Node) *Node {
	n.Kids = append(n.Kids, kids...)
	return n
}

func (p *parser) declaration() *Node {
	n := &Node{Line: p.line()}
	switch {
	case p.accept("import"):
		if p.peek(0).class != textToken {
			panic(p.expected(lang.AText))
		}
		n.Kind, n.Text = Import, p.text()
		if p.accept("as") {
			n.add(&Node{Kind: Alias, Text: p.name()})
		}
	case p.accept("record"):
		n.Kind, n.Text = Record, p.name()
		p.expect("{")
		for !p.accept("}") {
			n.add(p.typedName(Field))
		}
	case p.accept("fn"):
		n.Kind, n.Text = Fn, p.name()
		n.Kids = p.params()
		if p.accept("->") {
			n.add(p.typ())
		}
		p.modifiers(n)
		p.contractsAndBody(n)
	default:
		panic(p.expected(lang.ADeclaration))
	}
	return n
}

func (p *parser) typedName(kind Kind) *Node {
	n := &Node{Kind: kind, Text: p.name()}
	p.expect(":")
	return n.add(p.typ())
}

func (p *parser) params() []*Node {
	p.expect("(")
	return p.items(")", func() *Node { return p.typedName(Param) })
}

func (p *parser) modifiers(fn *Node) {
	var uses, variables, fallible []*Node
	for {
		switch {
		case p.accept("uses"):
			uses = p.names(uses, Uses)
		case p.accept("for"):
			p.expect("any")
			variables = p.names(variables, Any)
		case p.accept("or"):
			p.expect("fail")
			fallible = []*Node{{Kind: Fallible}}
		default:
			fn.add(uses...).add(variables...).add(fallible...)
			return
		}
	}
}

// names appends to list one or more names parted by commas.
func (p *parser) names(list []*Node, kind Kind) []*Node {
	for more := true; more; more = p.accept(",") {
		list = append(list, &Node{Kind: kind, Text: p.name()})
	}
	return list
}

func (p *parser) contractsAndBody(fn *Node) {
	var ensures []*Node
	for {
		switch {
		case p.at("requires"):
			fn.add(p.clause(Requires))
		case p.at("ensures"):
			ensures = append(ensures, p.clause(Ensures))
		default:
			fn.add(ensures...).add(p.block())
			p.funcs = append(p.funcs, fn)
			return
		}
	}
}

func (p *parser) clause(kind Kind) *Node {
	n := &Node{Kind: kind, Line: p.line()}
	p.take()
	start := p.peek(0).start
	n.add(p.expr())
	n.Text = p.src[start:p.peek(-1).end]
	return n
}

func (p *parser) typ() *Node {
	p.count(&p.types, maxNesting, lang.NestedTypes)
	defer func() { p.types-- }()
	if p.accept("fn") {
		p.expect("(")
		n := &Node{Kind: FuncType, Kids: p.items(")", p.typ)}
		if p.accept("->") {
			return n.add(p.typ())
		}
		return n.add(&Node{Kind: NamedType, Text: "Unit"})
	}
	if !p.isName(0) {
		panic(p.expected(lang.AType))
	}
	line := p.line()
	n := &Node{Kind: NamedType, Text: p.take()}
	// In "Money of x: Int" the word "of" cannot begin a type's second half.
	compound := p.at("of") && p.isName(1) && p.spelling(2) != ":"
	switch {
	case n.Text == "List":
		p.expect("of")
		n.add(p.typ()).Kind = ListType
	case n.Text == "Map":
		p.expect("of")
		n.add(&Node{Kind: NamedType, Text: p.name()})
		p.expect("to")
		n.add(p.typ()).Kind = MapType
	case n.Text == "Money" && compound:
		p.take()
		n.add(&Node{Kind: NamedType, Text: p.name()}).Kind = MoneyType
	case n.Text == "Secret" && compound:
		p.take()
		n.add(p.typ()).Kind = SecretType
		if n.Last().Kind == SecretType {
			panic(&Error{lang.NestedSecret(), line})
		}
	}
	return n
}
