package check

import (
	"cmp"
	"slices"

	"lockstep/fastrt/internal/ir"
	"lockstep/fastrt/internal/syntax"
	"lockstep/fastrt/internal/types"
	"lockstep/lang"
)

// A scope checks the clauses and the body of one function.
type scope struct {
	*checker
	fn     *function
	names  map[string]*name
	locals map[typedName]*local
	flow   flow

	clause    string // the keyword of the clause being checked, if any
	costly    int    // how many expressions so far take more than constant time
	bindings  int    // how many times a name has been bound so far
	effectful int    // how many calls so far have effects
}

// A name is everything that one identifier is bound to in a function.
type name struct {
	latest    *local  // nil if the name is unknown here
	retyped   bool    // whether it has had more than one type
	boundAt   int     // how many bindings the function had made with its latest
	mayRetype bool    // whether it is bound in several places; see [flow.prune]
	lastIn    *region // the region of its latest event
}

type typedName struct {
	name *name
	typ  *types.Type
}

// A local is a variable.
type local struct {
	ir.Var
	setIn *region // it is surely set for as long as this region is open
}

func (l *local) surelySet() bool { return l.setIn != nil && l.setIn.open }

func (c *checker) newScope(fn *function) *scope {
	s := &scope{checker: c, fn: fn, names: map[string]*name{}, locals: map[typedName]*local{}}
	s.flow.enter(sequence)
	for i, param := range fn.params {
		s.declare(param.Text, fn.Type.Args[i])
	}
	return s
}

// newLocal gives a variable the next slot.
func (s *scope) newLocal(id string, t *types.Type) *local {
	l := &local{Var: ir.Var{Name: id, Type: t, Slot: int32(len(s.fn.Vars))}}
	s.fn.Vars = append(s.fn.Vars, &l.Var)
	return l
}

func (s *scope) nameOf(id string) *name {
	n := s.names[id]
	if n == nil {
		n = new(name)
		s.names[id] = n
	}
	return n
}

// declare binds id to a variable in a slot of its own.
func (s *scope) declare(id string, t *types.Type) *local {
	n := s.nameOf(id)
	l := s.newLocal(id, t)
	n.retyped = n.boundAt > 0
	s.locals[typedName{n, t}] = l
	s.set(n, l)
	return l
}

// bind makes id stand for its variable of type t, which a statement sets here.
func (s *scope) bind(id string, t *types.Type) *ir.Var {
	n := s.nameOf(id)
	l := s.locals[typedName{n, t}]
	if l == nil {
		l = s.declare(id, t)
	} else {
		s.set(n, l)
	}
	l.Rebound = true
	return &l.Var
}

func (s *scope) set(n *name, l *local) {
	s.flow.record(event{name: n, typ: l.Type})
	s.bindings++
	n.latest, n.boundAt = l, s.bindings
	if !l.surelySet() {
		l.setIn = s.flow.current()
	}
}

// lookup returns the variable that id stands for here, or nil.
func (s *scope) lookup(id string) *local {
	if n := s.names[id]; n != nil {
		return n.latest
	}
	return nil
}

// read returns a use of the variable that id stands for.
func (s *scope) read(id string, line int32) *ir.Read {
	l := s.lookup(id)
	if l == nil {
		panic(unknownVariable(id, line))
	}
	read := &ir.Read{Head: ir.At(line, l.Type), Var: &l.Var, Unsure: !l.surelySet()}
	l.Flagged = l.Flagged || read.Unsure
	s.flow.record(event{name: s.names[id], typ: l.Type, read: read})
	return read
}

func unknownVariable(id string, line int32) *fault {
	return &fault{line, lang.UnknownVariable(id), id}
}

// refuseAlias keeps a variable from having an import's name. The library is
// exempt, since nobody who imports it can rename its variables.
func (s *scope) refuseAlias(id string, line int32) {
	if s.aliases[id] && !s.fn.file.InLibrary() {
		panic(faultAt(line, lang.NamedAsAlias(id)))
	}
}

// checkAll checks a function in its own place in program order. A problem in
// the body abandons only its top-level statement.
func (s *scope) checkAll() {
	if f := attempt(s.heading); f != nil {
		s.report(s.fn.file, f.line, f.message)
		return
	}
	for _, id := range s.fn.boundAgain {
		s.nameOf(id).mayRetype = true
	}
	failedLets := map[string]bool{}
	try := func(lower func() ir.Stmt) bool {
		f := attempt(func() { s.fn.Body = append(s.fn.Body, lower()) })
		if f != nil {
			s.clause = ""
			s.flow.abandon()
			if !failedLets[f.unbound] {
				s.report(s.fn.file, f.line, f.message)
			}
		}
		return f == nil
	}
	for i, n := range s.fn.body.Kids {
		if s.overflowing() {
			return
		}
		from := len(s.flow.events)
		if isFor(n) && !try(func() ir.Stmt { return s.startLoop(n) }) {
			failedLets[n.Text] = true
		}
		if !try(func() ir.Stmt { return s.statement(n) }) && n.Kind == syntax.Let {
			failedLets[n.Text] = true
		}
		s.flow.prune(from)
		s.discard(s.fn.body, i)
	}
	s.fn.retyped = s.flow.firstRetypedRead()
}

// discard drops statement i of a block, which has been checked, unless the tree is
// still needed. A lambda that reads outside names may be checked again.
func (s *scope) discard(block *syntax.Node, i int) {
	if !s.keepsTree && len(s.fn.outside) == 0 {
		block.Kids[i] = nil
	}
}

// heading checks all that comes before the body.
func (s *scope) heading() {
	fn := s.fn
	for _, param := range fn.params {
		s.refuseAlias(param.Text, fn.Line)
	}
	fn.Requires = s.clauses(fn.requires)
	if len(fn.ensures) == 0 {
		return
	}
	shadowed := s.nameOf("result")
	if fn.result != nil {
		result := s.newLocal("result", fn.Type.Last())
		if fn.Name != "main" { // which alone may end without one
			result.setIn = s.flow.current()
		}
		fn.Result = &result.Var
		s.names["result"] = &name{latest: result}
	}
	fn.Ensures = s.clauses(fn.ensures)
	s.names["result"] = shadowed
	if l := shadowed.latest; l != nil && int(l.Slot) < len(fn.params) {
		shadowed.latest = nil
	}
}

func (s *scope) clauses(nodes []*syntax.Node) []*ir.Clause {
	var clauses []*ir.Clause
	for _, n := range nodes {
		s.clause = n.Kind.String()
		from := len(s.flow.events)
		clause := &ir.Clause{Source: n, Cond: s.expr(n.Last())}
		if t := clause.Cond.Type(); t.Bare() != types.Bool {
			panic(faultAt(n.Line, lang.ClauseNotBool(s.clause, t.String())))
		}
		for _, e := range s.flow.events[from:] {
			if !e.called {
				clause.Shown = append(clause.Shown, e.read)
			}
		}
		slices.SortFunc(clause.Shown, func(a, b *ir.Read) int { return cmp.Compare(a.Var.Name, b.Var.Name) })
		clause.Shown = slices.CompactFunc(clause.Shown, func(a, b *ir.Read) bool { return a.Var == b.Var })
		clauses = append(clauses, clause)
	}
	s.clause = ""
	return clauses
}
