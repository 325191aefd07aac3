package lang

import (
	"fmt"
	"strings"
)

// A Place is a part of a program that demands a type.
type Place string

// The places that have no name of their own.
const (
	ListItem   Place = "an item of this list"
	MapKey     Place = "a key of this map"
	MapValue   Place = "a value of this map"
	FailReason Place = "the reason after 'fail'"
	LoopSource Place = "what 'for' walks"
)

// Argument is the nth argument, from 1, of a call. A callee that is a local
// variable goes by that variable's name.
func Argument(n int, callee string) Place {
	return Place(fmt.Sprintf("argument %d of %s", n, clip(callee)))
}

// Operand is an operand of a unary or binary operator.
func Operand(operator string) Place { return Place("an operand of '" + operator + "'") }

// Variable is the variable of a "let" or an assignment.
func Variable(name string) Place { return Place("variable " + clip(name)) }

// Field is a field of a record.
func Field(record, field string) Place { return Place("field " + clip(field) + " of " + clip(record)) }

// Parameter is a parameter of a function.
func Parameter(function, name string) Place {
	return Place("parameter " + clip(name) + " of " + clip(function))
}

// Result is the result of a function.
func Result(function string) Place { return Place("the result of " + clip(function)) }

// What [Mismatch] wants where more than one type would do.
const (
	AnyList   = "a list"                  // push, pop, slice, set_at, all_of, any_of; a list loop; []
	AnyMap    = "a map"                   // keys, has, get_or, put; {}
	ListOrMap = "a list or a map"         // get
	AnySized  = "a Text, a list or a map" // length
	AnyKey    = "Text or Int"             // the first key of a map value
	AnyNumber = "a number"                // unary minus
)

// Mismatch reports a value of the wrong type. When "let x: T" has the value []
// or {} and T is not of that kind, wanted is T and found is [AnyList] or [AnyMap].
func Mismatch(place Place, wanted, found string) Message {
	return say("E501", "%s must be %s, not %s", place, clip(wanted), clip(found)).
		fix("nothing converts by itself; use to_text, to_int, to_float or round where you mean to")
}

// BadOperands reports a binary operator that does not take these two types.
func BadOperands(operator, left, right string) Message {
	return say("E501", "'%s' does not apply to %s and %s", operator, clip(left), clip(right)).
		fix("give both sides one type that the operator takes")
}

// Retyped reports a variable that is read as typ where a value of another type
// can reach it.
func Retyped(name, typ string) Message {
	return say("E501", "%s is read as %s here, but may hold another type", name, clip(typ)).
		fix("variables belong to the whole function; give each type its own name")
}

// NoValue reports a call with no result where a value is needed.
func NoValue(place Place) Message {
	return say("E502", "%s needs a value, but this gives none", place).
		fix("make the call a statement of its own, or give the function a result")
}

// ReturnNeedsValue reports a bare "return" in a function with a result type.
func ReturnNeedsValue(function, wanted string) Message {
	return say("E503", "%s must return %s, but this returns nothing", function, clip(wanted)).
		fix("put the value after 'return'")
}

// ReturnHasValue reports "return e" in a function with no result type.
func ReturnHasValue(function, found string) Message {
	return say("E503", "%s has no result type, but this returns %s", function, clip(found)).
		fix("declare the result with '->', or return nothing")
}

// ReturnMismatch reports "return e" with a value of the wrong type.
func ReturnMismatch(function, wanted, found string) Message {
	return say("E503", "%s must return %s, not %s", function, clip(wanted), clip(found)).
		fix("change the value or the declared result")
}

// ConditionNotBool reports the condition of an "if" or "while".
func ConditionNotBool(found string) Message {
	return say("E504", "a condition must be Bool, not %s", clip(found)).
		fix("compare the value with something, as in n != 0")
}

// ClauseNotBool reports a "requires", "ensures" or "invariant" that is no Bool.
func ClauseNotBool(keyword, found string) Message {
	return say("E505", "'%s' must be Bool, not %s", keyword, clip(found)).
		fix("state something that is true or false")
}

// UntypedEmptyList reports [] anywhere but as the value of an annotated "let".
func UntypedEmptyList() Message {
	return say("E506", "the type of this empty list is unknown").
		fix("name it first: let none: List of Int = []")
}

// UntypedEmptyMap reports {} anywhere but as the value of an annotated "let".
func UntypedEmptyMap() Message {
	return say("E506", "the type of this empty map is unknown").
		fix("name it first: let none: Map of Text to Int = {}")
}

// UnknownRecord reports a value of a record that is not declared.
func UnknownRecord(name string) Message {
	return say("E508", "unknown record %s", name).
		fix("declare it with 'record'; a call does not name its arguments")
}

// UnknownField reports a field in a record value that the record lacks.
func UnknownField(record, field string) Message {
	return say("E509", "record %s has no field %s", record, field).
		fix("check the spelling against the record's declaration")
}

// FieldGivenTwice reports a field that a record value repeats.
func FieldGivenTwice(record, field string) Message {
	return say("E509", "field %s of %s is given twice", field, record).
		fix("give each field once")
}

// FieldsMissing reports the fields, in declared order, that a record value lacks.
func FieldsMissing(record string, missing []string) Message {
	return say("E509", "this %s lacks %s", record, clip(commas(missing))).
		fix("give every field a value")
}

// KeyGivenTwice reports a literal key that a map value repeats. key is the
// value's written form.
func KeyGivenTwice(key string) Message {
	return say("E509", "the key '%s' is given twice", clip(key)).
		fix("give each key once")
}

// NoSuchField reports e.field where the type of e, a record or not, lacks it.
func NoSuchField(typ, field string) Message {
	return say("E510", "%s has no field %s", clip(typ), field).
		fix("only records have fields; check the record's declaration")
}

// UnknownVariable reports a name, read or assigned, that nothing has bound.
func UnknownVariable(name string) Message {
	m := say("E402", "unknown variable %s", name)
	if name == "break" || name == "continue" {
		return m.fix("there is no '%s'; put the test in the loop's condition", name)
	}
	return m.fix("check the spelling, and bind it with 'let' before this line")
}

// ArgumentCount reports a call with the wrong number of arguments.
func ArgumentCount(callee string, wanted, found int) Message {
	return say("E401", "%s takes %s but is given %d", callee, count(wanted, "argument"), found).
		fix("give one argument for each parameter")
}

// FormatNeedsTemplate reports a call of format with no arguments.
func FormatNeedsTemplate() Message {
	return say("E401", "format takes at least 1 argument but is given 0").
		fix(`start with a template, as in format("{} items", n)`)
}

// FormatCount reports, before a run or during one, a template whose holes do
// not match the values given.
func FormatCount(holes, values int) Message {
	return say("E406", "the template has %d {} but is given %s", holes, count(values, "value")).
		fix("give one value for each {}")
}

// A Binding is a name and what it stands for: a type, or a value's written form.
type Binding struct {
	Name, Value string
}

// bindings returns " (a = 1, b = 2)", or "" if there are none.
func bindings(all []Binding) string {
	if len(all) == 0 {
		return ""
	}
	parts := make([]string, min(len(all), maxShown))
	for i, b := range all[:len(parts)] {
		parts[i] = clip(b.Name) + " = " + clip(b.Value)
	}
	return " (" + strings.Join(parts, ", ") + ")"
}

// DoesNotUnify reports an argument of a generic function. wanted is the
// parameter's type as declared. bound holds the type variables that earlier
// arguments fixed, sorted by name.
func DoesNotUnify(argument Place, wanted, found string, bound []Binding) Message {
	return say("E542", "%s must be %s%s, not %s", argument, clip(wanted), bindings(bound), clip(found)).
		fix("a type variable stands for one type throughout a call")
}

// GenericAsValue reports a generic function used as a value.
func GenericAsValue(function string) Message {
	return say("E543", "%s is generic and cannot be a value", function).
		fix("call it from an inline function with fixed types")
}

// ImpureAsValue reports a function with effects or "or fail" used as a value.
func ImpureAsValue(function string) Message {
	return say("E530", "%s has effects or can fail, so it cannot be a value", function).
		fix("call it by name instead")
}

// Unhandled reports a fallible call that is not under "check" or "try".
func Unhandled(callee string) Message {
	return say("E520", "%s can fail, and nothing here handles that", callee).
		fix("handle it: check %s(...) { ok value { ... } fail why { ... } }", callee).
		fix("or pass it on with 'try', in a function that is 'or fail'")
}

// LoopOverMap stands for [Unhandled] on the hidden get of a list loop.
func LoopOverMap() Message {
	return say("E520", "'for' cannot walk a map").
		fix("walk its keys: for k in keys(m) { ... }")
}

// TryOutsideFallible reports a "try" in a function that is not "or fail".
func TryOutsideFallible(function string) Message {
	return mayNotFail("E521", "try", function).fix("or handle the failure here with 'check'")
}

// FailOutsideFallible reports a "fail" in a function that is not "or fail".
func FailOutsideFallible(function string) Message { return mayNotFail("E523", "fail", function) }

func mayNotFail(code, keyword, function string) Message {
	m := say(code, "%s uses '%s' but is not 'or fail'", function, keyword)
	if isLambda(function) || function == "main" {
		return m.fix("move this into a named function that is 'or fail'")
	}
	return m.fix("add 'or fail' to %s", function)
}

// CannotFail reports a "try" or "check" of a call that cannot fail.
func CannotFail(keyword, callee string) Message {
	return say("E522", "this call of %s cannot fail, so '%s' does not apply", callee, keyword).
		fix("call it without '%s'", keyword)
}

// OkNeedsName reports an "ok" arm with no name for the callee's result.
func OkNeedsName(callee string) Message {
	return say("E525", "%s gives a result, so 'ok' must name it", callee).
		fix("write ok value { ... }")
}

// OkHasName reports an "ok" arm that names the result of a callee with none.
func OkHasName(callee string) Message {
	return say("E525", "%s gives no result for 'ok' to name", callee).
		fix("write ok { ... }")
}
