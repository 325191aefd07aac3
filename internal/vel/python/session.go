// Package python answers the calls of the py family in a python3 process.
//
// Make a [Session] for each run with [New]. The Go side owns the process and
// its output; what each builtin means is in serve.py.
//
// A call is stopped where it names something outside its grants. What a granted
// module then does is held by the kernel, to a [Policy].
package python

import (
	"context"
	"errors"
	"fmt"
	"io"

	"lockstep/internal/sys/confine"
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
	// Policy, if set, is what Python is confined to.
	Policy *Policy
}

// A Session is the Python of one run, and holds that run's handles. Its methods
// must not be called concurrently.
type Session struct {
	config Config
	python *process // nil before the first call, and once lost is set
	lost   error    // why there is no Python to be had

	guest   *confine.Guest // nil if there is no policy, or if a grant lifts it
	shunned bool           // whether Python was ended for want of confinement
}

// New returns a Session, which starts nothing until its first call and must be closed.
func New(config Config) *Session {
	s := &Session{config: config}
	if policy := config.Policy; policy != nil && policy.LiftedBy() == "" {
		s.guest = confine.NewGuest(policy.widened())
	}
	return s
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
	isFirst := s.python == nil && s.lost == nil
	if isFirst {
		s.python, s.lost = start(s.config, s.guest)
	}
	if s.lost != nil {
		return answer, s.lost
	}
	cancelKill := context.AfterFunc(ctx, s.python.kill)
	defer cancelKill()
	if isFirst && s.guest != nil {
		err = s.confine()
	}
	if err == nil {
		err = s.python.exchange(call, &answer)
	}
	if err == nil || errors.Is(err, errUnsendable) {
		return answer, err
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

// Close ends Python and its process group. Python first has two seconds to flush
// its files and run its exit handlers, or until ctx ends. Closing again does nothing.
func (s *Session) Close(ctx context.Context) {
	if s.python != nil {
		cancelKill := context.AfterFunc(ctx, s.python.kill)
		s.python.close()
		cancelKill()
	}
	if s.guest != nil {
		s.guest.Close()
	}
	s.python, s.lost = nil, errors.New("the run has ended")
}
