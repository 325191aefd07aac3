// Package check applies the static rules to a loaded program. Call [File] or
// [Runnable].
//
// As it goes it writes into the tree what each name and callee stands for, and
// what each lambda captures. A program that passes can be run with no further
// test of a type.
package check

import (
	"lockstep/lang"
	"lockstep/reference/internal/loader"
	"lockstep/reference/internal/problem"
	"lockstep/reference/internal/syntax"
)

// File returns the problems of a program that need not have a main, in the
// order found. Types are checked only if all before them is well.
func File(program *loader.Program) []*problem.Problem {
	c := newChecker(program)
	c.mainParameters()
	c.mainFailure()
	c.effects()
	if c.clean() {
		if fatal := c.types(); fatal != nil {
			c.report(fatal)
		}
	}
	if c.clean() {
		c.checkRetypedReads()
	}
	return c.problems
}

// Runnable returns the problems that keep a program from running, by file and line.
func Runnable(program *loader.Program) []*problem.Problem {
	c := newChecker(program)
	c.effects()
	if fatal := c.types(); fatal != nil {
		return []*problem.Problem{fatal}
	}
	for _, last := range []func(){c.checkRetypedReads, c.mainExists, c.mainParameters} {
		if c.clean() {
			last()
		}
	}
	problem.Sort(c.problems)
	return c.problems
}

// A checker holds what is known of a program. A rule that finds a problem
// either reports it and goes on, or panics with it to abandon all up to the
// nearest problem.Catch.
type checker struct {
	program   *loader.Program
	functions map[*syntax.Func]*function
	records   map[string]*record
	instances map[instanceKey]instance

	problems []*problem.Problem
	reported map[finding]bool
	unknown  string // the variable that the latest E402 is about
}

// A finding is what makes two problems the same.
type finding struct {
	code, text, file string
	line             int
}

func newChecker(program *loader.Program) *checker {
	c := &checker{
		program:   program,
		functions: make(map[*syntax.Func]*function, len(program.Funcs)),
		records:   map[string]*record{},
		instances: map[instanceKey]instance{},
		reported:  map[finding]bool{},
	}
	for i, fn := range program.Funcs {
		c.functions[fn] = c.newFunction(i, fn)
	}
	return c
}

func (c *checker) clean() bool { return len(c.problems) == 0 }

// report adds p, unless it is nil or has been reported.
func (c *checker) report(p *problem.Problem) {
	if p == nil {
		return
	}
	if f := (finding{p.Code, p.Text, p.File, p.Line}); !c.reported[f] {
		c.reported[f] = true
		c.problems = append(c.problems, p)
	}
}

// atFunc returns the problem m at the "fn" of a function.
func atFunc(fn *syntax.Func, m lang.Message) *problem.Problem {
	return problem.At(fn.File.Path, fn.Line(), m)
}

func (c *checker) mainExists() {
	if c.program.Func("main") == nil {
		c.report(problem.At(c.program.Entry.Path, 1, lang.NoMain()))
	}
}

func (c *checker) mainParameters() {
	if main := c.program.Func("main"); main != nil && len(main.Params) > 0 {
		c.report(atFunc(main, lang.MainHasParameters(len(main.Params))))
	}
}

func (c *checker) mainFailure() {
	if main := c.program.Func("main"); main != nil && main.CanFail {
		c.report(atFunc(main, lang.MainCanFail()))
	}
}

// types checks records, then signatures, then bodies. It stops at an invalid
// type in a signature, and returns that problem without reporting it.
func (c *checker) types() (fatal *problem.Problem) {
	c.declareRecords()
	for _, fn := range c.program.Funcs {
		if fatal := problem.Catch(c.functions[fn].declare); fatal != nil {
			return fatal
		}
	}
	c.mainFailure()
	for _, fn := range c.program.Funcs {
		// A lambda that reads outside names is checked when its expression is.
		if len(fn.Outside) == 0 {
			c.functions[fn].checkInPlace()
		}
	}
	return nil
}
