package mcpdoor

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"lockstep/internal/sys/userfile"
)

// A connection carries JSON-RPC messages, a line each. It stands in for the SDK's
// own, which ends the session at a malformed line and answers a cancelled call.
type connection struct {
	in       io.Reader
	maxLine  int64
	messages chan jsonrpc.Message
	ended    context.Context // its cause is why no more messages will come
	end      context.CancelCauseFunc

	mu    sync.Mutex // guards the rest
	out   io.Writer
	calls map[jsonrpc.ID]*call // those that the server has yet to answer
}

type call struct {
	reply     *reply
	cancelled bool
}

// A reply is what is owed for one line. That of a batch is sent once it is whole.
type reply struct {
	isBatch bool
	missing int // how many of the line's messages are still to be dealt with
	answers [][]byte
}

// Connect starts reading. It makes a connection its own [mcp.Transport].
func (c *connection) Connect(ctx context.Context) (mcp.Connection, error) {
	c.messages = make(chan jsonrpc.Message)
	c.calls = map[jsonrpc.ID]*call{}
	c.ended, c.end = context.WithCancelCause(ctx)
	go func() { c.end(c.readLines()) }()
	return c, nil
}

func (c *connection) SessionID() string { return "" }

// Close ends the session. Nothing can interrupt a Reader, so a read may be left behind.
func (c *connection) Close() error {
	c.end(io.EOF)
	return nil
}

func (c *connection) Read(context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-c.messages:
		return message, nil
	case <-c.ended.Done():
		return nil, context.Cause(c.ended)
	}
}

func (c *connection) readLines() error {
	limited := &io.LimitedReader{R: c.in}
	lines := bufio.NewReader(limited)
	for {
		limited.N = c.maxLine
		line, err := lines.ReadBytes('\n')
		switch {
		case userfile.IsUTF16(line):
			return errors.New("the input is UTF-16, and must be UTF-8")
		case err != nil && limited.N == 0:
			return fmt.Errorf("a line of input is longer than the limit of %d MiB", c.maxLine>>20)
		}
		if err := c.takeLine(bytes.TrimSpace(userfile.Clean(line))); err != nil {
			return err
		}
		if err != nil {
			return err
		}
	}
}

// takeLine passes the messages of a line to the server.
func (c *connection) takeLine(line []byte) error {
	if len(line) == 0 {
		return nil
	}
	var texts []json.RawMessage
	isBatch := line[0] == '[' && json.Unmarshal(line, &texts) == nil && len(texts) > 0
	if !isBatch {
		texts = []json.RawMessage{line}
	}
	r := &reply{isBatch: isBatch, missing: len(texts)}
	for _, text := range texts {
		message, err := c.admit(text, r)
		if err != nil {
			return err
		}
		if message == nil {
			continue
		}
		select {
		case c.messages <- message:
		case <-c.ended.Done():
			return io.EOF
		}
	}
	return nil
}

// admit decodes a message and notes what answer is owed for it. If it is
// malformed, admit answers it and returns nil. The error is that of a write.
func (c *connection) admit(text []byte, r *reply) (jsonrpc.Message, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !json.Valid(text) {
		return nil, c.settle(r, malformed(jsonrpc.CodeParseError, "the line is not JSON"))
	}
	message, err := jsonrpc.DecodeMessage(text)
	request, isRequest := message.(*jsonrpc.Request)
	switch {
	case err != nil:
		return nil, c.settle(r, malformed(jsonrpc.CodeInvalidRequest, "it is not a message of JSON-RPC 2.0"))
	case isRequest && c.calls[request.ID] != nil:
		return nil, c.settle(r, malformed(jsonrpc.CodeInvalidRequest, "a call with that id is in progress"))
	case isRequest && request.IsCall():
		c.calls[request.ID] = &call{reply: r}
		return message, nil
	case isRequest && request.Method == "notifications/cancelled":
		var params mcp.CancelledParams
		json.Unmarshal(request.Params, &params) // if they are malformed, they name no call
		if id, _ := jsonrpc.MakeID(params.RequestID); c.calls[id] != nil {
			c.calls[id].cancelled = true
		}
	}
	return message, c.settle(r, nil)
}

// malformed returns the answer to a message whose id cannot be relied on. The
// SDK would leave the id out, and JSON-RPC wants it null.
func malformed(code int, why string) []byte {
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`, code, why)
}

func (c *connection) Write(_ context.Context, message jsonrpc.Message) error {
	text, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	response, isResponse := message.(*jsonrpc.Response)
	if !isResponse || c.calls[response.ID] == nil {
		return c.writeLine(text)
	}
	answered := c.calls[response.ID]
	delete(c.calls, response.ID)
	if answered.cancelled {
		text = nil
	}
	return c.settle(answered.reply, text)
}

// settle deals with one message of a line, whose answer is nil if it gets none.
// After the last, it sends the reply.
func (c *connection) settle(r *reply, answer []byte) error {
	if answer != nil {
		r.answers = append(r.answers, answer)
	}
	r.missing--
	switch {
	case r.missing > 0 || len(r.answers) == 0:
		return nil
	case r.isBatch:
		return c.writeLine(fmt.Appendf(nil, "[%s]", bytes.Join(r.answers, []byte(","))))
	}
	return c.writeLine(r.answers[0])
}

func (c *connection) writeLine(text []byte) error {
	_, err := c.out.Write(append(text, '\n'))
	return err
}
