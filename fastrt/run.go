package fastrt

import (
	"slices"

	"lockstep/fastrt/internal/audit"
	"lockstep/fastrt/internal/builtin"
	"lockstep/fastrt/internal/check"
	"lockstep/fastrt/internal/compile"
	"lockstep/fastrt/internal/load"
	"lockstep/fastrt/internal/optimisation"
	"lockstep/fastrt/internal/policy"
	"lockstep/fastrt/internal/vm"
	"lockstep/internal/sys/confine"
	"lockstep/lang"
	"lockstep/protocol"
)

// documentVersion is the version of the run document's format.
const documentVersion = 2

// A driver runs a machine to its end. Only tests have one that is not its Run.
type driver func(*vm.Machine) error

func (drive driver) serveRun(req *protocol.Request, host *protocol.Conn) (reply protocol.RunReply) {
	r := begin(req, host)
	main, checked := prepare(r, check.Program)
	if checked && r.confine() {
		r.boot(func(o compile.Options) *vm.Program { return compile.Program(main, o) })
		ending := drive(r.machine)
		r.end(ending)
		reply.Calls = r.calls(ending)
	}
	if r.invalid == "" {
		reply.Receipt = r.Audit.End(&r.doc, checked)
	}
	reply.Document, reply.Invalid = r.doc, r.invalid
	reply.StepsUsed, reply.SizeUsed = r.spent()
	return reply
}

// A run is a "run" or a "test" request in progress. Each stage that can end it
// reports whether it goes on, and otherwise says why in doc.
type run struct {
	builtin.World
	machine *vm.Machine // nil until there is code to run
	doc     protocol.Document
	invalid string // why the request has no policy, and so no record
	large   bool   // see [isLarge]
}

// begin settles the policy of req, and starts its record.
func begin(req *protocol.Request, host *protocol.Conn) *run {
	r := &run{World: builtin.World{Request: req, Host: host}, doc: protocol.Document{Run: documentVersion}}
	var err error
	if r.Policy, err = policy.Settle(req); err != nil {
		r.doc.Raised = new("BudgetError")
		r.invalid = err.Error()
		return r
	}
	r.Audit = audit.Start(name, req, host, r.Policy)
	r.doc.Exit = new(1) // unless the program gets to say otherwise
	return r
}

// prepare asks the ceilings, then loads the program and has checker find what
// is to be called. It is the last stage to read a source.
func prepare[Roots any](r *run, checker func(*load.Program) (Roots, []protocol.Problem)) (roots Roots, ok bool) {
	if r.invalid != "" {
		return roots, false
	}
	if refusal, effect := r.Policy.AskCeilings(); refusal != nil {
		r.Audit.Subjects(nil)
		r.refuse(refusal, effect)
		return roots, false
	}
	program, problem := load.Load(r.Request)
	r.Audit.Subjects(program.Files)
	r.doc.Error = problem
	if problem != nil {
		return roots, false
	}
	var problems []protocol.Problem
	r.large = isLarge(program)
	frugallyIf(r.large, func() { roots, problems = checker(program) })
	if len(problems) > 0 {
		r.doc.Refused = &problems
	}
	return roots, len(problems) == 0
}

// refuse ends the run before its first step.
func (r *run) refuse(refusal *protocol.Problem, effect string) {
	r.Audit.Refusal(refusal.Code, effect, 0)
	r.doc.Error = refusal
}

// levels are those of confinement, from the least.
var levels = []protocol.Level{protocol.LevelNone, protocol.LevelPartial, protocol.LevelFull}

// confine has the kernel hold the process to the budget, if the request asks
// for that, and demands the level that it requires.
func (r *run) confine() bool {
	req := r.Request
	if req.Confine != nil && *req.Confine {
		r.Audit.Confined(confine.Apply(r.Policy.Budget.OSPolicy(true)))
	}
	got := r.Audit.Confinement()
	wanted := req.RequireConfinement
	if slices.Index(levels, got.Level) < slices.Index(levels, wanted) {
		r.refuse(load.Problem(lang.UnderConfined(string(wanted), string(got.Level), got.Reason), req.Path, 0), "")
		return false
	}
	return true
}

// compilation returns how req wants its program compiled.
func compilation(req *protocol.Request, world *builtin.World) compile.Options {
	return compile.Options{
		Steps: req.Steps != nil || req.Runs() && req.StopFile != "",
		Size:  req.Size != nil,
		Off:   optimisation.Named(req.Without),
		Bind:  world.Bind,
	}
}

// boot gives the run a machine for the code that compiler makes.
func (r *run) boot(compiler func(compile.Options) *vm.Program) {
	var code *vm.Program
	frugallyIf(r.large, func() { code = compiler(compilation(r.Request, &r.World)) })
	var err error
	if r.machine, err = vm.New(code, limit(r.Request.Steps), limit(r.Request.Size)); err != nil {
		panic(err) // only a bug in the compiler gets here
	}
	if r.Request.StopFile != "" {
		r.machine.Watch(r.Host.StopAsked)
	}
}

// end records what the machine ended with.
func (r *run) end(ending error) {
	if ending == vm.ErrStopAsked {
		ending = vm.Fault(lang.Stopped())
	}
	switch doc := &r.doc; ending := ending.(type) {
	case vm.Fault:
		doc.Exit, doc.Error = new(1), r.locate(ending)
	case vm.Stop:
		doc.Exit = nil
		doc.Stopped = new(int(r.machine.Line()))
		doc.StoppedBy = new(string(ending))
	case builtin.Exit:
		doc.Exit = new(int(ending))
	default: // main returned, or the host is gone and the reply will be dropped
		doc.Exit = new(0)
	}
}

// locate returns the fault that the machine has just met, with its place.
func (r *run) locate(fault vm.Fault) *protocol.Problem {
	return load.Problem(lang.Message(fault), r.machine.File(), r.machine.Line())
}

// calls returns the chain of calls that ending has interrupted, if it is a fault
// and the request asks for that.
func (r *run) calls(ending error) []protocol.CallSite {
	if _, isFault := ending.(vm.Fault); !isFault || !r.Request.Calls {
		return nil
	}
	return r.machine.Calls()
}

// spent returns how much has been spent of each limit that the request has.
func (r *run) spent() (steps, size *int64) {
	req := r.Request
	stepsLeft, room := limit(req.Steps), limit(req.Size)
	if r.machine != nil {
		stepsLeft, room = r.machine.Left()
	}
	return used(req.Steps, stepsLeft), used(req.Size, room)
}

func limit(requested *int64) int64 {
	if requested == nil {
		return vm.Unlimited
	}
	return min(*requested, vm.Unlimited-1)
}

// used returns how much of a limit has been spent, if there is one.
func used(requested *int64, left int64) *int64 {
	if requested == nil {
		return nil
	}
	return new(limit(requested) - left)
}
