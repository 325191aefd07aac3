// Package ir is a checked program as the compiler wants it: every name is
// resolved, every expression has a type, and "for" has become "while".
package ir

import (
	"lockstep/fastrt/internal/builtin"
	"lockstep/fastrt/internal/syntax"
	"lockstep/fastrt/internal/types"
)

// A Func is a function or a lambda.
type Func struct {
	Name    string
	File    string
	Line    int32
	Type    *types.Type
	AsValue bool // whether it can be called through a function value

	Vars     []*Var // by slot: the parameters, the captures, then the rest
	Captures int
	Result   *Var // what Ensures calls "result", if anything

	Requires, Ensures []*Clause
	Body              []Stmt
}

// A Var is a name with one type. A name that is bound to several types is
// several variables.
type Var struct {
	Name    string
	Type    *types.Type
	Slot    int32
	Flagged bool // whether the run must keep track of its being set
	Rebound bool // whether a statement binds it
}

// A Clause is a "requires", an "ensures" or an "invariant".
type Clause struct {
	Source *syntax.Node
	Cond   Expr
	Shown  []*Read // what a report of it shows, sorted by name
}

// A Stmt is a *Bind, *Return, *Fail, *If, *While, *Check or *Discard.
type Stmt interface{ stmt() }

type (
	// Bind is a "let" or an assignment.
	Bind struct {
		Var   *Var
		Value Expr
	}
	// Return has no Value in a function with no result.
	Return struct{ Value Expr }
	// Fail is a "fail".
	Fail struct{ Reason Expr }
	// If is an "if".
	If struct {
		Cond       Expr
		Then, Else []Stmt
	}
	// While is any loop. Source is set if it is a "for".
	While struct {
		Line       int32
		Source     *Source
		Cond       Expr
		Invariants []*Clause
		Body       []Stmt
	}
	// Check has no Value for a call with no result.
	Check struct {
		Call          Expr
		Value, Reason *Var
		Ok, Failed    []Stmt
	}
	// Discard is an expression as a statement.
	Discard struct{ Value Expr }
)

func (*Bind) stmt()    {}
func (*Return) stmt()  {}
func (*Fail) stmt()    {}
func (*If) stmt()      {}
func (*While) stmt()   {}
func (*Check) stmt()   {}
func (*Discard) stmt() {}

// An Expr is a pointer to one of the types that embed [Head]. A "try" leaves no
// trace: a failure goes to the nearest [Check], or else out of the function.
type Expr interface {
	Type() *types.Type
	Line() int32
}

// Head is what every expression has.
type Head struct {
	typ  *types.Type
	line int32
}

// At returns the head of an expression.
func At(line int32, t *types.Type) Head { return Head{t, line} }

// Type returns the expression's type.
func (h *Head) Type() *types.Type { return h.typ }

// Line returns the line at which the expression's own operation is reported.
func (h *Head) Line() int32 { return h.line }

type (
	// Number is an Int, the bits of a Float, or a Bool as 0 or 1.
	Number struct {
		Head
		Bits int64
	}
	// Text is a text literal.
	Text struct {
		Head
		Value string
	}
	// Read is a use of a variable, which may be unset if Unsure.
	Read struct {
		Head
		Var    *Var
		Unsure bool
	}
	// Unary is "-" or "not".
	Unary struct {
		Head
		Op string
		X  Expr
	}
	// Binary is any binary operation.
	Binary struct {
		Head
		Op   string
		X, Y Expr
	}
	// List is a list value.
	List struct {
		Head
		Items []Expr
	}
	// Map is a map value: key, value, key, value, and so on.
	Map struct {
		Head
		Items []Expr
	}
	// Record is a record value. Values[i] is for the field declared at Fields[i].
	Record struct {
		Head
		Fields []int
		Values []Expr
	}
	// Select reads the field declared at position Field.
	Select struct {
		Head
		X     Expr
		Field int
	}
	// Closure is a function as a value.
	Closure struct {
		Head
		Func     *Func
		Captures []*Read
	}
	// Call calls a function by name.
	Call struct {
		Head
		Func *Func
		Args []Expr
	}
	// Apply calls a function value.
	Apply struct {
		Head
		Callee *Read
		Args   []Expr
	}
	// Builtin calls a builtin.
	Builtin struct {
		Head
		Builtin *builtin.Builtin
		Args    []Expr
	}
	// Source is the list or the bound of a "for", which the language evaluates
	// again and again.
	Source struct {
		Head
		X Expr
		// Steady says that X is costly, and gives an equal value each time.
		Steady bool
		// MayHoldFunc says that a function value might be found inside the
		// value. Two that captured something differ unless they are copies.
		MayHoldFunc bool
	}
)
