package gen

import (
	"math"
	"strconv"
)

// Shorthand for building syntax. The generator may put one node in several places.

func name(text string) *Node                   { return node("name", text) }
func text(value string) *Node                  { return node("text", value) }
func boolean(value bool) *Node                 { return node("bool", strconv.FormatBool(value)) }
func call(callee string, args ...*Node) *Node  { return node("call", callee, args...) }
func binary(a *Node, op string, b *Node) *Node { return node("binary", op, a, b) }
func not(e *Node) *Node                        { return node("unary", "not", e) }
func negate(e *Node) *Node                     { return node("unary", "-", e) }
func list(items ...*Node) *Node                { return node("list", "", items...) }
func length(e *Node) *Node                     { return call("length", e) }
func block(statements ...*Node) *Node          { return node("block", "", statements...) }
func let(variable string, e *Node) *Node       { return node("let", variable, e) }
func assign(variable string, e *Node) *Node    { return node("assign", variable, e) }
func returning(e *Node) *Node                  { return node("return", "", e) }
func when(test *Node, then ...*Node) *Node     { return node("if", "", test, block(then...)) }
func written(t *typ) *Node                     { return node("type", t.text) }

func integer[N int | int64](n N) *Node {
	if n < 0 && int64(n) != math.MinInt64 {
		return negate(integer(-n))
	}
	return node("int", strconv.FormatInt(int64(n), 10))
}

// float takes a Float's written form, which for this purpose may be negative or "nan".
func float(form string) *Node {
	switch {
	case form == "nan":
		return binary(float("inf"), "*", float("0.0"))
	case form[0] == '-':
		return negate(float(form[1:]))
	}
	return node("float", form)
}
