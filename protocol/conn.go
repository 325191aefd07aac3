package protocol

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"lockstep/internal/sys/jsonspan"
)

// ErrHostGone reports that the host went away in the middle of a request.
var ErrHostGone = errors.New("the host closed the connection in the middle of a request")

// maxText is the most text, in bytes, that one "out" or "err" frame carries.
const maxText = 1 << 20

// A Conn is a running program's line to its host.
//
// An error from any method means that the host is gone. The runtime should
// abandon the run; whatever it then returns is dropped.
type Conn struct {
	r       *Reader
	w       *writer
	input   *string // what is left of the request's input, if it had one
	stream  bool
	last    bool // the process exits after this request
	scratch []byte
	err     error

	stopFile string
	looked   time.Time // when stopFile was last found absent
}

// begin readies c, and the process, for req.
func (c *Conn) begin(req *Request) {
	c.stream = req.Stream && req.Op == OpRun
	c.last = req.IsLast()
	if req.Input != nil {
		c.input = new(*req.Input)
	}
	if req.StopFile != "" {
		c.stopFile = req.onDisk(req.StopFile)
	}
	if req.MemoryCap > 0 {
		stayWithin(req.MemoryCap)
		c.w.eager = true
	}
}

// Out writes text to the program's standard output. It does not keep text.
func (c *Conn) Out(text string) error { return c.text("out", text) }

// Err writes text to the program's standard error. It does not keep text.
func (c *Conn) Err(text string) error { return c.text("err", text) }

func (c *Conn) text(kind, text string) error {
	for text != "" && c.err == nil {
		n := min(len(text), maxText)
		for n < len(text) && n > maxText-utf8.UTFMax && !utf8.RuneStart(text[n]) {
			n--
		}
		c.err = c.w.write(kind, c.quote(text[:n]))
		text = text[n:]
	}
	return c.err
}

// quote returns text, which is not empty, as a JSON string that is good until the next call.
func (c *Conn) quote(text string) []byte {
	if end := len(text) - 1; text[end] == '\n' { // most lines need no other escape
		c.scratch = append(append(c.scratch[:0], '"'), text[:end]...)
		if jsonspan.IsPlain(c.scratch[1:]) {
			c.scratch = append(c.scratch, `\n"`...)
			return c.scratch
		}
	}
	// AppendQuote fails only to say that it replaced invalid UTF-8.
	c.scratch, _ = jsontext.AppendQuote(c.scratch[:0], text)
	return EscapeToASCII(c.scratch)
}

// Event sends one event of the audit stream, encoded by [Marshal], if the
// request asked for the stream.
func (c *Conn) Event(event any) error {
	if !c.stream {
		return c.err
	}
	return c.send("event", event)
}

// Confined tells the host at once what came of the run's policy, so that it
// knows even if the run is killed.
func (c *Conn) Confined(confinement Confinement) error {
	if c.send("confined", confinement) == nil {
		c.err = c.w.flush()
	}
	return c.err
}

// Verdict tells the host how a test ended.
func (c *Conn) Verdict(verdict Verdict) error { return c.send("test", verdict) }

// ReadLine returns the next line of standard input with its line feed, if it
// has one. It returns "" at the end of input.
func (c *Conn) ReadLine() (string, error) {
	if c.input != nil {
		return c.cutLine(), c.err
	}
	line, _, err := c.askForLine("read", "line")
	return line, err
}

// Ask shows prompt and one space, then returns the next line of standard input
// without its line feed. At the end of input, ok is false.
func (c *Conn) Ask(prompt string) (line string, ok bool, err error) {
	if c.input != nil {
		line = c.cutLine()
		return strings.TrimSuffix(line, "\n"), line != "", c.Out(prompt + " ")
	}
	return c.askForLine("ask", prompt)
}

// cutLine takes the next line, with its line feed, off the request's input.
func (c *Conn) cutLine() string {
	for line := range strings.Lines(*c.input) {
		*c.input = (*c.input)[len(line):]
		return line
	}
	return ""
}

// askForLine sends a frame that a line answers. An answer of any other shape is
// the end of input.
func (c *Conn) askForLine(kind, value string) (line string, ok bool, err error) {
	if response := c.exchange(kind, value); response.Line != nil {
		return *response.Line, true, nil
	}
	return "", false, c.err
}

// Call has the host do a piece of work that the runtime has already allowed.
func (c *Conn) Call(call Call) (Answer, error) {
	if response := c.exchange("call", call); response.Answer != nil {
		return *response.Answer, nil
	}
	if c.err == ErrFrameTooLong { // nothing was sent, so the run can go on
		c.err = nil
		return Answer{Fail: ErrFrameTooLong.Error()}, nil
	}
	return Answer{Fail: "the host's answer is malformed"}, c.err
}

// exchange sends a frame and waits for the response, which is empty if it is
// malformed or never comes.
func (c *Conn) exchange(kind string, value any) (response Response) {
	if c.send(kind, value) == nil {
		c.err = c.w.flush()
	}
	if c.err != nil {
		return Response{}
	}
	frame, err := c.r.Next()
	if err != nil {
		c.err = fmt.Errorf("%w: %w", ErrHostGone, err)
	}
	if err != nil || json.Unmarshal(frame, &response, jsontext.AllowInvalidUTF8(true)) != nil {
		return Response{}
	}
	return response
}

func (c *Conn) send(kind string, value any) error {
	if c.err != nil {
		return c.err
	}
	var encoded []byte
	if encoded, c.err = Marshal(value); c.err == nil {
		c.err = c.w.write(kind, encoded)
	}
	return c.err
}
