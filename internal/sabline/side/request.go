package side

import (
	"maps"
	"slices"
	"strings"

	"lockstep/gate"
	"lockstep/internal/sabline/client"
	"lockstep/protocol"
)

// A Case is a case for sides that speak the exec protocol.
type Case = gate.Case[Request]

// A Trial is a request, with how to judge the reply.
type Trial = gate.Trial[Request]

// A Request is what a [Side] is asked. In its budgets, arguments, environment
// and directories, gate.RootMark stands for the directory of the trial.
type Request struct {
	protocol.Request
	// Answers are what the host gives to tool and Python calls, in order.
	Answers []protocol.Answer
	// Lighter, if set, is sent in place of this request to a side whose greeting
	// does not list [InPlace]. Two replies may then differ, so only laws can judge them.
	Lighter *Request

	origin   *Input // in a case's first trial
	prepared *prepared
}

// InPlace is the optimisation by which a runtime says that an update need not
// copy the list, map or text that it changes.
const InPlace = "in-place"

// A prepared request is one for a certain directory.
type prepared struct {
	sent    *protocol.Request
	encoded client.Encoded
	input   string // what the side has to ask for
}

// Prepare encodes r for a trial in dir. Later changes to r have no effect.
//
// A run with no limits goes as it does for a user: the side asks for each line
// of input, where otherwise the request carries it all.
func (r *Request) Prepare(dir string) {
	p := &prepared{sent: r.sentFrom(dir)}
	if r.Input != nil && r.Steps == nil && r.Size == nil {
		p.input = *r.Input
		p.sent.Input = nil
	}
	p.encoded = client.Encode(p.sent)
	r.prepared = p
}

// sentFrom returns the request as it is sent for a trial in dir.
func (r Request) sentFrom(dir string) *protocol.Request {
	fill := func(text string) string { return strings.ReplaceAll(text, gate.RootMark, dir) }
	req := &r.Request
	req.Dir, req.Home, req.ImportRoot = dir, fill(req.Home), fill(req.ImportRoot)
	for _, budget := range []**string{&req.Allow, &req.Meet, &req.Within} {
		if *budget != nil {
			*budget = new(fillBudget(**budget, dir))
		}
	}
	req.Args, req.Env = slices.Clone(req.Args), maps.Clone(req.Env)
	for i, arg := range req.Args {
		req.Args[i] = fill(arg)
	}
	for name, value := range req.Env {
		req.Env[name] = fill(value)
	}
	return req
}

// budgeted returns a request that has the budget and all that bounds it.
func (in *Input) budgeted(op protocol.Op) Request {
	req := protocol.Request{Op: op, Allow: in.Allow, Deny: in.Deny, Profile: in.Profile, Executor: in.Executor, Home: gate.RootMark + "/home"}
	if in.ProfileFile != "" {
		req.ProfileFile = new(in.File(in.ProfileFile))
	}
	if in.Manifest != "" {
		req.Manifest = new(in.File(in.Manifest))
	}
	for _, name := range in.Ceilings {
		req.Ceilings = append(req.Ceilings, in.File(name))
	}
	return Request{Request: req}
}

// BudgetRequest returns the request that settles in's budget.
func (in *Input) BudgetRequest() Request {
	req := in.budgeted(protocol.OpBudget)
	req.Meet, req.Within = in.Meet, in.Within
	return req
}

// frozenTime is the clock of every run, 2027-01-04T08:30:00Z.
const frozenTime = 1799051400

// RunRequest returns the request that runs in's program, or its tests. Confinement
// is turned off, so nothing in the reply depends on the kernel.
func (in *Input) RunRequest() Request {
	req := in.budgeted(protocol.OpRun)
	req.Path, req.Sources, req.ImportRoot = in.Entry, in.Sources, in.ImportRoot
	req.Args, req.Input, req.Env, req.Answers = in.Args, new(in.Stdin), in.Env, in.Answers
	req.Seed, req.FreezeTime = in.Seed, new(int64(frozenTime))
	req.Steps, req.Size, req.MaxRead = new(in.Steps), new(in.Size), in.MaxRead
	req.Stream = true
	req.StopFile, req.RequireConfinement = in.StopFile, in.RequireConfinement
	if !in.OmitConfine {
		req.Confine = new(false)
	}
	if in.Test {
		req.Op = protocol.OpTest
	}
	return req
}
