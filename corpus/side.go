package corpus

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"lockstep/gate"
	"lockstep/internal/client"
	"lockstep/internal/jsonspan"
	"lockstep/protocol"
)

// A Side is a command that speaks the exec protocol.
type Side struct {
	Command []string
	// Label stands for the command in reports.
	Label string
}

// stageOf gives, for each op that a side must offer, the stage of its reply.
var stageOf = []struct {
	op    protocol.Op
	stage gate.Stage
}{
	{protocol.OpParse, parsers},
	{protocol.OpCheck, checks},
	{protocol.OpBudget, budgets},
	{protocol.OpTables, tables},
	{protocol.OpRun, runs},
}

// Start starts the command, and fails if it does not offer every op.
func (s Side) Start(ctx context.Context) (gate.Session[protocol.Request], error) {
	process, err := client.Start(ctx, s.Command)
	if err != nil {
		return nil, err
	}
	for _, need := range stageOf {
		if !process.Offers(need.op) {
			process.Kill()
			return nil, fmt.Errorf("it does not offer the op %q, so the %s cannot be compared", need.op, need.stage)
		}
	}
	return &session{Process: process, label: s.Label}, nil
}

type session struct {
	*client.Process
	label string
}

func (s *session) Identity() gate.Identity {
	return gate.Identity{Name: s.Hello.Name, Version: s.Hello.Version, Command: s.label}
}

// Observe sends req and sorts every byte of the reply into a stage.
//
// A run with no limits goes as it does for a user: the side asks for each line
// of input, where otherwise the request carries it all.
func (s *session) Observe(ctx context.Context, dir string, req protocol.Request) (gate.Observation, error) {
	req.Dir = dir
	t := transcript{op: req.Op, seen: gate.Observation{}}
	if req.Input != nil && req.Steps == nil && req.Size == nil {
		t.input, req.Input = *req.Input, nil
	}
	err := s.Do(ctx, &req, t.take)
	if errors.Is(err, client.ErrGarbled) {
		err = garbled{err}
	}
	return t.seen, err
}

// garbled marks an error as a gate.ErrGarbled without changing what it says.
type garbled struct{ error }

func (garbled) Is(target error) bool { return target == gate.ErrGarbled }

// maxTranscript bounds what a side may write before its end frame. A run under
// the default limits writes under a tenth of it.
const maxTranscript = 512 << 20

// A transcript collects the frames of one reply.
type transcript struct {
	op    protocol.Op
	input string // what is left to answer "read" and "ask" with
	seen  gate.Observation
	size  int
}

// receiptStandIn holds the receipt's place in the runs stage.
const receiptStandIn = `"(in the receipts)"`

func (t *transcript) take(f client.Frame) (*string, error) {
	switch f.Kind {
	case client.End:
		return nil, t.end(f)
	case client.Event:
		t.write(streams, f.Raw)
	default:
		t.write(runs, f.Raw)
		// The stream keeps the frame's place, so that their order is compared too.
		t.write(streams, []byte(`"`+f.Kind+`"`))
	}
	if t.size += len(f.Raw); t.size > maxTranscript {
		return nil, fmt.Errorf("%w: it wrote more than %d MiB in one reply", client.ErrGarbled, maxTranscript>>20)
	}
	if f.Kind != client.Read && f.Kind != client.Ask {
		return nil, nil
	}
	for line := range strings.Lines(t.input) {
		t.input = t.input[len(line):]
		return client.Answer(f.Kind, line), nil
	}
	return nil, nil
}

func (t *transcript) end(f client.Frame) error {
	// Two sides that both refuse a request have compared nothing.
	if bytes.HasPrefix(f.Body, []byte(`{"rejected":`)) {
		return fmt.Errorf("%w: it rejected the request: %.500s", client.ErrGarbled, f.Body)
	}
	if t.op == protocol.OpRun {
		for _, span := range jsonspan.Find(f.Raw, []string{"end", "receipt"}) {
			t.write(receipts, f.Raw[span.Start:span.End])
			t.write(runs, f.Raw[:span.Start], []byte(receiptStandIn), f.Raw[span.End:])
			return nil
		}
	}
	for _, reply := range stageOf {
		if reply.op == t.op {
			t.write(reply.stage, f.Raw)
		}
	}
	return nil
}

// write adds one line, made of parts, to a stage.
func (t *transcript) write(stage gate.Stage, parts ...[]byte) {
	text := t.seen[stage]
	for _, part := range parts {
		text = append(text, part...)
	}
	t.seen[stage] = append(text, '\n')
}
