package gen

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// Print writes file as tidy source. If [Tree] made it, the source parses back to
// the same tree, but for the spelling of clauses, which is made afresh, and the
// numbers of lambdas in an ensures that was written before a requires.
//
// Any other tree is written too, as nearly as the grammar allows.
func Print(file *Node) string {
	var p printer
	p.Grow(2048)
	for i, decl := range file.Children {
		if i > 0 && (decl.Kind != "import" || file.Children[i-1].Kind != "import") {
			p.put("\n")
		}
		p.declaration(decl)
		p.put("\n")
	}
	return p.String()
}

const (
	// maxIndent keeps the source of a deep tree from growing as the square of its depth.
	maxIndent = 24
	// shortWidth is about the most characters in a statement that shares a line.
	shortWidth = 48
	// maxRun is the language's limit on the operators or field accesses in a row.
	maxRun = 1000

	minInt = "-9223372036854775808"
)

type printer struct {
	strings.Builder
	depth int
}

func (p *printer) put(texts ...string) {
	for _, text := range texts {
		p.WriteString(text)
	}
}

func (p *printer) newline() {
	p.put("\n")
	for range min(p.depth, maxIndent) {
		p.put("    ")
	}
}

func (p *printer) declaration(n *Node) {
	switch n.Kind {
	case "import":
		p.put("import ", quote(n.Text))
		if alias := n.find("alias"); alias != nil {
			p.put(" as ", alias.Text)
		}
	case "record":
		p.put("record ", n.Text, " {")
		for _, field := range n.Children {
			p.put("\n    ", field.Text, ": ", field.last().Text)
		}
		if len(n.Children) == 0 {
			p.put(" }")
		} else {
			p.put("\n}")
		}
	default:
		p.put("fn ", n.Text)
		p.function(n)
	}
}

// function writes a function or a lambda from its parameters on.
func (p *printer) function(n *Node) {
	p.put("(")
	p.series(n, "param", "")
	p.put(")")
	p.series(n, "type", " -> ")
	p.series(n, "uses", " uses ")
	p.series(n, "any", " for any ")
	p.series(n, "fallible", " or fail")
	p.body(n, n.Kind == "lambda")
}

// series writes the children of one kind, if there are any, after lead.
func (p *printer) series(n *Node, kind, lead string) {
	for _, child := range n.Children {
		if child.Kind != kind {
			continue
		}
		p.put(lead, child.Text)
		if kind == "param" {
			p.put(": ", child.last().Text)
		}
		lead = ", "
	}
}

// body writes the clauses of a function or a loop, a line each, and its block.
func (p *printer) body(n *Node, mayShareLine bool) {
	hasClauses := false
	p.depth++
	for _, child := range n.Children {
		if child.isClause() {
			hasClauses = true
			p.newline()
			p.put(child.Kind, " ")
			p.expr(child.last(), loosest)
		}
	}
	p.depth--
	if hasClauses {
		p.newline()
	} else {
		p.put(" ")
	}
	p.block(n.last(), mayShareLine && !hasClauses)
}

func (n *Node) isClause() bool {
	return n.Kind == "requires" || n.Kind == "ensures" || n.Kind == "invariant"
}

func (p *printer) block(n *Node, mayShareLine bool) {
	list := statementsOf(n)
	switch {
	case len(list) == 0:
		p.put("{ }")
	case mayShareLine && len(list) == 1 && roomAfter(list[0], shortWidth) >= 0:
		p.put("{ ")
		p.statement(list[0], false)
		p.put(" }")
	default:
		p.put("{")
		p.depth++
		guarded := needParentheses(list)
		for i, statement := range list {
			p.newline()
			if statement.Kind == "return" && len(statement.Children) == 0 && i < len(list)-1 {
				p.put("if true { return }") // it would take the next statement for its value
				continue
			}
			p.statement(statement, slices.Contains(guarded, i))
		}
		p.depth--
		p.newline()
		p.put("}")
	}
}

// statementsOf returns the statements of a block, with those of any block directly
// inside it in that block's place. Any other node is its own one statement.
func statementsOf(n *Node) []*Node {
	if n.Kind != "block" {
		return []*Node{n}
	}
	if n.find("block") == nil {
		return n.Children
	}
	var list []*Node
	for _, child := range n.Children {
		list = append(list, statementsOf(child)...)
	}
	return list
}

// roomAfter returns about how much of room is left once n is written, or a
// negative number if n does not fit or holds a block.
func roomAfter(n *Node, room int) int {
	if n.Kind == "block" {
		return -1
	}
	room -= len(n.Text) + 2
	for _, child := range n.Children {
		if room < 0 {
			break
		}
		room = roomAfter(child, room)
	}
	return room
}

// needParentheses returns the positions of the statements whose expression needs
// parentheses to keep two lines apart. A line that starts with "-" would subtract
// from the one before, and one that starts with "(" would call a name that ends it.
func needParentheses(list []*Node) []int {
	var guarded []int
	nextOpens := false
	for i, statement := range slices.Backward(list) {
		first := firstByte(statement)
		guard := first == '-' && i > 0 && tail(list[i-1]) != nil || nextOpens && endsInName(tail(statement))
		if guard {
			guarded = append(guarded, i)
		}
		nextOpens = first == '(' || guard && statement.IsExpr()
	}
	return guarded
}

// tail returns the expression that ends a statement, or nil.
func tail(statement *Node) *Node {
	if statement.IsExpr() {
		return statement
	}
	if len(statement.Children) > 0 && statement.last().IsExpr() {
		return statement.last()
	}
	return nil
}

// firstByte returns '(' or '-' if n is written with that first, and otherwise 0.
func firstByte(n *Node) byte {
	for run := 1; n.Kind == "binary" || n.Kind == "select"; run++ {
		left := n.child(0)
		if level(left) != level(n) {
			run = 0
		}
		if level(left) < level(n) || run == maxRun && left.Kind == n.Kind {
			return '('
		}
		n = left
	}
	if level(n) == prefixLevel && n.Kind != "try" {
		return '-'
	}
	return 0
}

func endsInName(n *Node) bool {
	for n != nil && (n.Kind == "binary" || n.Kind == "unary") && level(n.last()) >= level(n) {
		n = n.last()
	}
	return n != nil && (n.Kind == "name" || n.Kind == "select")
}

func (p *printer) statement(n *Node, guarded bool) {
	binding := loosest
	if guarded {
		binding = enclosed
	}
	switch n.Kind {
	case "let":
		p.put("let ", n.Text)
		p.series(n, "type", ": ")
		p.put(" = ")
		p.expr(n.last(), binding)
	case "assign":
		p.put(n.Text, " = ")
		p.expr(n.last(), binding)
	case "return", "fail":
		p.put(n.Kind)
		if len(n.Children) > 0 {
			p.put(" ")
			p.expr(n.last(), binding)
		}
	case "if":
		p.conditional(n, len(n.Children) < 3)
	case "while":
		p.put("while ")
		p.expr(n.child(0), loosest)
		p.body(n, false)
	case "range":
		p.put("for ", n.Text, " in ")
		p.expr(n.child(0), loosest)
		p.put(" to ")
		p.expr(n.child(1), loosest)
		p.body(n, false)
	case "each":
		p.put("for ", n.Text, " in ")
		p.expr(n.child(1), loosest)
		p.body(n, false)
	case "check":
		p.put("check ")
		p.expr(n.child(0), loosest)
		p.put(" {")
		p.depth++
		p.arm("ok ", n.child(1))
		p.arm("fail ", n.child(2))
		p.depth--
		p.newline()
		p.put("}")
	default:
		p.expr(n, binding)
	}
}

func (p *printer) conditional(n *Node, mayShareLine bool) {
	p.put("if ")
	p.expr(n.child(0), loosest)
	p.put(" ")
	p.block(n.child(1), mayShareLine)
	if len(n.Children) < 3 {
		return
	}
	p.put(" else ")
	if rest := statementsOf(n.last()); len(rest) == 1 && rest[0].Kind == "if" {
		p.conditional(rest[0], false)
	} else {
		p.block(n.last(), false)
	}
}

func (p *printer) arm(keyword string, n *Node) {
	p.newline()
	p.put(keyword)
	if n.Text != "" {
		p.put(n.Text, " ")
	}
	p.block(n.last(), true)
}

// The levels of precedence.
const (
	loosest = iota
	orLevel
	andLevel
	notLevel
	comparisonLevel
	sumLevel
	productLevel
	prefixLevel
	operandLevel
	enclosed // tighter than any expression, so that it gets parentheses
)

func level(n *Node) int {
	switch n.Kind {
	case "binary":
		switch n.Text {
		case "or":
			return orLevel
		case "and":
			return andLevel
		case "+", "-":
			return sumLevel
		case "*", "/", "%":
			return productLevel
		}
		return comparisonLevel
	case "unary":
		if n.Text == "not" {
			return notLevel
		}
		return prefixLevel
	case "try":
		return prefixLevel
	case "int", "float":
		if strings.HasPrefix(n.Text, "-") {
			return prefixLevel
		}
	}
	return operandLevel
}

// expr writes n, in parentheses if it binds more loosely than least.
func (p *printer) expr(n *Node, least int) {
	if level(n) < least {
		p.put("(")
		p.expr(n, loosest)
		p.put(")")
		return
	}
	switch n.Kind {
	case "float":
		p.put(floatLiteral(n.Text))
	case "text":
		p.put(quote(n.Text))
	case "unary":
		p.put(n.Text)
		if n.Text == "not" {
			p.put(" ")
		}
		p.expr(n.last(), level(n))
	case "try":
		p.put("try ")
		p.expr(n.last(), prefixLevel)
	case "binary", "select":
		p.chain(n, 1)
	case "call", "new":
		p.put(n.Text)
		p.items("(", n, ")")
	case "init":
		p.put(n.Text, ": ")
		p.expr(n.last(), loosest)
	case "list":
		p.items("[", n, "]")
	case "map":
		p.items("{", n, "}")
	case "lambda":
		p.put("fn")
		p.function(n)
	default:
		p.put(n.Text)
	}
}

// chain writes an operation or a field access that is number run of those in a
// row, counting from the right.
func (p *printer) chain(n *Node, run int) {
	switch left := n.child(0); {
	case left.Kind != n.Kind || level(left) != level(n):
		p.expr(left, level(n))
	case run == maxRun:
		p.expr(left, enclosed)
	default:
		p.chain(left, run+1)
	}
	if n.Kind == "select" {
		p.put(".", n.Text)
		return
	}
	p.put(" ", n.Text, " ")
	p.expr(n.child(1), level(n)+1)
}

func (p *printer) items(opening string, n *Node, closing string) {
	p.put(opening)
	items := n.Children
	if n.Kind == "map" {
		items = items[:len(items)&^1]
	}
	for i, item := range items {
		switch {
		case n.Kind == "map" && i%2 == 1:
			p.put(": ")
		case i > 0:
			p.put(", ")
		}
		p.expr(item, loosest)
	}
	p.put(closing)
}

// floatLiteral spells a Float's written form as a literal, which has no exponent.
// Infinity is a literal that is too large.
func floatLiteral(written string) string {
	if !strings.ContainsAny(written, "ei") {
		return written
	}
	x, _ := strconv.ParseFloat(written, 64)
	if math.IsInf(x, 0) {
		return "1" + strings.Repeat("0", 309) + ".0"
	}
	literal := strconv.FormatFloat(x, 'f', -1, 64)
	if !strings.Contains(literal, ".") {
		literal += ".0"
	}
	return literal
}

// No literal can hold a carriage return, which reads as a line feed.
var escapes = strings.NewReplacer("\n", `\n`, "\r", `\n`, "\t", `\t`, `"`, `\"`, `\`, `\\`)

func quote(text string) string {
	return `"` + escapes.Replace(strings.ToValidUTF8(text, "\uFFFD")) + `"`
}
