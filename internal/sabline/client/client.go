// Package client is the calling end of the exec protocol: it starts a runtime
// as a child process and hands over the frames that it writes, undecoded.
//
// It trusts nothing about the child. Every wait ends with its context, and the
// child's whole process group ends with the [Process].
package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"lockstep/internal/sys/capped"
	"lockstep/internal/sys/proc"
	"lockstep/protocol"
)

// The ways in which a runtime breaks off an exchange. The errors of [Start],
// [Process.Do] and [Process.Close] wrap them.
var (
	ErrExited  = errors.New("exited")
	ErrGarbled = errors.New("broke the protocol")
)

// grace is how long a runtime has to exit once its input is closed.
const grace = 2 * time.Second

// maxStderr is how much of a runtime's standard error is kept. The start of a
// crash report names the cause.
const maxStderr = 2 << 10

// A Process is a waiting runtime. It serves one request at a time.
type Process struct {
	Hello protocol.Hello

	cmd    *exec.Cmd
	in     *os.File      // our end of its standard input
	out    io.ReadCloser // and of its output
	lines  *protocol.Reader
	stderr *capped.Buffer

	once sync.Once
}

// Start runs command and reads its greeting. ctx bounds only the start.
func Start(ctx context.Context, command []string) (*Process, error) {
	p, err := spawn(command)
	if err != nil {
		return nil, err
	}
	prepareJSON()
	if err := p.killOnFailure(ctx, p.greet); err != nil {
		return nil, err
	}
	return p, nil
}

// prepareJSON has the JSON library inspect the types that every run needs. It does
// that at their first use, so the time to do it is while the first runtime starts.
var prepareJSON = sync.OnceFunc(func() {
	for _, v := range []any{protocol.Hello{}, protocol.Request{}, protocol.BudgetReply{}, protocol.RunReply{}} {
		encode(v)
	}
})

func spawn(command []string) (*Process, error) {
	if len(command) == 0 {
		return nil, errors.New("the command is empty")
	}
	// Pipes of our own, because closing them interrupts a blocked read or write.
	theirIn, in, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirIn.Close()
	out, theirOut, err := replyPipe()
	if err != nil {
		in.Close()
		return nil, err
	}
	defer theirOut.Close()

	p := &Process{cmd: exec.Command(command[0], command[1:]...), in: in, out: out}
	p.lines = protocol.NewReader(out)
	p.stderr = capped.NewBuffer(maxStderr)
	p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr = theirIn, theirOut, p.stderr
	p.cmd.WaitDelay = grace
	proc.Isolate(p.cmd)
	if err := p.cmd.Start(); err != nil {
		in.Close()
		out.Close()
		return nil, err
	}
	return p, nil
}

func (p *Process) greet() error {
	frame, err := p.next()
	if err != nil {
		return err
	}
	if frame.Kind != Hello || json.Unmarshal(frame.Body, &p.Hello) != nil {
		return garbled("its first line is no greeting", frame.Raw)
	}
	if p.Hello.Protocol != protocol.Name {
		return fmt.Errorf("it speaks %q, not %q", p.Hello.Protocol, protocol.Name)
	}
	if p.Hello.Name == "" || p.Hello.Version == "" {
		return garbled("its greeting lacks a name or a version", frame.Raw)
	}
	return nil
}

// Offers reports whether the runtime's greeting lists op.
func (p *Process) Offers(op protocol.Op) bool { return slices.Contains(p.Hello.Ops, op) }

// A Handler takes each frame of a reply, the last being the End. It returns
// the response to a Read, an Ask or a Call.
type Handler func(Frame) (protocol.Response, error)

// Do sends req and passes the frames of the reply to handle. If it fails, for
// whatever reason, the runtime has been stopped.
func (p *Process) Do(ctx context.Context, req *protocol.Request, handle Handler) error {
	return p.DoEncoded(ctx, Encode(req), handle)
}

// An Encoded is a request that is ready for any number of runtimes.
type Encoded struct {
	op   protocol.Op
	runs bool
	message
}

// Encode encodes req. Any error comes when it is sent.
func Encode(req *protocol.Request) Encoded { return Encoded{req.Op, req.Runs(), encode(req)} }

// DoEncoded is [Process.Do] for a request that is encoded already.
func (p *Process) DoEncoded(ctx context.Context, req Encoded, handle Handler) error {
	return p.killOnFailure(ctx, func() error {
		if err := p.send(req.message); err != nil {
			return err
		}
		for {
			frame, err := p.next()
			if err != nil {
				return err
			}
			if frame.Kind == Hello || !req.runs && frame.Kind != End {
				return garbled(fmt.Sprintf("this frame has no place in the reply to %q", req.op), frame.Raw)
			}
			response, err := handle(frame)
			if err != nil || frame.Kind == End {
				return err
			}
			if frame.Kind == Read || frame.Kind == Ask || frame.Kind == Call {
				if err := p.send(encode(response)); err != nil {
					return err
				}
			}
		}
	})
}

// CapMemory lets the runtime grow by at most this many bytes, for good. Requests
// must then have the context that it returns, as from [proc.WatchMemory].
func (p *Process) CapMemory(ctx context.Context, growth int64) (_ context.Context, stop func(), err error) {
	if err := proc.CapMemory(p.cmd.Process.Pid, growth); err != nil {
		return nil, nil, err
	}
	return proc.WatchMemory(ctx, p.cmd.Process.Pid)
}

// Idle reports whether every frame that has arrived has been handled.
func (p *Process) Idle() bool { return !p.lines.Buffered() }

// killOnFailure runs exchange, and stops the runtime if that fails or ctx ends first.
func (p *Process) killOnFailure(ctx context.Context, exchange func() error) error {
	release := context.AfterFunc(ctx, p.Kill)
	err := exchange()
	if !release() {
		err = context.Cause(ctx)
	}
	if err != nil {
		p.Kill()
	}
	return err
}

// A message is a line for a runtime, or why there is none.
type message struct {
	line []byte
	err  error
}

func encode(v any) message {
	line, err := json.Marshal(v, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if len(line) > protocol.MaxFrame {
		err = protocol.ErrFrameTooLong
	}
	return message{append(line, '\n'), err}
}

func (p *Process) send(m message) error {
	if m.err == nil {
		// A write fails only if the runtime stopped reading. The next read then
		// finds out why, after whatever it wrote first.
		p.in.Write(m.line)
	}
	return m.err
}

func (p *Process) next() (Frame, error) {
	frame, err := readFrame(p.lines)
	if err != nil && !errors.Is(err, ErrGarbled) {
		return frame, p.exited("early")
	}
	return frame, err
}

// exited stops the runtime, whose output has ended, and says how it went.
func (p *Process) exited(when string) error {
	p.Kill()
	if stderr := strings.TrimSpace(p.stderr.String()); stderr != "" {
		return fmt.Errorf("%w %s (%v), saying: %s", ErrExited, when, p.cmd.ProcessState, stderr)
	}
	return fmt.Errorf("%w %s (%v)", ErrExited, when, p.cmd.ProcessState)
}

// Kill ends the runtime and its process group at once, and waits for it.
func (p *Process) Kill() {
	p.once.Do(func() {
		proc.Kill(p.cmd.Process)
		p.in.Close()
		p.out.Close()
		p.cmd.Wait() // its ProcessState says how it ended
	})
}

// Close asks the runtime to exit and makes sure that it does. It is an error
// for the runtime to write anything more, or to exit with a failure.
func (p *Process) Close() error {
	defer p.Kill()
	if p.in.Close() != nil {
		return nil // already stopped, and reported then
	}
	defer time.AfterFunc(grace, p.Kill).Stop()
	line, err := p.lines.Next()
	if err == nil || len(line) > 0 {
		return garbled("it wrote this after its last reply", line)
	}
	p.Kill()
	if err == io.EOF && p.cmd.ProcessState.ExitCode() > 0 {
		return p.exited("after its last reply")
	}
	return nil
}
