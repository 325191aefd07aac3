// Package syntax takes one source file to its tree. Call [Parse].
//
// The tree is the one that later phases want: a for loop has already become
// the let and the while that define it. [Rows] lists the file as written.
package syntax

import (
	"strings"

	"lockstep/reference/internal/value"
)

// A File is a parsed source file.
type File struct {
	Path string // as errors name it

	// The loader sets these.
	Alias   string // the name with which the file was imported, if any
	Library bool   // it is in the standard library

	Decls   []Node // the imports, records and named functions, in source order
	Imports []*Import
	Records []*Record
	Funcs   []*Func // lambdas too, ordered by where they end
}

// A Node is a declaration, clause, statement or expression.
type Node interface {
	Line() int
}

// at is the line of a node.
type at int

func (a at) Line() int { return int(a) }

// An Import is `import "Path" as Alias`.
type Import struct {
	at
	Path, Alias string
}

// A Record declares a record type.
type Record struct {
	at
	File   *File
	Name   string
	Fields []Typed
}

// A Func is a named function or a lambda.
type Func struct {
	at
	File     *File
	Name     string // the loader puts the file's alias before it
	Params   []Typed
	Result   *Type // nil if there is none
	Uses     []string
	TypeVars []string
	CanFail  bool
	Requires []*Clause
	Ensures  []*Clause
	Body     []Stmt

	// Outside holds the names that the body of a lambda reads before naming them.
	Outside []string
}

// Typed is a parameter or a field.
type Typed struct {
	Name string
	Type *Type
}

// A Clause is a requires, an ensures or an invariant.
type Clause struct {
	at
	Keyword string
	Test    Expr
	Secrets map[string]bool // set by the checker: the variables read that carry a secret

	source string
	tokens []token
}

// Text returns the tokens of the clause's expression as the source spells
// them, with one space wherever something parts two of them.
func (c *Clause) Text() string {
	var b strings.Builder
	for i, t := range c.tokens {
		if i > 0 && c.tokens[i-1].end < t.start {
			b.WriteByte(' ')
		}
		b.WriteString(c.source[t.start:t.end])
	}
	return b.String()
}

// A Stmt is one of the statements below, or an [Expr] whose value is dropped.
type Stmt = Node

// The statements.
type (
	// Let is `let Name: Type = Value`.
	Let struct {
		at
		Name    string
		Type    *Type // nil if none is written
		Value   Expr
		Implied bool // it is part of what a for loop means
	}

	// Assign is `Name = Value`.
	Assign struct {
		at
		Name  string
		Value Expr
	}

	// Return is `return Value`.
	Return struct {
		at
		Value Expr // nil if it is bare
	}

	// Fail is `fail Reason`.
	Fail struct {
		at
		Reason Expr
	}

	// If is `if Test { Then } else { Else }`.
	If struct {
		at
		Test       Expr
		Then, Else []Stmt
		HasElse    bool
	}

	// While is `while Test Invariants { Body }`.
	While struct {
		at
		Test       Expr
		Invariants []*Clause
		Body       []Stmt
		Order      int // rises with the place of its keyword in the file

		written *forLoop // the loop that this one stands for, if any
	}

	// Check is `check Call { ok OkName { Ok } fail FailName { Failed } }`.
	Check struct {
		at
		Call             *Call
		OkName, FailName string // OkName may be empty
		Ok, Failed       []Stmt
	}
)

// An Expr is one of the expressions below.
type Expr interface {
	Node
	height() int
}

// expr is what every expression has.
type expr struct {
	line, levels int32
}

func (e expr) Line() int   { return int(e.line) }
func (e expr) height() int { return int(e.levels) }

// The expressions.
type (
	// Literal is an Int, Float, Bool or Text.
	Literal struct {
		expr
		Value value.Value
	}

	// Name is a variable, or a function used as a value.
	Name struct {
		expr
		Name string
		Func *Func // set by the checker, if it is a function
	}

	// Unary is `-Operand` or `not Operand`.
	Unary struct {
		expr
		Op      string
		Operand Expr
	}

	// Chain is a run of binary operators of one precedence. They group to the left.
	Chain struct {
		expr
		First Expr
		Rest  []Operation
	}

	// Try is `try Call`.
	Try struct {
		expr
		Call *Call
	}

	// Call is `Name(Args)`. The name may be qualified, as in "geo.area".
	Call struct {
		expr
		Name    string
		Args    []Expr
		Implied bool // it is the length or the get of a list loop

		// The checker sets one of these, unless the callee is a variable.
		Func    *Func
		Builtin bool
		// Secret is set by the checker if an argument that the builtin's errors
		// would tell about is a Secret.
		Secret bool
	}

	// Select is `Record.Field`.
	Select struct {
		expr
		Record Expr
		Field  string
	}

	// List is `[Items]`.
	List struct {
		expr
		Items []Expr
	}

	// Map is `{key: value, ...}`.
	Map struct {
		expr
		Entries []Expr // key, value, key, value and so on
	}

	// New is `Record(field: value, ...)`.
	New struct {
		expr
		Record   string
		Fields   []string
		Values   []Expr
		Declared []string // set by the checker: the fields in declared order
	}

	// Lambda is an inline function.
	Lambda struct {
		expr
		Func     *Func
		Captures []string // set by the checker
	}
)

// Last takes e apart at the operator that is applied last.
func (e *Chain) Last() (left Expr, op string, right Expr) {
	earlier, last := e.Rest[:len(e.Rest)-1], e.Rest[len(e.Rest)-1]
	if len(earlier) == 0 {
		return e.First, last.Op, last.Right
	}
	return &Chain{e.expr, e.First, earlier}, last.Op, last.Right
}

// TextOf returns the content of e, if it is a Text literal.
func TextOf(e Expr) (content string, ok bool) {
	literal, ok := e.(*Literal)
	if !ok {
		return "", false
	}
	text, ok := literal.Value.(value.Text)
	return text.String(), ok
}

// An Operation is one operator of a [Chain], with its right operand.
type Operation struct {
	Line  int
	Op    string
	Right Expr
}
