package syntax

import (
	"lockstep/protocol"
	"lockstep/reference/internal/value"
)

// Rows lists the file as written, parents first, as docs/sabline/spec/protocol.md defines.
func Rows(file *File) []protocol.Node {
	var rows []protocol.Node
	listAll(level{&rows, 0}, file.Decls)
	return rows
}

// A level adds rows at one depth.
type level struct {
	rows  *[]protocol.Node
	depth int
}

// add adds a row and returns the level of its children.
func (l level) add(kind string, line int, text string) level {
	*l.rows = append(*l.rows, protocol.Node{Depth: l.depth, Kind: kind, Line: line, Text: text})
	return level{l.rows, l.depth + 1}
}

// part adds a row of a kind that has no line.
func (l level) part(kind, text string) level { return l.add(kind, 0, text) }

func listAll[N Node](l level, nodes []N) {
	for _, n := range nodes {
		l.node(n)
	}
}

func (l level) block(body []Stmt) { listAll(l.part("block", ""), body) }

func (l level) typ(t *Type) {
	if t != nil {
		l.part("type", t.String())
	}
}

func (l level) typed(kind string, all []Typed) {
	for _, t := range all {
		l.part(kind, t.Name).typ(t.Type)
	}
}

func (l level) node(n Node) {
	switch n := n.(type) {
	case *Import:
		in := l.add("import", n.Line(), n.Path)
		if n.Alias != "" {
			in.part("alias", n.Alias)
		}
	case *Record:
		l.add("record", n.Line(), n.Name).typed("field", n.Fields)
	case *Func:
		l.function("fn", n)
	case *Clause:
		l.add(n.Keyword, n.Line(), n.Text()).node(n.Test)
	case Expr:
		l.expression(n)
	default:
		l.statement(n)
	}
}

func (l level) function(kind string, fn *Func) {
	in := l.add(kind, fn.Line(), fn.Name)
	in.typed("param", fn.Params)
	in.typ(fn.Result)
	for _, effect := range fn.Uses {
		in.part("uses", effect)
	}
	for _, variable := range fn.TypeVars {
		in.part("any", variable)
	}
	if fn.CanFail {
		in.part("fallible", "")
	}
	listAll(in, fn.Requires)
	listAll(in, fn.Ensures)
	in.block(fn.Body)
}

func (l level) statement(s Stmt) {
	switch s := s.(type) {
	case *Let:
		if !s.Implied {
			in := l.add("let", s.Line(), s.Name)
			in.typ(s.Type)
			in.node(s.Value)
		}
	case *Assign:
		l.add("assign", s.Line(), s.Name).node(s.Value)
	case *Return:
		in := l.add("return", s.Line(), "")
		if s.Value != nil {
			in.node(s.Value)
		}
	case *Fail:
		l.add("fail", s.Line(), "").node(s.Reason)
	case *If:
		in := l.add("if", s.Line(), "")
		in.node(s.Test)
		in.block(s.Then)
		if s.HasElse {
			in.block(s.Else)
		}
	case *While:
		l.loop(s)
	case *Check:
		in := l.add("check", s.Line(), "")
		in.node(s.Call)
		in.part("ok", s.OkName).block(s.Ok)
		in.part("failed", s.FailName).block(s.Failed)
	}
}

func (l level) loop(s *While) {
	var in level
	body := s.Body
	switch written := s.written; {
	case written == nil:
		in = l.add("while", s.Line(), "")
		in.node(s.Test)
	case written.bound != nil:
		in = l.add("range", s.Line(), written.variable)
		body = written.body
		in.node(written.source)
		in.node(written.bound)
	default:
		in = l.add("each", s.Line(), written.variable)
		body = written.body
		in.part("counter", written.counter)
		in.node(written.source)
	}
	listAll(in, s.Invariants)
	in.block(body)
}

func (l level) expression(e Expr) {
	switch e := e.(type) {
	case *Literal:
		l.add(literalKind(e.Value), e.Line(), value.Scalar(e.Value))
	case *Name:
		l.add("name", e.Line(), e.Name)
	case *Unary:
		l.add("unary", e.Line(), e.Op).node(e.Operand)
	case *Chain:
		l.chain(e.First, e.Rest)
	case *Try:
		l.add("try", e.Line(), "").node(e.Call)
	case *Call:
		listAll(l.add("call", e.Line(), e.Name), e.Args)
	case *Select:
		l.add("select", e.Line(), e.Field).node(e.Record)
	case *List:
		listAll(l.add("list", e.Line(), ""), e.Items)
	case *Map:
		listAll(l.add("map", e.Line(), ""), e.Entries)
	case *New:
		in := l.add("new", e.Line(), e.Record)
		for i, field := range e.Fields {
			in.part("init", field).node(e.Values[i])
		}
	case *Lambda:
		l.function("lambda", e.Func)
	}
}

// chain lists a run of operators as binary nodes, with the last one outermost.
func (l level) chain(first Expr, rest []Operation) {
	if len(rest) == 0 {
		l.node(first)
		return
	}
	last := rest[len(rest)-1]
	in := l.add("binary", last.Line, last.Op)
	in.chain(first, rest[:len(rest)-1])
	in.node(last.Right)
}

func literalKind(v value.Value) string {
	switch v.(type) {
	case value.Int:
		return "int"
	case value.Float:
		return "float"
	case value.Bool:
		return "bool"
	}
	return "text"
}
