// Package host checks and runs Sabline programs, each in a child process that
// the kernel confines to the program's budget.
//
// For one run, [Start] a runtime, [Load] a program and call [Runtime.Run]. For
// many at once, use a [Pool]. A process never serves two runs, so nothing of
// one reaches the next.
//
// Every run is held to the ceilings that are installed when it starts: the
// file at [SystemCeiling], and the one that SABLINE_CEILING names. There is no
// way to run without them.
package host

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"

	"lockstep/internal/sabline/client"
	"lockstep/protocol"
)

// A Runtime serves one call at a time, from a child process. When a run or an
// error has used that process up, the next call starts another.
type Runtime struct {
	command       []string
	process       *client.Process // nil if there is none waiting
	systemCeiling string
}

// Start starts a command that speaks the exec protocol, such as one from the
// package runtimes, or the one built from cmd/fastrt. ctx bounds only the start.
func Start(ctx context.Context, command ...string) (*Runtime, error) {
	r := &Runtime{command: command, systemCeiling: SystemCeiling()}
	if err := r.ready(ctx); err != nil {
		return nil, err
	}
	return r, nil
}

// Close ends the runtime's process.
func (r *Runtime) Close() error {
	if r.process == nil {
		return nil
	}
	defer r.discard()
	return r.process.Close()
}

// answerTimeout is how long a runtime may take to start, or to settle a budget.
const answerTimeout = 30 * time.Second

var errNoAnswer = fmt.Errorf("the runtime did not answer within %v", answerTimeout)

// ready makes sure that a process is waiting.
func (r *Runtime) ready(ctx context.Context) (err error) {
	if r.process != nil {
		return nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, answerTimeout, errNoAnswer)
	defer cancel()
	if r.process, err = client.Start(ctx, r.command); err != nil {
		return fmt.Errorf("starting the runtime: %w", err)
	}
	return nil
}

// discard ends the process, if there is one.
func (r *Runtime) discard() {
	if r.process != nil {
		r.process.Kill()
		r.process = nil
	}
}

// ask is [Runtime.send] for a request that runs nothing. If the process
// turns out to have died while it was idle, the request goes to a new one.
func (r *Runtime) ask(ctx context.Context, req *protocol.Request, reply any) error {
	wasIdle := r.process != nil
	err := r.send(ctx, req, reply, nil)
	died := errors.Is(err, client.ErrExited) && !outOfMemory(err)
	if wasIdle && (died || errors.As(err, new(notStartedError))) {
		return r.send(ctx, req, reply, nil)
	}
	return err
}

// A notStartedError is the error of a request on which no work was begun.
type notStartedError struct{ error }

// send sends req, passes the frames before the end to handle, and decodes the end.
func (r *Runtime) send(ctx context.Context, req *protocol.Request, reply any, handle client.Handler) (err error) {
	if err := r.ready(ctx); err != nil {
		return err
	}
	defer func() {
		if err != nil || req.Runs() || req.IsLast() {
			r.discard()
		}
	}()
	if req.MemoryCap > 0 {
		var stop func()
		if ctx, stop, err = r.process.CapMemory(ctx, req.MemoryCap); err != nil {
			return notStartedError{fmt.Errorf("capping the runtime's memory: %w", err)}
		}
		defer stop()
	}
	var rejection protocol.Rejection
	var answered bool
	err = r.process.Do(ctx, req, func(f client.Frame) (protocol.Response, error) {
		if f.Kind != client.End {
			return handle(f)
		}
		err := errors.Join(json.Unmarshal(f.Body, &rejection), json.Unmarshal(f.Body, reply))
		answered = err == nil
		return protocol.Response{}, err
	})
	switch {
	case rejection.Rejected != "":
		return notStartedError{fmt.Errorf("the runtime rejected the request: %s", rejection.Rejected)}
	case errors.Is(err, client.ErrExited) || errors.Is(err, client.ErrGarbled):
		return fmt.Errorf("the runtime %w", err)
	case err != nil && answered: // ctx ended a moment too late to matter
		r.discard()
		return nil
	}
	return err
}
