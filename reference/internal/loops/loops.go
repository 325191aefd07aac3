// Package loops says, from the text alone, whether each loop is sure to end.
// Call [Judge].
package loops

import (
	"cmp"
	"slices"

	"lockstep/lang"
	"lockstep/reference/internal/loader"
	"lockstep/reference/internal/problem"
	"lockstep/reference/internal/syntax"
)

// A Verdict is what is shown of a loop.
type Verdict string

// The verdicts, in the order in which they are tried.
const (
	Terminates   Verdict = "terminates"    // it counts toward a bound that stays put
	InputBounded Verdict = "input-bounded" // it ends when the input does
	Unshown      Verdict = "unshown"
)

// A Loop is a loop with its verdict.
type Loop struct {
	*syntax.While
	In      *syntax.Func
	Verdict Verdict
	doubt   lang.Doubt // why it is not shown to terminate
}

// Judge returns the loops of the entry file, in the order of their keywords.
// The program need not have passed any check.
func Judge(program *loader.Program) (loops []Loop) {
	for _, decl := range program.Entry.Funcs {
		f := newFunction(program, decl)
		for while := range f.bodies {
			loop := Loop{while, decl, Unshown, f.whyNotTerminating(while)}
			if loop.doubt == "" {
				loop.Verdict = Terminates
			} else if f.inputBounded(while) {
				loop.Verdict = InputBounded
			}
			loops = append(loops, loop)
		}
	}
	slices.SortFunc(loops, func(a, b Loop) int { return cmp.Compare(a.Order, b.Order) })
	return loops
}

// Problems returns what a strict check makes of loops, without exact duplicates.
func Problems(loops []Loop) (problems []*problem.Problem) {
	type finding struct {
		in    *syntax.Func
		line  int
		doubt lang.Doubt
	}
	reported := map[finding]bool{}
	for _, loop := range loops {
		if f := (finding{loop.In, loop.Line(), loop.doubt}); loop.Verdict == Unshown && !reported[f] {
			reported[f] = true
			problems = append(problems, problem.At(loop.In.File.Path, loop.Line(), lang.LoopUnshown(loop.In.Name, loop.doubt)))
		}
	}
	return problems
}

// A function knows where each of its variables changes, so that no loop needs
// to walk through those inside it. Its statements are numbered in text order.
type function struct {
	program *loader.Program
	decl    *syntax.Func
	bound   map[string]bool     // the names that it binds
	changes map[string][]change // in text order
	bodies  map[*syntax.While]span
	next    int
}

// A change is a statement that binds or assigns a variable.
type change struct {
	at    int
	after int // the last return or fail that it follows in some block, or -1
}

// A span is the statements from start up to end.
type span struct{ start, end int }

func newFunction(program *loader.Program, decl *syntax.Func) *function {
	f := &function{program: program, decl: decl, bound: map[string]bool{}, changes: map[string][]change{}, bodies: map[*syntax.While]span{}}
	for _, param := range decl.Params {
		f.bound[param.Name] = true
	}
	f.number(decl.Body, -1)
	return f
}

// number notes the changes in a block, which follows the statement numbered after.
func (f *function) number(block []syntax.Stmt, after int) {
	for _, s := range block {
		here := change{f.next, after}
		f.next++
		_, assigns := s.(*syntax.Assign)
		for _, name := range changedBy(s) {
			f.changes[name] = append(f.changes[name], here)
			f.bound[name] = f.bound[name] || !assigns
		}
		for _, inner := range blocksOf(s) {
			f.number(inner, after)
		}
		switch s := s.(type) {
		case *syntax.While:
			f.bodies[s] = span{here.at + 1, f.next}
		case *syntax.Return, *syntax.Fail:
			after = here.at
		}
	}
}

// changedBy returns the names that s itself binds or assigns.
func changedBy(s syntax.Stmt) []string {
	if s, ok := s.(*syntax.Check); ok {
		return []string{s.OkName, s.FailName}
	}
	if name, e := setting(s); e != nil {
		return []string{name}
	}
	return nil
}

// setting takes a let or an assignment apart. For any other statement e is nil.
func setting(s syntax.Stmt) (name string, e syntax.Expr) {
	switch s := s.(type) {
	case *syntax.Let:
		return s.Name, s.Value
	case *syntax.Assign:
		return s.Name, s.Value
	}
	return "", nil
}

func blocksOf(s syntax.Stmt) [][]syntax.Stmt {
	switch s := s.(type) {
	case *syntax.If:
		return [][]syntax.Stmt{s.Then, s.Else}
	case *syntax.Check:
		return [][]syntax.Stmt{s.Ok, s.Failed}
	case *syntax.While:
		return [][]syntax.Stmt{s.Body}
	}
	return nil
}

// changesIn returns the changes to a variable anywhere in the body of a loop.
func (f *function) changesIn(loop *syntax.While, name string) []change {
	all, body := f.changes[name], f.bodies[loop]
	from := func(at int) int {
		i, _ := slices.BinarySearchFunc(all, at, func(c change, at int) int { return cmp.Compare(c.at, at) })
		return i
	}
	return all[from(body.start):from(body.end)]
}

// conjuncts returns a condition split at "and".
func conjuncts(e syntax.Expr) []syntax.Expr {
	var all []syntax.Expr
	syntax.Walk(e, func(n syntax.Node) bool {
		if chain, ok := n.(*syntax.Chain); ok && chain.Rest[0].Op == "and" {
			return true
		}
		all = append(all, n.(syntax.Expr))
		return false
	})
	return all
}

// A binary is an operation on two operands.
type binary struct {
	left  syntax.Expr
	op    string
	right syntax.Expr
}

// asBinary takes e apart. The operator is "" if e is no binary operation.
func asBinary(e syntax.Expr) (b binary) {
	if chain, ok := e.(*syntax.Chain); ok {
		b.left, b.op, b.right = chain.Last()
	}
	return b
}

// mirrors gives each comparison the one that says the same from the other side.
var mirrors = map[string]string{"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}

// bothWays returns a comparison as written, and then from the other side.
func (b binary) bothWays() []binary { return []binary{b, {b.right, mirrors[b.op], b.left}} }

// nameOf returns the name of a bare variable, or else "".
func nameOf(e syntax.Expr) string {
	if name, ok := e.(*syntax.Name); ok {
		return name.Name
	}
	return ""
}
