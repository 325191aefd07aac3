// Package host checks and runs Sabline programs in a runtime that it keeps as
// a child process.
//
// [Start] a runtime, [Load] a program, and call [Runtime.Run] as often as
// needed. Nothing of one run reaches the next.
package host

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/go-json-experiment/json"

	"lockstep/internal/client"
	"lockstep/protocol"
)

// A Runtime is a waiting child process. It serves one call at a time. After an
// error other than a [BudgetError] it may have been stopped, so close it.
type Runtime struct {
	process *client.Process
}

// Start starts a command that speaks the exec protocol, such as the one built
// from cmd/fastrt. ctx bounds only the start.
func Start(ctx context.Context, command ...string) (*Runtime, error) {
	process, err := client.Start(ctx, command)
	if err != nil {
		return nil, fmt.Errorf("starting the runtime: %w", err)
	}
	return &Runtime{process}, nil
}

// Close ends the runtime's process.
func (r *Runtime) Close() error { return r.process.Close() }

// A Program is an entry file, and the directory from which its path and its
// imports are found.
type Program struct {
	Dir   string // absolute
	Entry protocol.File
}

// Load reads the program at path, from the working directory. A file that
// cannot be read is no error here: checking or running it gives E001.
func Load(path string) (Program, error) {
	dir, err := os.Getwd()
	return Program{Dir: dir, Entry: protocol.ReadFile(path, protocol.MaxSource)}, err
}

func (p Program) request(op protocol.Op) *protocol.Request {
	return &protocol.Request{Op: op, Dir: p.Dir, Path: p.Entry.Path, Sources: []protocol.File{p.Entry}}
}

// Check returns the problems of a program, which need not have a main.
func (r *Runtime) Check(ctx context.Context, program Program) ([]protocol.Problem, error) {
	reply, err := call[protocol.CheckReply](ctx, r, program.request(protocol.OpCheck), nil)
	return reply.Problems, err
}

// A Budget is what a run may do. The zero Budget grants io alone.
type Budget struct {
	Allow *string // the grants, comma-separated, or "all"; nil means "io"
	Deny  string  // effects to take away from Allow
}

// A BudgetError says why a budget does not parse.
type BudgetError struct {
	Reason string
}

func (e *BudgetError) Error() string { return e.Reason }

// Canonical returns the canonical text of a budget, or a [*BudgetError].
func (r *Runtime) Canonical(ctx context.Context, budget Budget) (string, error) {
	req := &protocol.Request{Op: protocol.OpBudget, Allow: budget.Allow, Deny: budget.Deny}
	reply, err := call[protocol.BudgetReply](ctx, r, req, nil)
	switch {
	case err != nil:
		return "", err
	case reply.Canonical == nil:
		return "", &BudgetError{reply.Invalid}
	}
	return *reply.Canonical, nil
}

// call sends req, passes the frames before the end to during, and decodes the end.
func call[Reply any](ctx context.Context, r *Runtime, req *protocol.Request, during client.Handler) (reply Reply, err error) {
	var rejection protocol.Rejection
	err = r.process.Do(ctx, req, func(f client.Frame) (*string, error) {
		if f.Kind != client.End {
			return during(f)
		}
		return nil, errors.Join(json.Unmarshal(f.Body, &rejection), json.Unmarshal(f.Body, &reply))
	})
	switch {
	case errors.Is(err, client.ErrExited) || errors.Is(err, client.ErrGarbled):
		err = fmt.Errorf("the runtime %w", err)
	case err == nil && rejection.Rejected != "":
		err = fmt.Errorf("the runtime rejected the request: %s", rejection.Rejected)
	}
	return reply, err
}
