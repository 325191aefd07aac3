// Package toolsdoor is the runner's end of sabline.tools-door/1, by which another
// program serves a run's tools over its standard input and output.
package toolsdoor

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"lockstep/internal/sys/userfile"
	"lockstep/protocol"
)

const (
	name     = "sabline.tools-door/1"
	maxReply = 1 << 20 // bytes in a line, without its ending
)

// A Door writes a run's events and reads the replies to its calls. It is also
// the io.Writer for the program's standard output.
type Door struct {
	in       *bufio.Scanner
	out      io.Writer
	timeout  time.Duration
	fragment []byte // output that has no line feed yet
}

// Open writes the first event. timeout bounds the wait for each reply.
func Open(in io.Reader, out io.Writer, timeout time.Duration, budget string, tools []string) (*Door, error) {
	d := &Door{in: bufio.NewScanner(in), out: out, timeout: timeout}
	d.in.Buffer(nil, maxReply+len("\r\n"))
	return d, d.send(struct {
		Event    string   `json:"event"`
		Protocol string   `json:"protocol"`
		Sabline  string   `json:"sabline"`
		Budget   string   `json:"budget"`
		Tools    []string `json:"tools"`
	}{"ready", name, protocol.Release, budget, tools})
}

type output struct {
	Event   string `json:"event"`
	Text    string `json:"text"`
	Partial bool   `json:"partial,omitzero"`
}

// Write sends an event for each line that text completes.
func (d *Door) Write(text []byte) (int, error) {
	for piece := range bytes.Lines(text) {
		line, ended := bytes.CutSuffix(append(d.fragment, piece...), []byte("\n"))
		if !ended {
			d.fragment = line
			continue
		}
		d.fragment = line[:0]
		if err := d.send(output{"output", string(line), false}); err != nil {
			return 0, err
		}
	}
	return len(text), nil
}

// Call sends a call, and returns the line that comes back. After an error the
// Door may only be closed.
func (d *Door) Call(ctx context.Context, call protocol.ToolCall) (reply string, err error) {
	err = d.sendAfterOutput(struct {
		Event     string         `json:"event"`
		ID        int            `json:"id"`
		Tool      string         `json:"tool"`
		Arguments jsontext.Value `json:"arguments"`
	}{"call", call.ID, call.Name, jsontext.Value(call.Arguments)})
	if err != nil {
		return "", err
	}
	// Nothing can interrupt a Reader, so a read that is given up is left behind.
	scanned := make(chan bool, 1)
	go func() { scanned <- d.in.Scan() }()
	select {
	case <-ctx.Done():
		return "", context.Cause(ctx)
	case <-time.After(d.timeout):
		return "", fmt.Errorf("no reply within %v", d.timeout)
	case ok := <-scanned:
		switch {
		case errors.Is(d.in.Err(), bufio.ErrTooLong), ok && len(d.in.Bytes()) > maxReply:
			return "", fmt.Errorf("the reply is longer than %d MiB", maxReply>>20)
		case !ok:
			return "", errors.New("the input closed")
		case userfile.IsUTF16(d.in.Bytes()):
			return "", errors.New("the reply is UTF-16, and must be UTF-8")
		case len(bytes.TrimSpace(d.in.Bytes())) == 0:
			return "", errors.New("the reply is a blank line")
		}
		return string(userfile.Clean(d.in.Bytes())), nil
	}
}

// Close writes the last event, with the tool ceiling of the run's receipt if
// there is one.
func (d *Door) Close(status int, receipt []byte) error {
	var statement struct {
		Predicate struct {
			ToolCeiling jsontext.Value `json:"tool_ceiling"`
		} `json:"predicate"`
	}
	if receipt != nil {
		if err := json.Unmarshal(receipt, &statement); err != nil {
			return err
		}
	}
	return d.sendAfterOutput(struct {
		Event   string         `json:"event"`
		Status  int            `json:"status"`
		Ceiling jsontext.Value `json:",embed"`
	}{"exit", status, statement.Predicate.ToolCeiling})
}

func (d *Door) sendAfterOutput(event any) error {
	if fragment := string(d.fragment); fragment != "" {
		d.fragment = nil
		if err := d.send(output{"output", fragment, true}); err != nil {
			return err
		}
	}
	return d.send(event)
}

// send writes an event on one line of ASCII. The keys of a call's arguments
// stay in the program's order.
func (d *Door) send(event any) error {
	line, err := json.Marshal(event)
	if err == nil {
		_, err = d.out.Write(append(protocol.EscapeToASCII(line), '\n'))
	}
	return err
}
