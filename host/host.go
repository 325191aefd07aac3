// Package host checks and runs Sabline programs in a runtime that it keeps as
// a child process.
//
// [Start] a runtime, [Load] a program, and call [Runtime.Run] as often as
// needed. Nothing of one run reaches the next.
//
// Every run is held to the ceilings that are installed when it starts: the
// file at [SystemCeiling], and the one that SABLINE_CEILING names. There is no
// way to run without them.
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
	process       *client.Process
	systemCeiling string
}

// Start starts a command that speaks the exec protocol, such as the one built
// from cmd/fastrt. ctx bounds only the start.
func Start(ctx context.Context, command ...string) (*Runtime, error) {
	process, err := client.Start(ctx, command)
	if err != nil {
		return nil, fmt.Errorf("starting the runtime: %w", err)
	}
	return &Runtime{process, SystemCeiling()}, nil
}

// Close ends the runtime's process.
func (r *Runtime) Close() error { return r.process.Close() }

// A Program is an entry file, and the directory from which its path, its
// imports and the paths in its budget are found.
type Program struct {
	Dir   string // absolute
	Entry protocol.File
	// ImportRoot, if set, is the directory that imports must stay under.
	ImportRoot string
}

// Load reads the program at path, from the working directory. A file that
// cannot be read is no error here: checking or running it gives E001.
func Load(path string) (Program, error) {
	dir, err := os.Getwd()
	return Program{Dir: dir, Entry: protocol.ReadFile(path, protocol.MaxSource)}, err
}

func (p Program) request(op protocol.Op) *protocol.Request {
	return &protocol.Request{Op: op, Dir: p.Dir, Path: p.Entry.Path, Sources: []protocol.File{p.Entry}, ImportRoot: p.ImportRoot}
}

// CheckOptions ask more of a check.
type CheckOptions struct {
	Strict bool // refuse each loop that is not shown to end
	Audit  bool // also give the audit, and each loop's verdict
}

// Check looks for problems in a program, which need not have a main.
func (r *Runtime) Check(ctx context.Context, program Program, opts CheckOptions) (*protocol.CheckReply, error) {
	req := program.request(protocol.OpCheck)
	req.Strict, req.Audit = opts.Strict, opts.Audit
	return call[protocol.CheckReply](ctx, r, req, nil)
}

// BytecodeOptions say which limits the code is to be compiled for.
type BytecodeOptions struct {
	Steps, Size bool
}

// Bytecode returns a listing of the code that a program compiles to, for a
// person to read. Not every runtime offers it.
func (r *Runtime) Bytecode(ctx context.Context, program Program, opts BytecodeOptions) (*protocol.BytecodeReply, error) {
	if !r.process.Offers(protocol.OpBytecode) {
		return nil, fmt.Errorf("the runtime %s has no bytecode to show", r.process.Hello.Name)
	}
	req := program.request(protocol.OpBytecode)
	if opts.Steps {
		req.Steps = new(int64)
	}
	if opts.Size {
		req.Size = new(int64)
	}
	return call[protocol.BytecodeReply](ctx, r, req, nil)
}

// call sends req, passes the frames before the end to during, and decodes the end.
func call[Reply any](ctx context.Context, r *Runtime, req *protocol.Request, during client.Handler) (*Reply, error) {
	var reply Reply
	var rejection protocol.Rejection
	err := r.process.Do(ctx, req, func(f client.Frame) (protocol.Response, error) {
		if f.Kind != client.End {
			return during(f)
		}
		return protocol.Response{}, errors.Join(json.Unmarshal(f.Body, &rejection), json.Unmarshal(f.Body, &reply))
	})
	switch {
	case errors.Is(err, client.ErrExited) || errors.Is(err, client.ErrGarbled):
		return nil, fmt.Errorf("the runtime %w", err)
	case err != nil:
		return nil, err
	case rejection.Rejected != "":
		return nil, fmt.Errorf("the runtime rejected the request: %s", rejection.Rejected)
	}
	return &reply, nil
}
