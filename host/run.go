package host

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"lockstep/internal/sabline/client"
	"lockstep/lang"
	"lockstep/protocol"
)

// A Result says how a program fared.
type Result struct {
	// Status is the program's own exit status; or 124 at the deadline; or 1.
	Status int
	// Problems are what ended it, if anything did: all that the checks found, or
	// one error, refusal or limit.
	Problems []protocol.Problem
	// Calls are those that an error at run time interrupted, innermost first, if the
	// runtime offers [protocol.FeatureCalls]. A test's are in its verdict.
	Calls []protocol.CallSite
	// Receipt is the in-toto Statement. That of a run which was killed is
	// incomplete. Tests have none.
	Receipt json.RawMessage
	// Confinement is what the kernel held it to, and its Python.
	Confinement protocol.Confinement
	// Tests is how many test functions [Runtime.Test] found, unless it was killed.
	Tests int
}

// Run runs a program to its end. Coded errors, refusals, limits and the death
// of the runtime (E000) are all in the Result.
//
// An error with no Result means that nothing ran, and is a [*BudgetError] if the
// budget cannot be used. An error with one means that the run was killed because
// ctx ended, or because its input or output failed.
func (r *Runtime) Run(ctx context.Context, program Program, opts Options) (*Result, error) {
	return r.execute(ctx, protocol.OpRun, program, opts, nil)
}

// Test is [Runtime.Run] for the test functions of a program, which need not have
// a main. It calls each after every test. The status is 0 if there is a test and
// all pass.
func (r *Runtime) Test(ctx context.Context, program Program, opts Options, each func(protocol.Verdict)) (*Result, error) {
	opts.Event, opts.NoReceipt = nil, true
	return r.execute(ctx, protocol.OpTest, program, opts, each)
}

func (r *Runtime) execute(ctx context.Context, op protocol.Op, program Program, opts Options, each func(protocol.Verdict)) (*Result, error) {
	req, err := opts.request(op, program)
	if err != nil {
		return nil, err
	}
	r.bind(req, opts.Budget)
	settled, err := r.admit(ctx, *req, opts.MaxAllow)
	if err != nil {
		return nil, err
	}
	if err := r.process.Hello.CanGoWithout(opts.Without...); err != nil {
		return nil, err
	}
	req.Calls = r.process.Hello.Has(protocol.FeatureCalls)
	recorder := newRecorder(r.process.Hello, req, settled, &opts)

	limited, cancel := opts.withDeadline(ctx)
	defer cancel()
	limited, stopper := watchForStop(limited, &opts)
	req.StopFile = stopper.file
	handler := newHandler(limited, program.Dir, &opts, r.process.Idle, recorder, each)
	req.RequireConfinement = handler.requiredLevel()
	var reply struct { // to either op
		protocol.RunReply
		Tests int `json:"tests"`
	}
	err = r.send(limited, req, &reply, handler.handle)
	closeErr := handler.close()
	stopped := stopper.finish(err, &reply.Document)

	switch {
	case errors.As(err, new(notStartedError)):
		return nil, err
	case err != nil:
		end, callerErr := opts.killedBy(ctx, err)
		result := &Result{Status: end.status, Problems: []protocol.Problem{problem(end.why, 0)}}
		return result, cmp.Or(callerErr, recorder.completeKilled(result, end, stopped))
	case reply.Invalid != "": // a link was changed since the budget was settled
		return nil, &BudgetError{Reason: reply.Invalid}
	}
	handler.rewordRefusal(reply.Document.Error)
	result := resultOf(&reply.Document)
	result.Tests, result.Calls = reply.Tests, reply.Calls
	return result, cmp.Or(recorder.complete(result, reply.Receipt, stopped), closeErr)
}

// resultOf returns the Result of a program that ended by itself.
func resultOf(d *protocol.Document) *Result {
	result := &Result{Status: *cmp.Or(d.Exit, new(1)), Problems: d.Problems()}
	if d.Stopped != nil && d.StoppedBy != nil {
		why := lang.SizeLimit(*d.Stopped)
		if *d.StoppedBy == "steps" {
			why = lang.StepLimit(*d.Stopped)
		}
		result.Problems = []protocol.Problem{problem(why, *d.Stopped)}
	}
	return result
}

// An ending is how a receipt records a run that was killed.
type ending struct {
	why     lang.Message
	outcome string
	status  int
}

// killedBy explains the error that cut a run short, and returns it again if it
// is the caller's to deal with.
func (o *Options) killedBy(ctx context.Context, err error) (ending, error) {
	switch {
	case errors.Is(err, errDeadline):
		return ending{lang.Deadline(o.Timeout), "timeout", 124}, nil
	case errors.Is(err, errGraceOver):
		return ending{lang.Killed(), "failed", 1}, nil
	case o.MaxMemoryMB > 0 && outOfMemory(err):
		return ending{lang.MemoryCap(o.MaxMemoryMB), "out_of_memory", 1}, nil
	case ctx.Err() != nil:
		return ending{lang.Killed(), "failed", 1}, err
	case errors.Is(err, client.ErrExited), errors.Is(err, client.ErrGarbled):
		return ending{lang.BrokenOff(err.Error()), "failed", 1}, nil
	}
	return ending{lang.BrokenOff(err.Error()), "failed", 1}, err
}

func problem(m lang.Message, line int) protocol.Problem {
	return protocol.Problem{Code: m.Code, Message: m.Text, Fixes: m.Fixes, Line: line}
}

// admit settles the budget of req, and holds it to maxAllow.
func (r *Runtime) admit(ctx context.Context, req protocol.Request, maxAllow *string) (*protocol.BudgetReply, error) {
	settled, err := r.settle(ctx, &protocol.Request{
		Op: protocol.OpBudget, Dir: req.Dir, Home: req.Home, Within: maxAllow,
		Allow: req.Allow, Deny: req.Deny, Profile: req.Profile, ProfileFile: req.ProfileFile,
		Manifest: req.Manifest, Executor: req.Executor, Ceilings: req.Ceilings,
	})
	switch {
	case err != nil:
		return nil, err
	case settled.Outside != "":
		return nil, &BudgetError{fmt.Sprintf("the budget is not within '%s': %s", *maxAllow, settled.Outside), true}
	}
	return settled, r.ready(ctx)
}
