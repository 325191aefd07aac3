// Package side makes a side of the gate from any command that speaks Sabline's
// exec protocol.
//
// An [Input] is a program with all that it is given. Its methods make the
// [Request]s that a [Side] is asked.
package side

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lockstep/gate"
	"lockstep/internal/sabline/client"
	"lockstep/internal/sabline/stage"
	"lockstep/internal/sabline/standin"
	"lockstep/protocol"
)

// A Side is a command that speaks the exec protocol.
type Side struct {
	Command []string
	// Label stands for the command in reports.
	Label string
	// Waived are the ops that it may lack.
	Waived []protocol.Op
}

// Start starts the command, and fails if it lacks an op that is not waived.
func (s Side) Start(ctx context.Context) (gate.Session[Request], error) {
	process, err := client.Start(ctx, s.Command)
	if err != nil {
		return nil, err
	}
	if err := s.checkOps(process); err != nil {
		process.Kill()
		return nil, err
	}
	web, err := standin.StartWeb()
	if err != nil {
		process.Kill()
		return nil, fmt.Errorf("starting its stand-in server: %w", err)
	}
	return &session{process: process, web: web, label: s.Label}, nil
}

// checkOps returns an error if process lacks an op that is not waived. It gives the
// setting that waives all that are lacking.
func (s Side) checkOps(process *client.Process) error {
	lacking := slices.DeleteFunc(stage.Ops(), process.Offers)
	var quoted []string
	for _, op := range lacking {
		quoted = append(quoted, strconv.Quote(string(op)))
	}
	for _, op := range lacking {
		if !slices.Contains(s.Waived, op) {
			return fmt.Errorf("it does not offer the op %q, so the %s cannot be compared; to compare the rest, give that side waive = [%s] in gate.toml",
				op, stage.OfOp(op), strings.Join(quoted, ", "))
		}
	}
	return nil
}

type session struct {
	process *client.Process
	web     *standin.Web
	label   string

	reply stage.Transcript
	files stage.Lister
}

func (s *session) Identity() gate.Identity {
	return gate.Identity{Name: s.process.Hello.Name, Version: s.process.Hello.Version, Command: s.label}
}

func (s *session) Close() error {
	s.web.Close()
	return s.process.Close()
}

// Observe sends a request and sorts every byte of the reply into a stage.
func (s *session) Observe(ctx context.Context, dir string, request Request) (gate.Observation, error) {
	if !s.process.Offers(request.Op) || request.Calls && !s.process.Hello.Has(protocol.FeatureCalls) {
		return nil, gate.ErrWaived
	}
	if request.Lighter != nil && !slices.Contains(s.process.Hello.Optimisations, InPlace) {
		request = *request.Lighter
	}
	if s.process.Hello.CanGoWithout(request.Without...) != nil { // it runs as it always does
		request.Without = nil
		request.prepared = nil
	}
	if request.prepared == nil {
		request.Prepare(dir)
	}
	s.reply.Begin(request.prepared.sent)
	host := standin.Host{Web: s.web, Input: request.prepared.input, Answers: request.Answers}
	err := s.process.DoEncoded(ctx, request.prepared.encoded, func(f client.Frame) (protocol.Response, error) {
		if err := s.reply.Take(f); err != nil {
			return protocol.Response{}, err
		}
		return host.Respond(ctx, f)
	})
	if errors.Is(err, client.ErrGarbled) {
		return nil, garbled{err}
	}
	if err != nil {
		return nil, err
	}
	seen := s.reply.Seen()
	if request.Runs() {
		seen[stage.Files], err = s.files.List(dir)
	}
	return seen, err
}

// garbled marks an error as a gate.ErrGarbled without changing what it says.
type garbled struct{ error }

func (garbled) Is(target error) bool { return target == gate.ErrGarbled }
