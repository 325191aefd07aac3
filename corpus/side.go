package corpus

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"lockstep/gate"
	"lockstep/internal/sabline/client"
	"lockstep/protocol"
)

// A Request is what a [Side] is asked. In its budgets, arguments, environment
// and directories, gate.RootMark stands for the directory of the trial.
type Request struct {
	protocol.Request
	// Answers are what the host gives to tool and Python calls, in order.
	Answers []protocol.Answer

	origin   *Input // in a case's first trial
	prepared *prepared
}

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
	p := &prepared{sent: r.in(dir)}
	if r.Input != nil && r.Steps == nil && r.Size == nil {
		p.input, p.sent.Input = *r.Input, nil
	}
	p.encoded, r.prepared = client.Encode(p.sent), p
}

// in returns the request as it is sent for a trial in dir.
func (r Request) in(dir string) *protocol.Request {
	fill := func(text string) string { return strings.ReplaceAll(text, gate.RootMark, dir) }
	req := &r.Request
	req.Dir, req.Home, req.ImportRoot = dir, fill(req.Home), fill(req.ImportRoot)
	for _, budget := range []**string{&req.Allow, &req.Meet, &req.Within} {
		if *budget != nil {
			*budget = new(fill(**budget))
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

// A Side is a command that speaks the exec protocol.
type Side struct {
	Command []string
	// Label stands for the command in reports.
	Label string
	// Waived are the ops that it may lack.
	Waived []protocol.Op
}

// Ops returns the ops that a side must offer, unless they are waived.
func Ops() []protocol.Op { return slices.Sorted(maps.Keys(stageOf)) }

// stageOf gives, for each op, the stage of its reply.
var stageOf = map[protocol.Op]gate.Stage{
	protocol.OpParse:  parsers,
	protocol.OpCheck:  checks,
	protocol.OpBudget: budgets,
	protocol.OpTables: tables,
	protocol.OpRun:    runs,
	protocol.OpTest:   tests,
}

func replyStage(req *protocol.Request) gate.Stage {
	if req.Op == protocol.OpBudget && len(req.Ceilings) > 0 {
		return ceilings
	}
	return stageOf[req.Op]
}

// Start starts the command, and fails if it lacks an op that is not waived.
func (s Side) Start(ctx context.Context) (gate.Session[Request], error) {
	process, err := client.Start(ctx, s.Command)
	if err != nil {
		return nil, err
	}
	for _, op := range Ops() {
		if !process.Offers(op) && !slices.Contains(s.Waived, op) {
			process.Kill()
			return nil, fmt.Errorf("it does not offer the op %q, so the %s cannot be compared", op, stageOf[op])
		}
	}
	web, err := startStandIn()
	if err != nil {
		process.Kill()
		return nil, fmt.Errorf("starting its stand-in server: %w", err)
	}
	return &session{process: process, web: web, label: s.Label}, nil
}

type session struct {
	process *client.Process
	web     *standIn
	label   string

	reply transcript
	files lister
}

func (s *session) Identity() gate.Identity {
	return gate.Identity{Name: s.process.Hello.Name, Version: s.process.Hello.Version, Command: s.label}
}

func (s *session) Close() error {
	s.web.close()
	return s.process.Close()
}

// Observe sends a request and sorts every byte of the reply into a stage.
func (s *session) Observe(ctx context.Context, dir string, request Request) (gate.Observation, error) {
	if !s.process.Offers(request.Op) {
		return nil, gate.ErrWaived
	}
	if request.prepared == nil {
		request.Prepare(dir)
	}
	s.reply.begin(request.prepared.sent)
	host := scriptedHost{web: s.web, input: request.prepared.input, answers: request.Answers}
	err := s.process.DoEncoded(ctx, request.prepared.encoded, func(f client.Frame) (protocol.Response, error) {
		if err := s.reply.take(f); err != nil {
			return protocol.Response{}, err
		}
		return host.respond(ctx, f)
	})
	if errors.Is(err, client.ErrGarbled) {
		return nil, garbled{err}
	}
	if err != nil {
		return nil, err
	}
	seen := s.reply.seen()
	if request.Runs() {
		seen[files], err = s.files.list(dir)
	}
	return seen, err
}

// garbled marks an error as a gate.ErrGarbled without changing what it says.
type garbled struct{ error }

func (garbled) Is(target error) bool { return target == gate.ErrGarbled }
