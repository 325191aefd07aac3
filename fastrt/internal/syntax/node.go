// Package syntax turns the bytes of one source file into a tree. Call [Parse].
package syntax

import (
	"strings"

	"lockstep/lang"
)

// A Node is any part of a syntax tree. Its text and children are those that
// docs/sabline/spec/protocol.md lists for its kind, with these exceptions:
//
//   - A Float's text is the literal as written.
//   - A clause's text is its stretch of the source; see [ClauseText].
//   - A type is a tree of its own; see [Node.Spelling].
type Node struct {
	Kind   Kind
	height uint16 // of an expression
	Line   int32  // 0 for the kinds that have none
	Text   string
	Kids   []*Node
}

// A Kind says what a [Node] is.
type Kind uint8

// The kinds of node.
const (
	Import Kind = iota
	Alias
	Record
	Field
	Param
	Fn
	Uses
	Any
	Fallible
	Requires
	Ensures
	Invariant
	Block
	Let
	Assign
	Return
	Fail
	If
	While
	Range
	Each
	Counter
	Check
	Ok
	Failed
	Int
	Float
	Bool
	Text
	Name
	Unary
	Binary
	Try
	Call
	Select
	List
	Map
	New
	Init
	Lambda

	NamedType  // Text is the name
	ListType   // the item
	MapType    // the key, the value
	MoneyType  // the currency
	SecretType // the type within
	FuncType   // the parameters, then the result, which may be named Unit
)

var kindNames = [...]string{
	Import: "import", Alias: "alias", Record: "record", Field: "field", Param: "param",
	Fn: "fn", Uses: "uses", Any: "any", Fallible: "fallible",
	Requires: "requires", Ensures: "ensures", Invariant: "invariant",
	Block: "block", Let: "let", Assign: "assign", Return: "return", Fail: "fail",
	If: "if", While: "while", Range: "range", Each: "each", Counter: "counter",
	Check: "check", Ok: "ok", Failed: "failed",
	Int: "int", Float: "float", Bool: "bool", Text: "text", Name: "name",
	Unary: "unary", Binary: "binary", Try: "try", Call: "call", Select: "select",
	List: "list", Map: "map", New: "new", Init: "init", Lambda: "lambda",
}

// String returns the protocol's name for k, which for a clause is its keyword.
func (k Kind) String() string {
	if k.IsType() {
		return "type"
	}
	return kindNames[k]
}

// IsType reports whether nodes of kind k are written types.
func (k Kind) IsType() bool { return k >= NamedType }

// IsClause reports whether k is Requires, Ensures or Invariant.
func (k Kind) IsClause() bool { return Requires <= k && k <= Invariant }

// Last returns n's last child.
func (n *Node) Last() *Node { return n.Kids[len(n.Kids)-1] }

// Walk calls visit for n and all below it, parents first. It leaves out the
// children of a node for which visit returns false.
func (n *Node) Walk(visit func(*Node) bool) {
	if visit(n) {
		for _, kid := range n.Kids {
			kid.Walk(visit)
		}
	}
}

// IsUnit reports whether n is the written type Unit.
func (n *Node) IsUnit() bool { return n.Kind == NamedType && n.Text == "Unit" }

// Spelling returns the type n as messages spell it.
func (n *Node) Spelling() string {
	var b strings.Builder
	n.spell(&b)
	return b.String()
}

func (n *Node) spell(b *strings.Builder) {
	// Every type but a name ends in another type, which is its last kid.
	for ; n.Kind != NamedType; n = n.Last() {
		switch n.Kind {
		case FuncType:
			n.spellParams(b)
			if n.Last().IsUnit() {
				return
			}
			b.WriteString(" -> ")
		case MapType:
			b.WriteString(n.Text + " of " + n.Kids[0].Text + " to ")
		default:
			b.WriteString(n.Text + " of ")
		}
	}
	b.WriteString(n.Text)
}

func (n *Node) spellParams(b *strings.Builder) {
	b.WriteString("fn(")
	separator := ""
	for _, param := range n.Kids[:len(n.Kids)-1] {
		b.WriteString(separator)
		param.spell(b)
		separator = ", "
	}
	b.WriteString(")")
}

// A File is a parsed source file.
type File struct {
	Decls []*Node // in source order
	Funcs []*Node // functions and lambdas, in the order in which they end
}

// An Error is the first thing wrong with a file.
type Error struct {
	lang.Message
	Line int32
}
