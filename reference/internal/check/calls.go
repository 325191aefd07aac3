package check

import (
	"slices"

	"lockstep/lang"
	"lockstep/reference/internal/builtin"
	"lockstep/reference/internal/loader"
	"lockstep/reference/internal/problem"
	"lockstep/reference/internal/syntax"
	"lockstep/reference/internal/types"
)

// A callee is a builtin, a function of the program or, if neither, a variable.
type callee struct {
	name     string // as messages give it
	effects  []string
	canFail  bool
	builtin  *builtin.Builtin
	function *function
	variable types.Type
}

// Callee returns the builtin or else the function that a call of name means in
// file, variables aside. Both are nil if there is neither.
//
// A core builtin wins over a function. One that yields does so to any function,
// except that in a library imported with a name it yields only to the library's own.
func Callee(program *loader.Program, file *syntax.File, name string) (*builtin.Builtin, *syntax.Func) {
	b := builtin.Named(name)
	decl := program.FuncSeenFrom(file, name)
	if b == nil || b.Yields && decl != nil && (file.Alias == "" || decl.File == file) {
		return nil, decl
	}
	return b, nil
}

// lookUp returns the builtin or function that a call of name means in f.
func (f *function) lookUp(name string) (c callee, ok bool) {
	switch b, decl := Callee(f.program, f.decl.File, name); {
	case b != nil:
		c = callee{name: name, canFail: b.CanFail, builtin: b}
		if b.Effect != "" {
			c.effects = []string{b.Effect}
		}
		return c, true
	case decl != nil:
		fn := f.functions[decl]
		return callee{name: decl.Name, effects: fn.uses, canFail: decl.CanFail, function: fn}, true
	}
	return callee{}, false
}

// global returns the callee of a call that is not of a variable.
func (f *function) global(call *syntax.Call) callee {
	c, ok := f.lookUp(call.Name)
	if !ok {
		panic(f.problem(call, lang.UnknownFunction(call.Name)))
	}
	return c
}

// A site is a call that is being checked.
type site struct {
	callee
	in      *function
	call    *syntax.Call
	handled bool         // it is the operand of check or try
	args    []types.Type // of the arguments typed so far
}

// newSite settles what a call means, and writes that into the tree.
func (f *function) newSite(call *syntax.Call) *site {
	s := &site{in: f, call: call}
	if t, ok := f.locals[call.Name]; ok && t.Kind() == types.FuncKind && !call.Implied {
		f.read(call, call.Name)
		s.callee = callee{name: call.Name, variable: t}
		return s
	}
	s.callee = f.global(call)
	if f.mayCallLocal(call) { // so the effects phase passed over it
		f.needEffects(call, s.callee, f.clause)
	}
	if len(s.effects) > 0 {
		f.effectful++
	}
	call.Builtin = s.builtin != nil
	if !call.Builtin {
		call.Func = s.function.decl
	}
	return s
}

// handledCall checks the call under the keyword, check or try, of the node at.
// It returns the type of the result and the name of the callee.
func (f *function) handledCall(at syntax.Node, keyword string, call *syntax.Call) (types.Type, string) {
	s := f.newSite(call)
	if !s.canFail && !s.picksFallibleForm() {
		panic(f.problem(at, lang.CannotFail(keyword, s.name)))
	}
	s.handled = true
	return s.check(), s.name
}

// picksFallibleForm reports whether the first argument selects a form of the
// callee that can fail, as a map does for get. One that is ill-typed does not.
func (s *site) picksFallibleForm() bool {
	fallible := func(form builtin.Form) bool { return form.CanFail }
	if s.builtin == nil || len(s.call.Args) == 0 || !slices.ContainsFunc(s.builtin.Forms, fallible) {
		return false
	}
	if problem.Catch(func() { s.arg(0) }) != nil {
		return false
	}
	form, _, _ := s.pickForm(s.arg(0).Plain())
	return form.CanFail
}

// check returns the type of the call.
func (s *site) check() types.Type {
	switch {
	case s.builtin != nil:
		return s.ofBuiltin()
	case s.function == nil:
		return s.ofVariable()
	case s.function.typeVars.any():
		return s.generic()
	}
	s.needHandler(s.canFail)
	s.count(len(s.function.params))
	for i, param := range s.function.params {
		s.needValue(i)
		s.match(i, param)
	}
	return s.function.result
}

func (s *site) ofVariable() types.Type {
	s.count(s.variable.Arity())
	for i, param := range s.variable.Params() {
		s.match(i, param)
	}
	return s.variable.Result()
}

// arg returns the type of argument i. Each is typed once, when its turn comes.
func (s *site) arg(i int) types.Type {
	if i == len(s.args) {
		s.args = append(s.args, s.in.expr(s.call.Args[i]))
	}
	return s.args[i]
}

func (s *site) needHandler(canFail bool) {
	switch {
	case !canFail || s.handled:
	case s.call.Implied:
		panic(s.problem(lang.LoopOverMap()))
	default:
		panic(s.problem(lang.Unhandled(s.name)))
	}
}

func (s *site) count(wanted int) {
	if len(s.call.Args) != wanted {
		panic(s.problem(lang.ArgumentCount(s.name, wanted, len(s.call.Args))))
	}
}

func (s *site) needValue(i int) {
	if s.arg(i) == types.Unit {
		panic(s.problem(lang.NoValue(s.place(i))))
	}
}

func (s *site) match(i int, wanted types.Type) {
	if found := s.arg(i); found != wanted {
		panic(s.problem(mismatch(s.place(i), wanted, found)))
	}
}

func (s *site) place(i int) lang.Place { return lang.Argument(i+1, s.name) }

func (s *site) problem(m lang.Message) *problem.Problem { return s.in.problem(s.call, m) }
