package reference

import (
	"lockstep/lang"
	"lockstep/protocol"
	"lockstep/reference/internal/builtin"
	"lockstep/reference/internal/check"
	"lockstep/reference/internal/guard"
	"lockstep/reference/internal/interp"
	"lockstep/reference/internal/loader"
	"lockstep/reference/internal/meter"
	"lockstep/reference/internal/policy"
	"lockstep/reference/internal/problem"
	"lockstep/reference/internal/receipt"
	"lockstep/reference/internal/syntax"
)

// documentVersion is the version of the run document's format.
const documentVersion = 2

// The codes with which a receipt records a limit.
const (
	outOfTime   = "E610"
	outOfMemory = "E611"
)

// A job is what a request does with its program: call main, or call the tests.
type job interface {
	// prepare checks the program, and returns the problems that keep it from
	// starting, by file and line.
	prepare(*loader.Program) []*problem.Problem
	// perform makes the calls. The error is one of theirs, and ends the run.
	perform(interp.Caller) error
}

// A mainJob calls main.
type mainJob struct {
	main *syntax.Func
}

func (j *mainJob) prepare(program *loader.Program) []*problem.Problem {
	j.main = program.Func("main")
	return check.Runnable(program)
}

func (j *mainJob) perform(call interp.Caller) error {
	_, err := call(j.main)
	return err
}

func runOp(req *protocol.Request, host *protocol.Conn) protocol.RunReply {
	return runJob(new(mainJob), req, host)
}

// runJob runs j within the request's limits, and says what it spent of them.
func runJob(j job, req *protocol.Request, host *protocol.Conn) protocol.RunReply {
	spent := meter.New(req.Steps, req.Size, host.StopAsked)
	reply, err := run(j, interp.Setting{Request: req, Host: host, Meter: spent})
	if err != nil {
		return protocol.RunReply{} // the host is gone, and the server knows
	}
	reply.Document.Run = documentVersion
	if req.Steps != nil {
		reply.StepsUsed = &spent.StepsUsed
	}
	if req.Size != nil {
		reply.SizeUsed = &spent.SizeUsed
	}
	return reply
}

// run gives s its guard and its recorder, and runs the program between the
// two ends of the record. An error means that the host is gone.
func run(j job, s interp.Setting) (reply protocol.RunReply, err error) {
	rules, err := policy.Settle(s.Request)
	if err != nil {
		return protocol.RunReply{Document: protocol.Document{Raised: new("BudgetError")}, Invalid: err.Error()}, nil
	}
	if s.Recorder, err = receipt.Start(name, s.Request, rules, s.Host); err != nil {
		return reply, err
	}
	s.Guard = guard.New(s.Request, rules, s.Recorder)
	end, err := execute(j, s, rules)
	if err != nil {
		return reply, err
	}
	reply.Document = end.document
	reply.Calls = chainOf(end.problem, s.Request)
	reply.Receipt, err = s.Recorder.End(end.exit)
	return reply, err
}

// An ending is how a run ended, as the document and the receipt each tell it.
type ending struct {
	document protocol.Document
	exit     receipt.Exit
	problem  *problem.Problem // the document's error, if it has one
}

// chainOf returns the calls that p ended, if req asks for them. A run that was
// asked to stop has none, since the place where it stopped is not at fault.
func chainOf(p *problem.Problem, req *protocol.Request) []protocol.CallSite {
	if p == nil || !req.Calls || p.Code == lang.Stopped().Code {
		return nil
	}
	return p.Calls
}

// execute asks the ceilings, and then loads, checks, confines and runs the program.
func execute(j job, s interp.Setting, rules *policy.Policy) (ending, error) {
	if refusal, effect := rules.Refusal(); refusal != nil {
		return failed(receipt.Refused, refusal), s.Recorder.Refusal(refusal.Code, effect, refusal.Line)
	}
	program, sources, bad := loader.Load(s.Request)
	if err := s.Recorder.Loaded(sources); err != nil {
		return ending{}, err
	}
	if bad != nil {
		return failed(receipt.DidNotCompile, bad), nil
	}
	if problems := j.prepare(program); len(problems) > 0 {
		return rejected(problems), nil
	}
	err := enterConfinement(s, rules)
	if err == nil {
		err = j.perform(interp.Start(program, s))
	}
	switch err := err.(type) {
	case nil:
		return exited(0), nil
	case builtin.Exit:
		return exited(int(err)), nil
	case *meter.Stop:
		return stopped(err), nil
	case *problem.Problem:
		switch {
		case s.Recorder.Refused():
			return failed(receipt.Refused, err), nil
		case err.Code == outOfMemory:
			return failed(receipt.OutOfMemory, err), nil
		}
		return failed(receipt.Failed, err), nil
	default:
		return ending{}, err
	}
}

func exited(status int) ending {
	exit := receipt.Exit{Status: &status, Outcome: receipt.OK}
	if status != 0 {
		exit.Outcome = receipt.Failed
	}
	return ending{document: protocol.Document{Exit: &status}, exit: exit}
}

func failed(outcome receipt.Outcome, p *problem.Problem) ending {
	return ending{
		document: protocol.Document{Exit: new(1), Error: new(onWire(p))},
		exit:     receipt.Exit{Status: new(1), Outcome: outcome, Code: &p.Code},
		problem:  p,
	}
}

func rejected(problems []*problem.Problem) ending {
	return ending{
		document: protocol.Document{Exit: new(1), Refused: new(allOnWire(problems))},
		exit:     receipt.Exit{Status: new(1), Outcome: receipt.DidNotCompile, Code: &problems[0].Code},
	}
}

func stopped(stop *meter.Stop) ending {
	exit := receipt.Exit{Outcome: receipt.Timeout, Code: new(outOfTime)}
	if stop.Limit == meter.Size {
		exit = receipt.Exit{Outcome: receipt.OutOfMemory, Code: new(outOfMemory)}
	}
	return ending{document: protocol.Document{Stopped: &stop.Line, StoppedBy: new(string(stop.Limit))}, exit: exit}
}
