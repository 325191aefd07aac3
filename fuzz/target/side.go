package target

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

	"lockstep/gate"
	"lockstep/internal/sabline/client"
	"lockstep/internal/sabline/stage"
	"lockstep/internal/sys/jsonspan"
)

// A side is a runtime, served in this process. It is its own session.
type side struct {
	name  string
	serve func(io.Reader, io.Writer) error
}

func (s side) Start(context.Context) (gate.Session[trial], error) { return s, nil }
func (s side) Identity() gate.Identity                            { return gate.Identity{Name: s.name} }
func (s side) Close() error                                       { return nil }

// Observe serves t. The first line of an error starts with the side's name, and has
// no values in it.
func (s side) Observe(_ context.Context, dir string, t trial) (gate.Observation, error) {
	t.request.Dir, t.request.Home = dir, filepath.Join(dir, "home")
	host := &cannedHost{answers: t.answers}
	if err := host.send(t.request); err != nil {
		return nil, fmt.Errorf("%s cannot be asked\n%w", s.name, err)
	}
	if err := s.talkTo(host); err != nil {
		return nil, err
	}
	var reply stage.Transcript
	reply.Begin(&t.request)
	for _, line := range host.frames()[1:] { // after the greeting
		kind, body, _ := jsonspan.Sole(line)
		if err := reply.Take(client.Frame{Kind: client.Kind(kind), Raw: line, Body: body}); err != nil {
			return nil, fmt.Errorf("%s gave no answer to the %s request\n%w", s.name, t.request.Op, err)
		}
	}
	seen := reply.Seen()
	listing, err := new(stage.Lister).List(dir)
	if err != nil {
		return nil, fmt.Errorf("%s left files that cannot be read\n%w", s.name, err)
	}
	seen[stage.Files] = listing
	return seen, nil
}

// talkTo serves host. It turns a panic into an error, because a panic's own first line
// may have values in it.
func (s side) talkTo(host *cannedHost) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("%s panicked in %s\n%v\n%s", s.name, panicSite(), value, debug.Stack())
		}
	}()
	if err := s.serve(host, host); err != nil {
		return fmt.Errorf("%s stopped serving\n%w", s.name, err)
	}
	return nil
}

// panicSite returns the project's function in which the current panic began. A panic
// that was recovered and raised again is still on the stack, below the second.
func panicSite() (site string) {
	callers := make([]uintptr, 128)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for frame, more := frames.Next(); more; frame, more = frames.Next() {
		if frame.Function == "runtime.gopanic" {
			site = ""
		} else if site == "" && strings.HasPrefix(frame.Function, "lockstep/") {
			site = frame.Function
		}
	}
	return site
}
