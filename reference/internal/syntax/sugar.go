package syntax

import (
	"slices"

	"lockstep/reference/internal/value"
)

// A forLoop is a for statement as written.
type forLoop struct {
	at
	order      int
	variable   string
	source     Expr   // the list, or the start of the range
	bound      Expr   // the end of the range; nil in a list loop
	counter    string // the hidden variable of a list loop
	invariants []*Clause
	body       []Stmt
}

// meaning returns the two statements that define the loop:
//
//	for i in A to B { BODY }    let i = A  while i < B { BODY  i = i + 1 }
//	for x in C { BODY }         let k = 0  while k < length(C) { let x = get(C, k)  BODY  k = k + 1 }
//
// The two uses of C are one node.
func (s *forLoop) meaning() []Stmt {
	here := expr{line: int32(s.at)}
	binary := func(name, op string, right Expr) Expr {
		return &Chain{here, &Name{expr: here, Name: name}, []Operation{{s.Line(), op, right}}}
	}
	builtin := func(name string, args ...Expr) Expr {
		return &Call{expr: here, Name: name, Args: args, Implied: true}
	}
	let := func(name string, e Expr) Stmt {
		return &Let{at: s.at, Name: name, Value: e, Implied: true}
	}

	index, start, bound := s.variable, s.source, s.bound
	var fetch []Stmt
	if s.bound == nil {
		index, start, bound = s.counter, &Literal{here, value.Int(0)}, builtin("length", s.source)
		fetch = []Stmt{let(s.variable, builtin("get", s.source, &Name{expr: here, Name: index}))}
	}
	step := &Assign{s.at, index, binary(index, "+", &Literal{here, value.Int(1)})}
	return []Stmt{let(index, start), &While{
		at:         s.at,
		Test:       binary(index, "<", bound),
		Invariants: s.invariants,
		Body:       slices.Concat(fetch, s.body, []Stmt{step}),
		Order:      s.order,
		written:    s,
	}}
}
