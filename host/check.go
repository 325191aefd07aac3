package host

import (
	"context"
	"errors"
	"fmt"

	"lockstep/lang"
	"lockstep/protocol"
)

// CheckOptions ask more of a check.
type CheckOptions struct {
	Strict bool // refuse each loop that is not shown to end
	Audit  bool // also give the audit, and each loop's verdict
	// A check that passes one of its Limits has the one problem E613 or E614.
	Limits
}

// Check looks for problems in a program, which need not have a main.
func (r *Runtime) Check(ctx context.Context, program Program, opts CheckOptions) (*protocol.CheckReply, error) {
	if err := opts.validate(); err != nil {
		return nil, err
	}
	req := program.request(protocol.OpCheck)
	req.Strict = opts.Strict
	req.Audit = opts.Audit
	req.MemoryCap = opts.memoryCap()
	ctx, cancel := opts.withDeadline(ctx)
	defer cancel()
	reply := new(protocol.CheckReply)
	switch err := r.ask(ctx, req, reply); {
	case errors.Is(err, errDeadline):
		return opts.limitReply(lang.CheckDeadline(opts.Timeout)), nil
	case opts.MaxMemoryMB > 0 && outOfMemory(err):
		return opts.limitReply(lang.CheckMemoryCap(opts.MaxMemoryMB)), nil
	case err != nil:
		return nil, err
	}
	return reply, nil
}

// limitReply returns the reply of a check that a limit ended.
func (o CheckOptions) limitReply(why lang.Message) *protocol.CheckReply {
	reply := &protocol.CheckReply{Problems: []protocol.Problem{problem(why, 0)}}
	if o.Audit {
		reply.Audit = &protocol.Audit{Schema: protocol.AuditSchema, Problems: reply.Problems, SafeCommand: protocol.SafeCommandPrefix + "''"}
	}
	return reply
}

// BytecodeOptions say which limits the code is to be compiled for.
type BytecodeOptions struct {
	Steps, Size bool
}

// Bytecode returns a listing of the code that a program compiles to, for a
// person to read. Not every runtime offers it.
func (r *Runtime) Bytecode(ctx context.Context, program Program, opts BytecodeOptions) (*protocol.BytecodeReply, error) {
	if err := r.ready(ctx); err != nil {
		return nil, err
	}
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
	reply := new(protocol.BytecodeReply)
	if err := r.ask(ctx, req, reply); err != nil {
		return nil, err
	}
	return reply, nil
}
