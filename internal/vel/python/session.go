// Package python answers the calls of the py family in a python3 process.
//
// Make a [Session] for each run with [New]. The Go side owns the process and
// its output; what each builtin means is in serve.py.
//
// Python is not confined. A call is stopped where it names something outside
// its grants, but a granted module can do all that its user can.
package python

import (
	"context"
	"errors"
	"fmt"
	"io"

	"lockstep/protocol"
)

// A Config says how to start Python.
type Config struct {
	// Dir is Python's working directory, from which nothing is imported.
	Dir string
	// Env is its whole environment. Nil is an empty one.
	Env []string
	// Stdout and Stderr get what modules print, and nil drops it. They are
	// written one at a time, and only while Do or Close is running.
	Stdout, Stderr io.Writer
	// MemoryCap, if not 0, is how many bytes Python may grow by once started,
	// on a system that enforces RLIMIT_DATA.
	MemoryCap int64
}

// A Session is the Python of one run, and holds that run's handles. Its methods
// must not be called concurrently.
type Session struct {
	config Config
	python *process // nil before the first call, and once lost is set
	lost   error    // why there is no Python to be had
}

// New returns a Session, which starts nothing until its first call and must be closed.
func New(config Config) *Session {
	return &Session{config: config}
}

// Do makes one call, and returns once all that it printed has been written. If
// ctx ends first, so does Python. A Python that has ended is not replaced,
// since the run's state went with it: every later call fails.
func (s *Session) Do(ctx context.Context, call protocol.PythonCall) protocol.Answer {
	answer, err := s.do(ctx, call)
	if err != nil {
		return protocol.Answer{Fail: err.Error()}
	}
	return answer
}

func (s *Session) do(ctx context.Context, call protocol.PythonCall) (answer protocol.Answer, err error) {
	if ctx.Err() != nil {
		return answer, stopped(ctx)
	}
	if s.python == nil && s.lost == nil {
		s.python, s.lost = start(s.config)
	}
	if s.lost != nil {
		return answer, s.lost
	}
	cancelKill := context.AfterFunc(ctx, s.python.kill)
	defer cancelKill()
	if answer, err = s.python.ask(call); err == nil {
		return answer, nil
	}
	ending := s.python.close()
	switch {
	case ctx.Err() != nil:
		err = stopped(ctx)
	case errors.Is(err, errNoAnswer) && s.config.MemoryCap != 0:
		err = fmt.Errorf("python3 ended (%s), perhaps at its memory limit of %d bytes", ending, s.config.MemoryCap)
	case errors.Is(err, errNoAnswer):
		err = fmt.Errorf("python3 ended (%s)", ending)
	}
	s.python = nil
	s.lost = fmt.Errorf("an earlier call lost Python: %w", err)
	return answer, err
}

func stopped(ctx context.Context) error {
	return fmt.Errorf("the call was stopped: %w", context.Cause(ctx))
}

// Close ends Python and its process group. Python first has two seconds to
// flush its files and run its exit handlers. Closing again does nothing.
func (s *Session) Close() {
	if s.python != nil {
		s.python.close()
	}
	s.python, s.lost = nil, errors.New("the run has ended")
}
