package fastrt

import (
	"lockstep/fastrt/internal/check"
	"lockstep/fastrt/internal/compile"
	"lockstep/fastrt/internal/ir"
	"lockstep/fastrt/internal/types"
	"lockstep/fastrt/internal/vm"
	"lockstep/protocol"
)

func serveTest(req *protocol.Request, host *protocol.Conn) protocol.TestReply {
	r := begin(req, host)
	tests, checked := prepare(r, check.Tests)
	if checked && r.confine() && len(tests) > 0 {
		r.callTests(tests)
	}
	reply := protocol.TestReply{Document: r.doc, Invalid: r.invalid, Tests: len(tests)}
	reply.StepsUsed, reply.SizeUsed = r.spent()
	return reply
}

// callTests sends the verdict of each test, until something ends the request.
func (r *run) callTests(tests []check.Test) {
	funcs := make([]*ir.Func, len(tests))
	for i, test := range tests {
		funcs[i] = test.Func
	}
	r.boot(func(o compile.Options) *vm.Program { return compile.Tests(funcs, o) })
	status := 0
	for i, test := range tests {
		r.machine.Restart(i)
		verdict, ending := r.judge(test)
		if ending == nil {
			ending = r.Host.Verdict(verdict)
		}
		if ending != nil {
			r.end(ending)
			return
		}
		if !verdict.Passed {
			status = 1
		}
	}
	r.doc.Exit = &status
}

// judge runs the test at which the machine stands. It returns its verdict, or
// else what ends the whole request.
func (r *run) judge(test check.Test) (protocol.Verdict, error) {
	verdict := protocol.Verdict{Name: test.Name}
	switch ending := r.machine.Run().(type) {
	case nil:
		switch {
		case test.Type.Last() != types.Bool: // the value is not looked at, and may be a secret
			verdict.Returned = test.Returns
		case r.machine.Returned() == vm.Bool(true):
			verdict.Passed = true
		default:
			verdict.Returned = "false"
		}
	case vm.Fault:
		verdict.Error = r.locate(ending)
		if calls := r.calls(ending); calls != nil {
			verdict.Calls = &calls
		}
	case vm.Escape:
		verdict.Failed = new(string(ending))
	default:
		return verdict, ending
	}
	return verdict, nil
}
