package syntax

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"lockstep/lang"
)

// The precedence levels, loosest first.
const (
	orLevel = iota + 1
	andLevel
	notLevel
	comparisonLevel
	sumLevel
	productLevel
)

// maxDigits is the most digits in an Int literal, leading zeros included.
const maxDigits = 4300

// levelOf returns the level of a binary operator, or 0 for any other token.
func levelOf(operator string) int {
	switch operator {
	case "or":
		return orLevel
	case "and":
		return andLevel
	case "==", "!=", "<", "<=", ">", ">=":
		return comparisonLevel
	case "+", "-":
		return sumLevel
	case "*", "/", "%":
		return productLevel
	}
	return 0
}

func (p *parser) expr() *Node { return p.climb(orLevel) }

// climb parses an expression whose operators bind at least as tightly as loosest.
func (p *parser) climb(loosest int) *Node {
	var left *Node
	if loosest <= notLevel && p.at("not") {
		p.count(&p.operands, maxNesting, lang.NestedOperands)
		left = p.measured(p.begin(Unary).add(p.climb(notLevel)))
		p.operands--
	} else {
		left = p.operand()
	}
	// The levels met here never rise, so each has a single run.
	var runs [productLevel + 1]int
	for {
		level := levelOf(p.spelling(0))
		if level < loosest {
			return left
		}
		p.count(&runs[level], maxRun, lang.OperatorRun)
		left = p.measured(p.begin(Binary).add(left, p.climb(level+1)))
	}
}

// begin consumes a token and returns a node with its line and spelling.
func (p *parser) begin(kind Kind) *Node {
	line := p.line()
	return &Node{Kind: kind, Line: line, Text: p.take()}
}

// measured sets the height of the finished expression n. A lambda comes with
// the height of its contents.
func (p *parser) measured(n *Node) *Node {
	for _, kid := range n.Kids {
		n.height = max(n.height, kid.height)
	}
	n.height++
	if n.height > maxHeight {
		panic(&Error{lang.PastBound(lang.ExpressionHeight, maxHeight), n.Line})
	}
	p.highest = max(p.highest, n.height)
	return n
}

func (p *parser) operand() *Node {
	p.count(&p.operands, maxNesting, lang.NestedOperands)
	n := p.primary()
	p.operands--
	run := 0
	for p.at(".") {
		p.count(&run, maxRun, lang.FieldChain)
		n = p.begin(Select).add(n)
		n.Text = p.name()
		p.measured(n)
	}
	return n
}

func (p *parser) primary() *Node {
	if !p.accept("(") {
		return p.measured(p.bare())
	}
	n := p.expr()
	p.expect(")")
	return n
}

// bare parses a primary that is not in parentheses.
func (p *parser) bare() *Node {
	line := p.line()
	switch p.peek(0).class {
	case intToken:
		n := p.begin(Int)
		if n.Text = decimal(n.Text); n.Text == "" || n.Text == minIntDigits {
			panic(&Error{lang.IntLiteralTooLarge(), line})
		}
		return n
	case floatToken:
		return p.begin(Float)
	case textToken:
		return &Node{Kind: Text, Line: line, Text: p.text()}
	case nameToken:
		return p.named()
	}
	switch {
	case p.at("true"), p.at("false"):
		return p.begin(Bool)
	case p.at("-"):
		return p.negation()
	case p.accept("try"):
		call := p.operand()
		if call.Kind != Call {
			panic(&Error{lang.NeedsCall("try"), line})
		}
		return &Node{Kind: Try, Line: line, Kids: []*Node{call}}
	case p.accept("["):
		return &Node{Kind: List, Line: line, Kids: p.items("]", p.expr)}
	case p.accept("{"):
		n := &Node{Kind: Map, Line: line}
		for ; !p.accept("}"); p.accept(",") {
			n.add(p.expr())
			p.expect(":")
			n.add(p.expr())
		}
		return n
	case p.accept("fn"):
		return p.lambda(line)
	}
	panic(&Error{lang.ExpectedExpression(p.spelling(0)), line})
}

// minIntDigits is 2^63, which is a literal only with a minus sign before it.
const minIntDigits = "9223372036854775808"

// decimal returns digits without leading zeros, or "" if they are above 2^63.
func decimal(digits string) string {
	value, err := strconv.ParseUint(digits, 10, 64)
	if err != nil || value > 1<<63 || len(digits) > maxDigits {
		return ""
	}
	return digits[min(skip(digits, 0, func(c byte) bool { return c == '0' }), len(digits)-1):]
}

func (p *parser) negation() *Node {
	n := p.begin(Unary)
	if p.peek(0).class != intToken || decimal(p.spelling(0)) != minIntDigits || p.spelling(1) == "." {
		return n.add(p.operand())
	}
	p.count(new(p.operands), maxNesting, lang.NestedOperands) // the digits are a primary too
	p.take()
	n.Kind, n.Text = Int, "-"+minIntDigits
	return n
}

// named parses a primary that starts with a name.
func (p *parser) named() *Node {
	n := p.begin(Name)
	switch {
	case p.at(".") && p.isName(1) && p.spelling(2) == "(":
		n.Text += p.take() + p.take()
		fallthrough
	case p.at("(") && !(p.isName(1) && p.spelling(2) == ":"):
		p.take()
		n.Kind, n.Kids = Call, p.items(")", p.expr)
	case p.accept("("):
		n.Kind, n.Kids = New, p.items(")", p.fieldValue)
	}
	return n
}

func (p *parser) fieldValue() *Node {
	n := &Node{Kind: Init, Text: p.name()}
	p.expect(":")
	n.height = n.add(p.expr()).Last().height
	return n
}

func (p *parser) lambda(line int32) *Node {
	n := &Node{Kind: Lambda, Line: line, Kids: p.params()}
	if !p.accept("->") {
		panic(&Error{lang.LambdaNeedsResult(), line})
	}
	outer := p.highest
	p.highest = 0
	p.contractsAndBody(n.add(p.typ()))
	n.Text = p.generate("fn")
	n.height = p.highest
	p.highest = outer
	return n
}

// text consumes a text literal and returns its value.
func (p *parser) text() string {
	line := p.line()
	quoted := p.take()
	before, rest, found := strings.Cut(quoted[1:len(quoted)-1], `\`)
	if !found {
		return before
	}
	value := []byte(before)
	for found {
		which := strings.IndexByte(`nt"\`, rest[0])
		if which < 0 {
			r, _ := utf8.DecodeRuneInString(rest)
			panic(&Error{lang.UnknownEscape(r), line})
		}
		before, rest, found = strings.Cut(rest[1:], `\`)
		value = append(append(value, "\n\t\"\\"[which]), before...)
	}
	return string(value)
}
