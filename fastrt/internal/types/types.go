// Package types represents Sabline's types. They are interned in a [Table], so
// two types are the same exactly when their pointers are equal.
package types

import (
	"cmp"
	"strings"
)

// A Kind is the outermost form of a type.
type Kind uint8

// The kinds of type.
const (
	KindUnit Kind = iota
	KindInt
	KindFloat
	KindBool
	KindText
	KindHandle
	KindCurrency
	KindMoney  // Args holds the currency, which may be a variable
	KindSecret // Args holds the type within, which is no Secret
	KindList   // Args holds the item
	KindMap    // Args holds the key and the value
	KindFunc   // Args holds the parameters, then the result
	KindRecord // has Fields
	KindVar
	KindOpaque // a written name that is no type
)

// A Type does not change once its declaration has been checked.
type Type struct {
	Kind   Kind
	Name   string
	Args   []*Type
	Fields []Field // in declared order

	// Currency says that a variable stands for a currency.
	Currency bool
	// Guarded says that some field of a record carries a secret.
	Guarded bool

	core  *Type  // what is inside all its lists and maps
	plain *Type  // the same type with no Secret, around or inside its lists and maps
	kinds uint32 // a bit for each kind met in writing the type out
	parts int
}

// A Field is a field of a record.
type Field struct {
	Name string
	Type *Type
}

// The types that every program has.
var (
	Unit  = Declare(KindUnit, "Unit")
	Int   = Declare(KindInt, "Int")
	Float = Declare(KindFloat, "Float")
	Bool  = Declare(KindBool, "Bool")
	Text  = Declare(KindText, "Text")

	Handle = Declare(KindHandle, "Handle")
)

// Declare returns a type that is equal only to itself.
func Declare(kind Kind, name string) *Type {
	t := &Type{Kind: kind, Name: name, kinds: 1 << kind, parts: 1}
	t.core, t.plain = t, t
	return t
}

// Bare returns t without the Secret that is around it, if any.
func (t *Type) Bare() *Type {
	if t.Kind == KindSecret {
		return t.Last()
	}
	return t
}

// Plain returns t with every Secret removed, inside lists and maps too.
func (t *Type) Plain() *Type { return t.plain }

// Core returns the type that is inside all the lists and maps of t.
func (t *Type) Core() *Type { return t.core }

// Carries reports whether t carries a secret.
func (t *Type) Carries() bool { return t.core.Kind == KindSecret || t.core.Guarded }

// OnlyCurrencyDiffers reports whether two types, which are not the same, would
// be but for a currency.
func OnlyCurrencyDiffers(a, b *Type) bool {
	for a.Kind == b.Kind && (a.Kind == KindList || a.Kind == KindSecret || a.Kind == KindMap && a.Args[0] == b.Args[0]) {
		a, b = a.Last(), b.Last()
	}
	return a.Kind == KindMoney && b.Kind == KindMoney
}

// Last returns a list's item, a map's value or a function's result.
func (t *Type) Last() *Type { return t.Args[len(t.Args)-1] }

// Params returns the parameters of a function type.
func (t *Type) Params() []*Type { return t.Args[:len(t.Args)-1] }

// Mentions reports whether a type of the given kind is met in writing t out.
func (t *Type) Mentions(kind Kind) bool { return t.kinds&(1<<kind) != 0 }

// Parts returns how many types are met in writing t out, up to about 2^30.
func (t *Type) Parts() int { return t.parts }

// MaxShown is a length in bytes past which no message shows a type or a list.
const MaxShown = 1024

// String spells t as a program would, cutting off what no message would show.
func (t *Type) String() string {
	var s speller
	s.spell(t)
	return s.String()
}

type speller struct{ strings.Builder }

func (s *speller) put(text string) { s.WriteString(text[:min(len(text), MaxShown-s.Len())]) }

func (s *speller) spell(t *Type) {
	s.put(t.Name)
	switch {
	case len(t.Args) == 0:
	case t.Kind != KindFunc:
		s.put(" of ")
		s.list(t.Args, " to ")
	default:
		s.put("(")
		s.list(t.Params(), ", ")
		s.put(")")
		if t.Last() != Unit {
			s.put(" -> ")
			s.spell(t.Last())
		}
	}
}

func (s *speller) list(list []*Type, separator string) {
	for i := 0; i < len(list) && s.Len() < MaxShown; i++ {
		if i > 0 {
			s.put(separator)
		}
		s.spell(list[i])
	}
}

// A Table interns the types of one program. The zero value is empty.
type Table struct {
	// A type is found by walking a trie from its name through each argument.
	nodes map[edge]*node
}

type node struct{ typ *Type }

type edge struct {
	from *node
	name string
	arg  *Type
}

func (tab *Table) follow(e edge) *node {
	n := tab.nodes[e]
	if n == nil {
		if tab.nodes == nil {
			tab.nodes = map[edge]*node{}
		}
		n = new(node)
		tab.nodes[e] = n
	}
	return n
}

// Compound returns the one type with this name and these arguments. It may
// keep args.
func (tab *Table) Compound(kind Kind, name string, args ...*Type) *Type {
	n := tab.follow(edge{name: name})
	for _, arg := range args {
		n = tab.follow(edge{from: n, arg: arg})
	}
	if n.typ == nil {
		t := Declare(kind, name)
		t.Args = args
		for _, arg := range args {
			t.kinds |= arg.kinds
			if arg != Unit && kind != KindMoney {
				t.parts = min(t.parts+arg.parts, 1<<30-1)
			}
		}
		n.typ = t
		tab.lookInside(t)
	}
	return n.typ
}

// lookInside sets the core and the plain form of a new type.
func (tab *Table) lookInside(t *Type) {
	switch t.Kind {
	case KindSecret:
		t.plain = t.Last().plain
	case KindList:
		t.core, t.plain = t.Last().core, tab.List(t.Last().plain)
	case KindMap:
		t.core, t.plain = t.Last().core, tab.Map(t.Args[0], t.Last().plain)
	}
}

// Secret returns Secret of t, or t if that is one.
func (tab *Table) Secret(t *Type) *Type { return tab.Compound(KindSecret, "Secret", t.Bare()) }

// SecretIf returns t, made a Secret if secret is set.
func (tab *Table) SecretIf(secret bool, t *Type) *Type {
	if secret {
		return tab.Secret(t)
	}
	return t
}

// Money returns Money of currency.
func (tab *Table) Money(currency *Type) *Type { return tab.Compound(KindMoney, "Money", currency) }

// Currency returns the currency with the given code, be it real or not.
func (tab *Table) Currency(code string) *Type {
	n := tab.follow(edge{from: tab.follow(edge{name: "Money"}), name: code})
	if n.typ == nil {
		n.typ = Declare(KindCurrency, code)
	}
	return n.typ
}

// List returns List of item.
func (tab *Table) List(item *Type) *Type { return tab.Compound(KindList, "List", item) }

// Map returns Map of key to value.
func (tab *Table) Map(key, value *Type) *Type { return tab.Compound(KindMap, "Map", key, value) }

// Func returns the function type with the given parameters and, last, result.
func (tab *Table) Func(signature ...*Type) *Type { return tab.Compound(KindFunc, "fn", signature...) }

// Substitute returns t with each variable that is in bound replaced.
func (tab *Table) Substitute(t *Type, bound map[*Type]*Type) *Type {
	switch {
	case !t.Mentions(KindVar):
		return t
	case t.Kind == KindVar:
		return cmp.Or(bound[t], t)
	case t.Kind == KindSecret:
		return tab.Secret(tab.Substitute(t.Last(), bound))
	}
	args := make([]*Type, len(t.Args))
	for i, arg := range t.Args {
		args[i] = tab.Substitute(arg, bound)
	}
	return tab.Compound(t.Kind, t.Name, args...)
}
