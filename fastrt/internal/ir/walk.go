package ir

// A Visitor walks code in the order of its source, parents first. It leaves out
// the parts of a statement or an expression for which its function returns false.
// It does not go into the body of a lambda.
type Visitor struct {
	Stmt func(Stmt) bool
	Expr func(Expr) bool
}

// Func walks the clauses and the body of fn.
func (v Visitor) Func(fn *Func) {
	v.Clauses(fn.Requires)
	v.Clauses(fn.Ensures)
	v.block(fn.Body)
}

// Clauses walks the conditions of clauses.
func (v Visitor) Clauses(clauses []*Clause) {
	for _, clause := range clauses {
		v.Exprs(clause.Cond)
	}
}

func (v Visitor) block(list []Stmt) {
	for _, s := range list {
		if v.Stmt(s) {
			v.Parts(s)
		}
	}
}

// Parts walks the expressions and the blocks of s.
func (v Visitor) Parts(s Stmt) {
	switch s := s.(type) {
	case *Bind:
		v.Exprs(s.Value)
	case *Return:
		v.Exprs(s.Value)
	case *Fail:
		v.Exprs(s.Reason)
	case *Discard:
		v.Exprs(s.Value)
	case *If:
		v.Exprs(s.Cond)
		v.block(s.Then)
		v.block(s.Else)
	case *While:
		v.Exprs(s.Cond)
		v.Clauses(s.Invariants)
		v.block(s.Body)
	case *Check:
		v.Exprs(s.Call)
		v.block(s.Ok)
		v.block(s.Failed)
	}
}

// Exprs walks each of list that is not nil.
func (v Visitor) Exprs(list ...Expr) {
	for _, e := range list {
		if e != nil && v.Expr(e) {
			v.operands(e)
		}
	}
}

func (v Visitor) operands(e Expr) {
	switch e := e.(type) {
	case *Unary:
		v.Exprs(e.X)
	case *Binary:
		v.Exprs(e.X, e.Y)
	case *List:
		v.Exprs(e.Items...)
	case *Map:
		v.Exprs(e.Items...)
	case *Record:
		v.Exprs(e.Values...)
	case *Select:
		v.Exprs(e.X)
	case *Closure:
		for _, capture := range e.Captures {
			v.Exprs(capture)
		}
	case *Call:
		v.Exprs(e.Args...)
	case *Apply:
		v.Exprs(e.Args...)
		v.Exprs(e.Callee)
	case *Builtin:
		v.Exprs(e.Args...)
	case *Source:
		v.Exprs(e.X)
	}
}
