// Package check applies Sabline's static rules to a loaded program, and lowers
// it to package ir. Call [File], [Functions], [Tests] or [Program]. Each uses
// up the syntax tree, so that it and the lowered program are not both in memory.
package check

import (
	"cmp"
	"slices"
	"strings"

	"lockstep/fastrt/internal/ir"
	"lockstep/fastrt/internal/load"
	"lockstep/fastrt/internal/syntax"
	"lockstep/fastrt/internal/types"
	"lockstep/lang"
	"lockstep/protocol"
)

// File checks a program that need not have a main, as req asks. Its problems
// are in the order found.
func File(program *load.Program, req *protocol.Request) (reply protocol.CheckReply) {
	c := newChecker(program)
	c.keepsTree = req.Strict || req.Audit
	c.checkFile()
	var loops []*loop
	if req.Strict || req.Audit {
		loops = c.judgeLoops()
	}
	if req.Strict && len(c.problems) == 0 {
		c.refuseUnproven(loops)
	}
	reply.Problems = c.problems
	if req.Audit {
		reply.Audit, reply.Loops = c.audit(loops)
	}
	return reply
}

// Functions checks as [File] does. It returns the functions that the entry file
// declares, or else the problems.
func Functions(program *load.Program) (funcs []*ir.Func, problems []protocol.Problem) {
	c := newChecker(program)
	c.checkFile()
	if len(c.problems) > 0 {
		return nil, c.problems
	}
	for _, fn := range c.ownFunctions() {
		funcs = append(funcs, fn.Func)
	}
	return funcs, nil
}

// A Test is a function that a "test" request calls.
type Test struct {
	*ir.Func
	Returns string // its result's type, spelled in full
}

// Tests checks as [File] does. It returns the tests of the entry file in source
// order, or else the problems by file and line.
func Tests(program *load.Program) (tests []Test, problems []protocol.Problem) {
	c := newChecker(program)
	c.checkFile()
	if len(c.problems) > 0 {
		return nil, c.sortedProblems()
	}
	for _, fn := range c.ownFunctions() {
		if len(fn.params) > 0 || !strings.HasPrefix(fn.Name, "test_") {
			continue
		}
		test := Test{fn.Func, types.Unit.Name}
		if fn.result != nil {
			test.Returns = fn.result.Spelling()
		}
		tests = append(tests, test)
	}
	return tests, nil
}

func (c *checker) checkFile() {
	c.checkMainParams()
	c.checkMainInfallible()
	c.checkEffects()
	if len(c.problems) == 0 {
		c.checkTypes()
	}
}

// Program checks a program that is to be run. It returns its main, or else its
// problems by file and line.
func Program(program *load.Program) (*ir.Func, []protocol.Problem) {
	c := newChecker(program)
	c.checkEffects()
	if fatal := c.checkTypes(); fatal {
		return nil, c.problems[len(c.problems)-1:]
	}
	main := c.byName["main"]
	switch {
	case len(c.problems) > 0:
	case main == nil:
		c.report(program.Files[0], 1, lang.NoMain())
	default:
		c.checkMainParams()
	}
	if len(c.problems) == 0 {
		return main.Func, nil
	}
	return nil, c.sortedProblems()
}

func (c *checker) sortedProblems() []protocol.Problem {
	slices.SortStableFunc(c.problems, func(a, b protocol.Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return c.problems
}

type checker struct {
	program *load.Program
	funcs   []*function // in program order
	byName  map[string]*function
	byFile  map[ownName]*function // those in named libraries
	lambdas map[*syntax.Node]*function
	aliases map[string]bool // those that prefix some function

	keepsTree bool // whether statements are wanted after their types are checked

	types        types.Table
	records      map[string]*types.Type
	fields       map[field]int // positions in declared order
	funcInRecord bool          // whether any record has a function value in a field
	instances    map[instance]outcome

	problems []protocol.Problem
	reported map[problemKey]bool
	wordage  int // the bytes in the messages of problems
}

// An ownName is how a function is named inside its own file.
type ownName struct {
	file *load.File
	name string
}

type field struct {
	record *types.Type
	name   string
}

type problemKey struct {
	file          *load.File
	line          int32
	code, message string
}

func newChecker(program *load.Program) *checker {
	c := &checker{
		program:   program,
		byName:    make(map[string]*function, len(program.Funcs)),
		byFile:    map[ownName]*function{},
		lambdas:   map[*syntax.Node]*function{},
		aliases:   map[string]bool{},
		records:   map[string]*types.Type{},
		fields:    map[field]int{},
		instances: map[instance]outcome{},
		reported:  map[problemKey]bool{},
	}
	for _, decl := range program.Funcs {
		fn := newFunction(decl)
		c.funcs = append(c.funcs, fn)
		if decl.Node.Kind == syntax.Lambda {
			c.lambdas[decl.Node] = fn
		} else {
			c.byName[fn.Name] = fn
		}
		if prefix := decl.File.Prefix; prefix != "" {
			c.aliases[prefix[:len(prefix)-1]] = true
			c.byFile[ownName{decl.File, decl.Node.Text}] = fn
		}
	}
	return c
}

// report adds a problem, unless the very same one has been reported.
func (c *checker) report(file *load.File, line int32, m lang.Message) {
	if key := (problemKey{file, line, m.Code, m.Text}); !c.reported[key] {
		c.reported[key] = true
		c.wordage += len(m.Text)
		c.problems = append(c.problems, *load.Problem(m, file.Path, line))
	}
}

// overflowing reports whether the problems are already too many for any reply,
// so that looking for more would only fill the memory.
func (c *checker) overflowing() bool { return c.wordage > protocol.MaxFrame }

// A fault abandons the piece of a function that is being checked. It travels
// as a panic, to the nearest [attempt].
type fault struct {
	line    int32
	message lang.Message
	unbound string // the name, if the fault is an unknown variable
}

func faultAt(line int32, m lang.Message) *fault { return &fault{line: line, message: m} }

// attempt runs check and returns the fault that abandoned it, if any.
func attempt(check func()) (f *fault) {
	defer func() {
		if r := recover(); r != nil {
			var ok bool
			if f, ok = r.(*fault); !ok {
				panic(r)
			}
		}
	}()
	check()
	return nil
}

func (c *checker) checkMainParams() {
	if main := c.byName["main"]; main != nil && len(main.params) > 0 {
		c.report(main.file, main.Line, lang.MainHasParameters(len(main.params)))
	}
}

func (c *checker) checkMainInfallible() {
	if main := c.byName["main"]; main != nil && main.fallible {
		c.report(main.file, main.Line, lang.MainCanFail())
	}
}

// checkTypes runs the type phases. If one ends them early, its problem is the
// last in the list.
func (c *checker) checkTypes() (fatal bool) {
	c.declareRecords()
	for _, fn := range c.funcs {
		if !c.declareSignature(fn) {
			return true
		}
	}
	c.checkMainInfallible()
	for _, fn := range c.funcs {
		if len(fn.outside) == 0 { // any other is checked where it stands
			c.newScope(fn).checkAll()
		}
	}
	if len(c.problems) == 0 {
		for _, fn := range c.funcs {
			if read := fn.retyped; read != nil {
				c.report(fn.file, read.Line(), lang.Retyped(read.Var.Name, read.Type().String()))
			}
		}
	}
	return false
}
