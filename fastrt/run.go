package fastrt

import (
	"lockstep/fastrt/internal/audit"
	"lockstep/fastrt/internal/builtin"
	"lockstep/fastrt/internal/check"
	"lockstep/fastrt/internal/compile"
	"lockstep/fastrt/internal/ir"
	"lockstep/fastrt/internal/load"
	"lockstep/fastrt/internal/policy"
	"lockstep/fastrt/internal/vm"
	"lockstep/lang"
	"lockstep/protocol"
)

// documentVersion is the version of the run document's format.
const documentVersion = 2

// A driver runs a machine to its end. Only tests have one that is not its Run.
type driver func(*vm.Machine) error

func (drive driver) serveRun(req *protocol.Request, host *protocol.Conn) protocol.RunReply {
	reply := protocol.RunReply{Document: protocol.Document{Run: documentVersion}}
	reply.StepsUsed, reply.SizeUsed = used(req.Steps, limit(req.Steps)), used(req.Size, limit(req.Size))
	doc := &reply.Document
	settled, err := policy.Settle(req)
	if err != nil {
		doc.Raised, reply.Invalid = new("BudgetError"), err.Error()
		return reply
	}
	log := audit.Start(name, req, host, settled)
	main := prepare(req, settled, log, doc)
	if main == nil {
		doc.Exit = new(1)
	} else {
		drive.execute(main, &builtin.World{Request: req, Host: host, Policy: settled, Audit: log}, &reply)
	}
	reply.Receipt = log.End(doc, main != nil)
	return reply
}

// prepare asks the ceilings, then loads and checks the program. If it cannot
// run, doc says why.
func prepare(req *protocol.Request, settled *policy.Policy, log *audit.Log, doc *protocol.Document) (main *ir.Func) {
	if refusal, effect := settled.AskCeilings(); refusal != nil {
		log.Subjects(nil)
		log.Refusal(refusal.Code, effect, 0)
		doc.Error = refusal
		return nil
	}
	program, problem := load.Load(req)
	log.Subjects(program.Files)
	if doc.Error = problem; problem != nil {
		return nil
	}
	main, problems := check.Program(program)
	if main == nil {
		doc.Refused = &problems
	}
	return main
}

// execute compiles and runs a program, and puts how it ended in reply.
func (drive driver) execute(main *ir.Func, world *builtin.World, reply *protocol.RunReply) {
	req, doc := world.Request, &reply.Document
	code := compile.Program(main, compilation(req, world))
	machine, err := vm.New(code, limit(req.Steps), limit(req.Size))
	if err != nil {
		panic(err) // only a bug in the compiler gets here
	}
	ending := drive(machine)
	file, line := machine.Position()
	switch ending := ending.(type) {
	case vm.Fault:
		doc.Exit, doc.Error = new(1), load.Problem(lang.Message(ending), file, line)
	case vm.Stop:
		doc.Stopped, doc.StoppedBy = new(int(line)), new(string(ending))
	case builtin.Exit:
		doc.Exit = new(int(ending))
	default: // main returned, or the host is gone and the reply will be dropped
		doc.Exit = new(0)
	}
	steps, size := machine.Left()
	reply.StepsUsed, reply.SizeUsed = used(req.Steps, steps), used(req.Size, size)
}

// compilation returns how req wants its program compiled.
func compilation(req *protocol.Request, world *builtin.World) compile.Options {
	return compile.Options{Steps: req.Steps != nil, Size: req.Size != nil, Bind: world.Bind}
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
