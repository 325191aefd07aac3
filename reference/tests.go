package reference

import (
	"strings"

	"lockstep/lang"
	"lockstep/protocol"
	"lockstep/reference/internal/builtin"
	"lockstep/reference/internal/check"
	"lockstep/reference/internal/interp"
	"lockstep/reference/internal/loader"
	"lockstep/reference/internal/problem"
	"lockstep/reference/internal/syntax"
	"lockstep/reference/internal/value"
)

// testOp is a run of the entry file's tests, whose receipt goes to no one.
func testOp(req *protocol.Request, host *protocol.Conn) protocol.TestReply {
	job := &testJob{req: req, host: host}
	reply := runJob(job, req, host)
	return protocol.TestReply{
		Document:  reply.Document,
		Tests:     len(job.tests),
		Invalid:   reply.Invalid,
		StepsUsed: reply.StepsUsed,
		SizeUsed:  reply.SizeUsed,
	}
}

// A testJob calls each test of the entry file, and gives the host its verdict.
type testJob struct {
	req   *protocol.Request
	host  *protocol.Conn
	tests []*syntax.Func // in source order; none until the program has passed its checks
}

func (j *testJob) prepare(program *loader.Program) []*problem.Problem {
	if problems := check.File(program); len(problems) > 0 {
		problem.Sort(problems)
		return problems
	}
	for _, decl := range program.Entry.Decls {
		if fn, ok := decl.(*syntax.Func); ok && strings.HasPrefix(fn.Name, "test_") && len(fn.Params) == 0 {
			j.tests = append(j.tests, fn)
		}
	}
	return nil
}

func (j *testJob) perform(call interp.Caller) error {
	passed := 0
	for _, test := range j.tests {
		verdict, err := j.judge(test, call)
		if err != nil {
			return err
		}
		if err := j.host.Verdict(verdict); err != nil {
			return err
		}
		if verdict.Passed {
			passed++
		}
	}
	if passed == 0 || passed < len(j.tests) {
		return builtin.Exit(1)
	}
	return nil
}

// judge calls a test. An error ends the whole request, and leaves no verdict.
func (j *testJob) judge(test *syntax.Func, call interp.Caller) (protocol.Verdict, error) {
	verdict := protocol.Verdict{Name: test.Name}
	result, err := call(test)
	switch err := err.(type) {
	case nil:
		// The declared type comes first: a Secret of Bool is a Bool at run time.
		switch declared := resultType(test); {
		case declared != "Bool":
			verdict.Returned = declared
		case result == value.Bool(true):
			verdict.Passed = true
		default:
			verdict.Returned = "false"
		}
	case *builtin.Failure:
		verdict.Failed = new(err.Reason.String())
	case *problem.Problem:
		if err.Code == lang.Stopped().Code {
			return verdict, err
		}
		verdict.Error = new(onWire(err))
		if calls := chainOf(err, j.req); calls != nil {
			verdict.Calls = &calls
		}
	default:
		return verdict, err
	}
	return verdict, nil
}

// resultType spells the type that fn returns.
func resultType(fn *syntax.Func) string {
	if fn.Result == nil {
		return "Unit"
	}
	return fn.Result.String()
}
