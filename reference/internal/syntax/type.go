package syntax

import (
	"strings"

	"lockstep/lang"
)

// A Type is a type as written, which may not exist.
type Type struct {
	Form   TypeForm
	Name   string  // of a NamedType; the key of a MapType; the currency of a MoneyType
	Params []*Type // of a FuncType
	Elem   *Type   // the item, map value, secret, or function's result if it has one
}

// A TypeForm is one alternative of the grammar of types.
type TypeForm uint8

// The forms of a written type.
const (
	NamedType TypeForm = iota
	FuncType
	ListType
	MapType
	MoneyType
	SecretType
)

// type = "fn" "(" { type [ "," ] } ")" [ "->" type ] | "List" "of" type |
// "Map" "of" NAME "to" type | "Money" "of" NAME | "Secret" "of" type | NAME
func (p *parser) typ() *Type {
	p.countAgainstLimit(&p.types, lang.NestedTypes, maxTypes)
	defer func() { p.types-- }()
	if p.accept("fn") {
		return p.funcType()
	}
	if !p.seesName(0) {
		panic(p.expected(lang.AType))
	}
	line := p.line()
	name := p.take()
	// Money and Secret may name records, and the next field may be called "of".
	compound := p.sees("of") && p.seesName(1) && p.spelling(2) != ":"
	switch {
	case name == "List":
		p.expect("of")
		return &Type{Form: ListType, Elem: p.typ()}
	case name == "Map":
		p.expect("of")
		key := p.name()
		p.expect("to")
		return &Type{Form: MapType, Name: key, Elem: p.typ()}
	case name == "Money" && compound:
		p.expect("of")
		return &Type{Form: MoneyType, Name: p.name()}
	case name == "Secret" && compound:
		p.expect("of")
		inner := p.typ()
		if inner.Form == SecretType {
			panic(p.problem(line, lang.NestedSecret()))
		}
		return &Type{Form: SecretType, Elem: inner}
	}
	return &Type{Form: NamedType, Name: name}
}

// funcType parses what follows the "fn" of a type. A result of Unit is no result.
func (p *parser) funcType() *Type {
	t := &Type{Form: FuncType}
	p.expect("(")
	p.items(")", func() { t.Params = append(t.Params, p.typ()) })
	if p.accept("->") {
		if result := p.typ(); result.Form != NamedType || result.Name != "Unit" {
			t.Elem = result
		}
	}
	return t
}

// Walk calls visit for t and for each type inside it, as they are written.
func (t *Type) Walk(visit func(*Type)) {
	visit(t)
	for _, param := range t.Params {
		param.Walk(visit)
	}
	if t.Elem != nil {
		t.Elem.Walk(visit)
	}
}

// String spells t as messages do.
func (t *Type) String() string {
	var b strings.Builder
	t.spell(&b)
	return b.String()
}

func (t *Type) spell(b *strings.Builder) {
	switch t.Form {
	case NamedType:
		b.WriteString(t.Name)
	case ListType:
		b.WriteString("List of ")
	case MapType:
		b.WriteString("Map of " + t.Name + " to ")
	case MoneyType:
		b.WriteString("Money of " + t.Name)
	case SecretType:
		b.WriteString("Secret of ")
	case FuncType:
		b.WriteString("fn(")
		for i, param := range t.Params {
			if i > 0 {
				b.WriteString(", ")
			}
			param.spell(b)
		}
		b.WriteString(")")
		if t.Elem != nil {
			b.WriteString(" -> ")
		}
	}
	if t.Elem != nil {
		t.Elem.spell(b)
	}
}
