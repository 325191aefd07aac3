package client

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"lockstep/internal/sys/jsonspan"
	"lockstep/protocol"
)

// A Kind is the one key of a frame.
type Kind string

// The kinds of frame that a runtime writes.
const (
	Hello Kind = "hello"
	Out   Kind = "out"
	Err   Kind = "err"
	Read  Kind = "read"
	Ask   Kind = "ask"
	Call  Kind = "call"
	Event Kind = "event"
	End   Kind = "end"

	Confined Kind = "confined"
	Test     Kind = "test"
)

var (
	textKinds   = []Kind{Out, Err, Read, Ask}
	objectKinds = []Kind{Call, Event, End, Hello, Confined, Test}
)

// A Frame is one line from a runtime. Its bytes are good until the next is read.
type Frame struct {
	Kind Kind
	Raw  []byte // the whole line, without its line feed
	Body []byte // the value of its key

	plainLine bool // whether Body is a text whose only escape is a line feed at its end
}

// Text returns the body of an Out, Err, Read or Ask frame, appended to dst.
func (f Frame) Text(dst []byte) []byte {
	if f.plainLine {
		return append(append(dst, f.Body[1:len(f.Body)-len(`\n"`)]...), '\n')
	}
	dst, _ = jsontext.AppendUnquote(dst, f.Body) // the body was validated as a string
	return dst
}

// Call returns the body of a Call frame.
func (f Frame) Call() (call protocol.Call, err error) {
	if json.Unmarshal(f.Body, &call) != nil || call.HTTP == nil && call.Tool == nil && call.Python == nil {
		return call, garbled("this is no call", f.Raw)
	}
	return call, nil
}

// readFrame reads a line, and checks that it is a frame.
func readFrame(lines *protocol.Reader) (Frame, error) {
	line, err := lines.Next()
	if errors.Is(err, protocol.ErrFrameTooLong) {
		return Frame{}, fmt.Errorf("%w: %w", ErrGarbled, err)
	}
	if err != nil {
		return Frame{}, err
	}
	frame, ok := parse(line)
	if !ok {
		return Frame{}, garbled("this line is no frame", line)
	}
	return frame, nil
}

// parse accepts an object with one known key, whose value is of the right type.
func parse(line []byte) (Frame, bool) {
	if rest, ok := bytes.CutPrefix(line, []byte(`{"out":"`)); ok { // as most lines do
		if text, ok := bytes.CutSuffix(rest, []byte(`\n"}`)); ok && jsonspan.IsPlain(text) {
			return Frame{Kind: Out, Raw: line, Body: line[len(`{"out":`) : len(line)-1], plainLine: true}, true
		}
	}
	key, body, ok := jsonspan.Sole(line)
	if !ok {
		return Frame{}, false
	}
	var kinds []Kind
	switch body[0] {
	case '"':
		kinds = textKinds
	case '{':
		kinds = objectKinds
	}
	for _, kind := range kinds {
		if string(kind) == string(key) {
			return Frame{Kind: kind, Raw: line, Body: body}, true
		}
	}
	return Frame{}, false
}

// garbled reports a line that breaks the protocol, and quotes its start.
func garbled(why string, line []byte) error {
	return fmt.Errorf("%w: %s: %.200q", ErrGarbled, why, line)
}

// Line turns a line of input, with its line feed if it has one, into the
// response to a Read or an Ask. The empty line is the end of input.
func Line(kind Kind, line string) protocol.Response {
	if line == "" {
		return protocol.Response{}
	}
	if kind == Ask {
		line = strings.TrimSuffix(line, "\n")
	}
	return protocol.Response{Line: &line}
}
