package corpus

import (
	"bytes"
	"fmt"

	"lockstep/gate"
	"lockstep/internal/sabline/client"
	"lockstep/internal/sys/jsonspan"
	"lockstep/protocol"
)

// maxTranscript bounds what a side may write before its end frame. A run under
// the default limits writes under a tenth of it.
const maxTranscript = 512 << 20

// A transcript collects the frames of one reply.
// It keeps its buffers from one reply to the next.
type transcript struct {
	req    *protocol.Request
	stages map[gate.Stage]*bytes.Buffer
	size   int
}

// begin forgets the last reply, and the buffers of one that was large.
func (t *transcript) begin(req *protocol.Request) {
	if t.stages == nil || t.size > 1<<20 {
		t.stages = map[gate.Stage]*bytes.Buffer{}
	}
	for _, text := range t.stages {
		text.Reset()
	}
	t.req, t.size = req, 0
}

// seen returns a copy of what has been written.
func (t *transcript) seen() gate.Observation {
	seen := gate.Observation{}
	for stage, text := range t.stages {
		if text.Len() > 0 {
			seen[stage] = bytes.Clone(text.Bytes())
		}
	}
	return seen
}

func (t *transcript) take(f client.Frame) error {
	switch {
	case f.Kind == client.End:
		return t.end(f)
	case t.req.Op == protocol.OpTest: // which has no stream to keep the frames' order
		t.write(tests, f.Raw)
	case f.Kind == client.Event:
		t.write(streams, f.Raw)
	case f.Kind == client.Call:
		t.write(calls, f.Raw)
	default:
		t.write(runs, f.Raw)
	}
	if t.req.Op == protocol.OpRun && f.Kind != client.Event {
		// The stream keeps the frame's place, so that their order is compared too.
		t.write(streams, []byte(`"`), []byte(f.Kind), []byte(`"`))
	}
	if t.size += len(f.Raw); t.size > maxTranscript {
		return fmt.Errorf("%w: it wrote more than %d MiB in one reply", client.ErrGarbled, maxTranscript>>20)
	}
	return nil
}

// lifted gives the field of an op's reply that is a stage of its own.
var lifted = map[protocol.Op]struct {
	field string
	stage gate.Stage
}{
	protocol.OpCheck:  {"audit", audits},
	protocol.OpBudget: {"os_policy", policies},
	protocol.OpRun:    {"receipt", receipts},
}

func (t *transcript) end(f client.Frame) error {
	// Two sides that both refuse a request have compared nothing.
	if bytes.HasPrefix(f.Body, []byte(`{"rejected":`)) {
		return fmt.Errorf("%w: it rejected the request: %.500s", client.ErrGarbled, f.Body)
	}
	rest := [][]byte{f.Raw}
	if part, ok := lifted[t.req.Op]; ok {
		if spans := jsonspan.Find(f.Raw, []string{"end", part.field}); len(spans) > 0 {
			t.write(part.stage, f.Raw[spans[0].Start:spans[0].End])
			rest = [][]byte{f.Raw[:spans[0].Start], []byte("null"), f.Raw[spans[0].End:]}
		}
	}
	t.write(replyStage(t.req), rest...)
	return nil
}

// write adds one line, made of parts, to a stage.
func (t *transcript) write(stage gate.Stage, parts ...[]byte) {
	text := t.stages[stage]
	if text == nil {
		text = new(bytes.Buffer)
		t.stages[stage] = text
	}
	for _, part := range parts {
		text.Write(part)
	}
	text.WriteByte('\n')
}
