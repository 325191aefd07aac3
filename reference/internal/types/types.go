// Package types defines the static types and how a generic one is matched.
package types

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unique"
)

// A Type is a static type. Two types are the same exactly when they are ==,
// which takes no longer for a large type than for a small one.
type Type struct {
	node unique.Handle[node]
}

// A Kind is the outermost form of a type.
type Kind uint8

// The kinds of type.
const (
	BasicKind Kind = iota
	NamedKind
	VariableKind
	MoneyKind
	SecretKind
	ListKind
	MapKind
	FuncKind
	sequenceKind // a function's parameters: the first, and a sequence of the rest
)

// A node is a leaf with a name, or a pair of types:
//
//	money      none, currency
//	secret     none, what it hides
//	list       none, item
//	map        key, value
//	function   parameters, result
//	sequence   first, rest
type node struct {
	kind        Kind
	name        string
	owner       int // of a variable
	left, right Type

	// These follow from the fields above.
	parts   int  // see Type.Parts
	arity   int  // the length of a sequence
	generic bool // it holds a variable
	core    Type // see Type.Core; zero if that is the type itself
	plain   Type // see Type.Plain; likewise
}

// The basic types. Unit is the type of a call with no result.
var (
	Int    = leaf(node{name: "Int", parts: 1})
	Float  = leaf(node{name: "Float", parts: 1})
	Bool   = leaf(node{name: "Bool", parts: 1})
	Text   = leaf(node{name: "Text", parts: 1})
	Handle = leaf(node{name: "Handle", parts: 1})
	Unit   = leaf(node{name: "Unit"})

	none = leaf(node{kind: sequenceKind})
)

func leaf(n node) Type { return Type{unique.Make(n)} }

func pair(kind Kind, left, right Type) Type {
	l, r := left.node.Value(), right.node.Value()
	n := node{kind: kind, left: left, right: right, parts: l.parts + r.parts, generic: l.generic || r.generic}
	switch kind {
	case sequenceKind:
		n.arity = r.arity + 1
	case MoneyKind:
		n.parts = 1
	case FuncKind:
		n.parts++
	case SecretKind:
		n.parts, n.core, n.plain = n.parts+1, right.Core(), right.Plain()
	case ListKind, MapKind:
		n.parts, n.core = n.parts+1, right.Core()
		if plain := right.Plain(); plain != right {
			n.plain = pair(kind, left, plain)
		}
	}
	return Type{unique.Make(n)}
}

// Named returns the type of a record, a currency, or a name that means nothing.
func Named(name string) Type { return leaf(node{kind: NamedKind, name: name, parts: 1}) }

// Variable returns a type variable of the function numbered owner.
func Variable(owner int, name string) Type {
	return leaf(node{kind: VariableKind, name: name, owner: owner, parts: 1, generic: true})
}

// Money returns Money of currency, which is a name or a variable.
func Money(currency Type) Type { return pair(MoneyKind, none, currency) }

// Secret returns Secret of t, or t if that is a Secret already.
func Secret(t Type) Type {
	if t.Kind() == SecretKind {
		return t
	}
	return pair(SecretKind, none, t)
}

// List returns List of item.
func List(item Type) Type { return pair(ListKind, none, item) }

// Map returns Map of key to value.
func Map(key, value Type) Type { return pair(MapKind, key, value) }

// Func returns fn(params) -> result.
func Func(params []Type, result Type) Type {
	sequence := none
	for _, param := range slices.Backward(params) {
		sequence = pair(sequenceKind, param, sequence)
	}
	return pair(FuncKind, sequence, result)
}

// Kind returns the outermost form of t.
func (t Type) Kind() Kind { return t.node.Value().kind }

// Name returns the name of a basic or named type, or of a variable.
func (t Type) Name() string { return t.node.Value().name }

// Parts returns the number of types met in writing t out.
func (t Type) Parts() int { return t.node.Value().parts }

// Elem returns the item of a list, the value of a map, or what a Secret hides.
func (t Type) Elem() Type { return t.node.Value().right }

// Core returns what is inside all the lists, maps and Secrets of t.
func (t Type) Core() Type { return cmp.Or(t.node.Value().core, t) }

// Plain returns t with every Secret removed, inside lists and maps too.
func (t Type) Plain() Type { return cmp.Or(t.node.Value().plain, t) }

// OnlyCurrencyDiffers reports whether two different types would be the same but
// for the currency at their cores.
func OnlyCurrencyDiffers(a, b Type) bool {
	if a.Core().Kind() != MoneyKind || b.Core().Kind() != MoneyKind || a.Core() == b.Core() {
		return false
	}
	for ; a.Kind() == b.Kind() && a.node.Value().left == b.node.Value().left; a, b = a.Elem(), b.Elem() {
		if a.Kind() == MoneyKind {
			return true
		}
	}
	return false
}

// Arity returns the number of parameters of a function type.
func (t Type) Arity() int { return t.node.Value().left.node.Value().arity }

// Result returns the result of a function type.
func (t Type) Result() Type { return t.node.Value().right }

// Params yields the parameters of a function type, with their positions.
func (t Type) Params() iter.Seq2[int, Type] {
	return func(yield func(int, Type) bool) {
		rest := t.node.Value().left
		for i := 0; rest != none && yield(i, rest.node.Value().left); i++ {
			rest = rest.node.Value().right
		}
	}
}

// maxSpelling is more of a type than any message shows.
const maxSpelling = 1024

var prefixes = map[Kind]string{MoneyKind: "Money of ", SecretKind: "Secret of ", ListKind: "List of "}

// String spells t for a message. It stops soon after maxSpelling bytes.
func (t Type) String() string {
	var b strings.Builder
	t.spell(&b)
	return b.String()
}

func (t Type) spell(b *strings.Builder) {
	if b.Len() > maxSpelling {
		return
	}
	switch n := t.node.Value(); n.kind {
	case MoneyKind, SecretKind, ListKind:
		b.WriteString(prefixes[n.kind])
		n.right.spell(b)
	case MapKind:
		b.WriteString("Map of ")
		n.left.spell(b)
		b.WriteString(" to ")
		n.right.spell(b)
	case FuncKind:
		b.WriteString("fn(")
		n.left.spell(b)
		b.WriteString(")")
		if n.right != Unit {
			b.WriteString(" -> ")
			n.right.spell(b)
		}
	case sequenceKind:
		if n.arity > 0 {
			n.left.spell(b)
		}
		if n.arity > 1 {
			b.WriteString(", ")
			n.right.spell(b)
		}
	default:
		b.WriteString(n.name[:min(len(n.name), maxSpelling)])
	}
}
