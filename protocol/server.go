package protocol

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A Server is a runtime's end of the protocol: its name, and a function for
// each op that it offers.
type Server struct {
	Name, Version string
	// Optimisations are those that a request may turn off, sorted.
	Optimisations []string
	// Features are those that a request may ask for, sorted.
	Features []Feature

	Parse  func(*Request) ParseReply
	Check  func(*Request) CheckReply
	Budget func(*Request) BudgetReply
	Tables func() TablesReply
	Run    func(*Request, *Conn) RunReply
	Test   func(*Request, *Conn) TestReply

	Bytecode func(*Request) BytecodeReply
}

// Serve greets the host, then answers the requests on in, one after another,
// until in ends or a request [Request.IsLast].
func (s *Server) Serve(in io.Reader, out io.Writer) error {
	r, w := NewReader(in), newWriter(out)
	hello := Hello{
		Protocol:      Name,
		Name:          s.Name,
		Version:       s.Version,
		Ops:           s.ops(),
		Optimisations: s.Optimisations,
		Features:      s.Features,
	}
	if err := deliver(w, "hello", hello); err != nil {
		return err
	}
	for {
		line, err := r.Next()
		if err == io.EOF {
			return nil
		}
		if err != nil && err != io.ErrUnexpectedEOF {
			return fmt.Errorf("reading a request: %w", err)
		}
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		conn := &Conn{r: r, w: w}
		reply := s.answer(line, &hello, conn)
		if conn.err != nil {
			w.flush() // what the program wrote may still have a reader
			return conn.err
		}
		err = deliver(w, "end", reply)
		if errors.Is(err, ErrFrameTooLong) {
			err = deliver(w, "end", Rejection{"the reply cannot be sent: " + err.Error()})
		}
		if err != nil || conn.last {
			return err
		}
	}
}

// ops lists the ops that s offers, sorted.
func (s *Server) ops() []Op {
	var ops []Op
	offer := func(op Op, offered bool) {
		if offered {
			ops = append(ops, op)
		}
	}
	offer(OpBudget, s.Budget != nil)
	offer(OpBytecode, s.Bytecode != nil)
	offer(OpCheck, s.Check != nil)
	offer(OpParse, s.Parse != nil)
	offer(OpRun, s.Run != nil)
	offer(OpTables, s.Tables != nil)
	offer(OpTest, s.Test != nil)
	return ops
}

// answer serves the request on line and returns the body of its "end" frame.
func (s *Server) answer(line []byte, hello *Hello, conn *Conn) any {
	req := new(Request)
	err := json.Unmarshal(line, req, jsontext.AllowInvalidUTF8(true))
	if err == nil {
		err = cmp.Or(req.validate(), hello.CanGoWithout(req.Without...))
	}
	if err != nil {
		return Rejection{"bad request: " + err.Error()}
	}
	conn.begin(req)
	switch {
	case req.Op == OpParse && s.Parse != nil:
		return s.Parse(req)
	case req.Op == OpCheck && s.Check != nil:
		return s.Check(req)
	case req.Op == OpBudget && s.Budget != nil:
		return s.Budget(req)
	case req.Op == OpBytecode && s.Bytecode != nil:
		return s.Bytecode(req)
	case req.Op == OpTables && s.Tables != nil:
		return s.Tables()
	case req.Op == OpRun && s.Run != nil:
		return s.Run(req, conn)
	case req.Op == OpTest && s.Test != nil:
		return s.Test(req, conn)
	}
	return Rejection{fmt.Sprintf("op %q is not offered", req.Op)}
}

// deliver sends a frame at once.
func deliver(w *writer, kind string, value any) error {
	encoded, err := Marshal(value)
	if err == nil {
		err = w.write(kind, encoded)
	}
	if err == nil {
		err = w.flush()
	}
	if err != nil {
		return fmt.Errorf("writing the %s frame: %w", kind, err)
	}
	return nil
}
