// Package interp runs a checked program by walking its tree. Call [Start].
//
// Whatever interrupts the walk travels up as an error: a failure as far as the
// nearest check, and anything else out of the outermost call.
package interp

import (
	"maps"

	"lockstep/lang"
	"lockstep/protocol"
	"lockstep/reference/internal/builtin"
	"lockstep/reference/internal/guard"
	"lockstep/reference/internal/loader"
	"lockstep/reference/internal/meter"
	"lockstep/reference/internal/problem"
	"lockstep/reference/internal/receipt"
	"lockstep/reference/internal/syntax"
	"lockstep/reference/internal/value"
)

// maxActive is the most function bodies that may be active at once, and also
// the most requires and ensures clauses.
const maxActive = 2000

// A Setting is all that a run is given besides its program.
type Setting struct {
	Request  *protocol.Request
	Host     *protocol.Conn
	Guard    *guard.Guard
	Meter    *meter.Meter
	Recorder *receipt.Recorder
}

// A Caller calls a function that has no parameter, from outside the program.
// However one call ends, the next starts with no function active.
//
// The error is a *problem.Problem, a *meter.Stop, a builtin.Exit or a
// *builtin.Failure, or says that the host is gone.
type Caller func(*syntax.Func) (value.Value, error)

// Start begins a run of a program that has passed its checks. The calls of one
// run share its setting and its randomness.
func Start(program *loader.Program, setting Setting) Caller {
	m := &machine{Setting: setting, program: program}
	m.world = builtin.World{Request: m.Request, Host: m.Host, Meter: m.Meter, Guard: m.Guard, Recorder: m.Recorder, Apply: m.apply}
	return func(fn *syntax.Func) (value.Value, error) {
		result, err := m.enter(fromOutside, fn, nil, nil)
		return result, place(err, fn.File, fn.Line())
	}
}

// A machine is the state of one run.
type machine struct {
	Setting
	program *loader.Program
	world   builtin.World

	bodies, clauses int // how many are active
	nesting         int // the blocks and expressions open on this goroutine
}

// A frame is one call of a function.
type frame struct {
	*machine
	fn     *syntax.Func
	locals map[string]value.Value // a variable is absent until it is set
	result value.Value
}

// place gives err a line of a file, if it can have one and has none yet.
func place(err error, file *syntax.File, line int) error {
	if placeable, ok := err.(interface{ Place(string, int) }); ok {
		placeable.Place(file.Path, line)
	}
	return err
}

// at gives err a line of the running function, as [place] does.
func (f *frame) at(line int, err error) error { return place(err, f.fn.File, line) }

// fromOutside is the site of the run's own call of main or of a test.
var fromOutside = protocol.CallSite{}

// apply calls a function value.
func (m *machine) apply(site protocol.CallSite, f *value.Function, args ...value.Value) (value.Value, error) {
	return m.enter(site, m.program.Func(f.Name), args, f.Captured)
}

// enter calls fn. An error that belongs at the call comes back without a place.
// A problem that ends the call once it has begun gains site in its chain.
func (m *machine) enter(site protocol.CallSite, fn *syntax.Func, args []value.Value, captured map[string]value.Value) (value.Value, error) {
	if err := m.Meter.Step(); err != nil {
		return nil, err
	}
	if m.bodies == maxActive || m.clauses == maxActive {
		return nil, problem.New(lang.CallTooDeep(fn.Name, maxActive))
	}
	f := &frame{machine: m, fn: fn}
	var err error
	if m.nesting < maxNesting {
		err = f.run(args, captured)
	} else {
		err = m.onFreshStack(func() error { return f.run(args, captured) })
	}
	if p, ok := err.(*problem.Problem); ok && site != fromOutside {
		p.Calls = append(p.Calls, site)
	}
	return f.result, err
}

// run takes a call through its contracts and its body.
func (f *frame) run(args []value.Value, captured map[string]value.Value) error {
	f.bind(args, captured)
	if err := f.contracts(f.fn.Requires); err != nil {
		return err
	}

	f.bodies++
	returned, err := f.block(f.fn.Body)
	f.bodies--
	if err != nil {
		return err
	}
	if !returned && f.fn.Result != nil && !f.isRunsMain() {
		return f.at(f.fn.Line(), problem.New(lang.NoResult(f.fn.Name)))
	}

	if len(f.fn.Ensures) == 0 {
		return nil
	}
	f.bind(args, captured)
	if returned && f.fn.Result != nil {
		f.locals["result"] = f.result
	}
	return f.contracts(f.fn.Ensures)
}

// isRunsMain reports whether f, whose body has ended, is the run's own call of main.
func (f *frame) isRunsMain() bool { return f.fn.Name == "main" && f.bodies == 0 && f.clauses == 0 }

// bind gives f the variables that it has on entry, and no others.
func (f *frame) bind(args []value.Value, captured map[string]value.Value) {
	f.locals = make(map[string]value.Value, len(args)+len(captured))
	for i, param := range f.fn.Params {
		f.locals[param.Name] = args[i]
	}
	maps.Copy(f.locals, captured)
}

// maxNesting is how many blocks and expressions may be open on one goroutine
// when a call begins. Each of 2000 calls may open thousands, which together are
// more than Go lets one stack hold.
const maxNesting = 20_000

// onFreshStack calls run on a new goroutine, and waits for it.
func (m *machine) onFreshStack(run func() error) error {
	outer := m.nesting
	m.nesting = 0
	done := make(chan error)
	go func() { done <- run() }()
	err := <-done
	m.nesting = outer
	return err
}
