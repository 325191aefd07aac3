package stage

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

// A Transcript collects the frames of one reply.
// It keeps its buffers from one reply to the next.
type Transcript struct {
	req    *protocol.Request
	stages map[gate.Stage]*bytes.Buffer
	size   int
}

// Begin readies t for the reply to req. It drops its buffers if the last was large.
func (t *Transcript) Begin(req *protocol.Request) {
	if t.stages == nil || t.size > 1<<20 {
		t.stages = map[gate.Stage]*bytes.Buffer{}
	}
	for _, text := range t.stages {
		text.Reset()
	}
	t.req = req
	t.size = 0
}

// Seen returns a copy of what has been written.
func (t *Transcript) Seen() gate.Observation {
	seen := gate.Observation{}
	for s, text := range t.stages {
		if text.Len() > 0 {
			seen[s] = bytes.Clone(text.Bytes())
		}
	}
	return seen
}

// Take adds the next frame. An error wraps [client.ErrGarbled].
func (t *Transcript) Take(f client.Frame) error {
	switch {
	case f.Kind == client.End:
		return t.end(f)
	case t.req.Op == protocol.OpTest: // which has no stream to keep the frames' order
		t.write(Tests, f.Raw)
	case f.Kind == client.Event:
		if t.size == 0 { // the start
			t.noteMisformed(f.Raw)
		}
		t.write(Streams, f.Raw)
	case f.Kind == client.Call:
		t.write(Calls, f.Raw)
	default:
		t.write(Runs, f.Raw)
	}
	if t.req.Op == protocol.OpRun && f.Kind != client.Event {
		// The stream keeps the frame's place, so that their order is compared too.
		t.write(Streams, []byte(`"`), []byte(f.Kind), []byte(`"`))
	}
	t.size += len(f.Raw)
	if t.size > maxTranscript {
		return fmt.Errorf("%w: it wrote more than %d MiB in one reply", client.ErrGarbled, maxTranscript>>20)
	}
	return nil
}

// ownStage gives the field of an op's reply that is a stage of its own.
var ownStage = map[protocol.Op]struct {
	field string
	stage gate.Stage
}{
	protocol.OpCheck:  {"audit", Audits},
	protocol.OpBudget: {"os_policy", Policies},
	protocol.OpRun:    {"receipt", Receipts},
}

func (t *Transcript) end(f client.Frame) error {
	// Two sides that both refuse a request have compared nothing.
	if bytes.HasPrefix(f.Body, []byte(`{"rejected":`)) {
		return fmt.Errorf("%w: it rejected the request: %.500s", client.ErrGarbled, f.Body)
	}
	rest := [][]byte{f.Raw}
	if part, ok := ownStage[t.req.Op]; ok {
		if spans := jsonspan.Find(f.Raw, []string{"end", part.field}); len(spans) > 0 {
			t.write(part.stage, f.Raw[spans[0].Start:spans[0].End])
			if part.stage == Receipts {
				t.noteMisformed(f.Raw[spans[0].Start:spans[0].End])
			}
			rest = [][]byte{f.Raw[:spans[0].Start], []byte("null"), f.Raw[spans[0].End:]}
		}
	}
	t.write(OfReply(t.req), rest...)
	return nil
}

// write adds one line, made of parts, to a stage.
func (t *Transcript) write(s gate.Stage, parts ...[]byte) {
	text := t.stages[s]
	if text == nil {
		text = new(bytes.Buffer)
		t.stages[s] = text
	}
	for _, part := range parts {
		text.Write(part)
	}
	text.WriteByte('\n')
}
