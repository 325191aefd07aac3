package gen

import (
	"slices"
	"strings"
)

type kind uint8

const (
	unitKind kind = iota
	intKind
	floatKind
	boolKind
	textKind
	handleKind
	listKind
	mapKind
	moneyKind
	secretKind
	functionKind
	recordKind
	currencyKind
	variableKind
)

// A typ is a type, or the currency in one. It does not change once it is in use.
type typ struct {
	kind kind
	text string // as it is written, which tells it from every other
	// parts are a list's item, a map's key and value, an amount's currency, what a
	// secret holds, or a function's parameters and result.
	parts  []*typ
	fields []param
	traits traits
}

// traits say what a type holds at any depth.
type traits uint8

const (
	secretive traits = 1 << iota // it carries a secret
	generic                      // it names a type variable
	formless                     // it may have no form as JSON
	scarce                       // literals alone cannot make one
	recursive                    // it holds a record that holds itself
)

// A param is a parameter or a field. Its name may be a role, which says what
// values suit it: see [generator.argument].
type param struct {
	name string
	typ  *typ
}

var (
	unitType   = &typ{kind: unitKind, text: "Unit", traits: scarce}
	intType    = &typ{kind: intKind, text: "Int"}
	floatType  = &typ{kind: floatKind, text: "Float"}
	boolType   = &typ{kind: boolKind, text: "Bool"}
	textType   = &typ{kind: textKind, text: "Text"}
	handleType = &typ{kind: handleKind, text: "Handle", traits: formless | scarce}
	secretText = secretOf(textType)
)

func listOf(item *typ) *typ      { return compound(listKind, item) }
func mapOf(key, value *typ) *typ { return compound(mapKind, key, value) }
func moneyOf(currency *typ) *typ { return compound(moneyKind, currency) }
func secretOf(inner *typ) *typ   { return compound(secretKind, inner) }
func currency(code string) *typ  { return &typ{kind: currencyKind, text: code} }

func functionOf(paramsAndResult ...*typ) *typ { return compound(functionKind, paramsAndResult...) }

func typeVariable(letter string) *typ {
	return &typ{kind: variableKind, text: letter, traits: generic | formless | scarce}
}

func recordOf(name string, fields ...param) *typ {
	t := &typ{kind: recordKind, text: name, fields: fields}
	for _, field := range fields {
		t.traits |= field.typ.traits
	}
	return t
}

func compound(k kind, parts ...*typ) *typ {
	t := &typ{kind: k, parts: parts}
	for _, part := range parts {
		t.traits |= part.traits
	}
	last := t.inner().text
	switch k {
	case listKind:
		t.text = "List of " + last
	case mapKind:
		t.text = "Map of " + parts[0].text + " to " + last
	case moneyKind:
		t.text = "Money of " + last
	case secretKind:
		t.text = "Secret of " + last
		t.traits |= secretive | scarce
	case functionKind:
		params := make([]string, len(parts)-1)
		for i := range params {
			params[i] = parts[i].text
		}
		t.text = "fn(" + strings.Join(params, ", ") + ")"
		if t.inner() != unitType {
			t.text += " -> " + last
		}
		t.traits = t.traits&^secretive | formless
	}
	return t
}

// inner returns the last of t's parts.
func (t *typ) inner() *typ { return t.parts[len(t.parts)-1] }

func (t *typ) is(other *typ) bool { return t.kind == other.kind && t.text == other.text }

func (t *typ) has(any traits) bool { return t.traits&any != 0 }

// variableLetters are the type variables. T and U stand for any type, J for one
// with a form as JSON, K for a map's key and C for a currency.
const variableLetters = "TUJKC"

// bindings give the type variables of a callee their types.
type bindings [len(variableLetters)]*typ

func (b *bindings) of(variable *typ) **typ { return &b[strings.Index(variableLetters, variable.text)] }

// unify reports whether binding more variables can make pattern the same as t.
// If so it binds them.
func (b *bindings) unify(pattern, t *typ) bool {
	trial := *b
	if !trial.match(pattern, t) {
		return false
	}
	*b = trial
	return true
}

func (b *bindings) match(pattern, t *typ) bool {
	switch {
	case !pattern.has(generic):
		return pattern.is(t)
	case pattern.kind != variableKind:
		return pattern.kind == t.kind && slices.EqualFunc(pattern.parts, t.parts, b.match)
	case *b.of(pattern) != nil:
		return t.is(*b.of(pattern))
	}
	*b.of(pattern) = t
	switch pattern.text {
	case "K":
		return t == intType || t == textType
	case "J":
		return !t.has(formless | secretive)
	}
	return t != unitType && !t.has(secretive)
}

// apply returns pattern with its variables, which are all bound, put in.
func (b *bindings) apply(pattern *typ) *typ {
	switch {
	case !pattern.has(generic):
		return pattern
	case pattern.kind == variableKind:
		return *b.of(pattern)
	}
	parts := make([]*typ, len(pattern.parts))
	for i, part := range pattern.parts {
		parts[i] = b.apply(part)
	}
	return compound(pattern.kind, parts...)
}
