package host

import (
	"cmp"
	"context"
	"io"
	"math/big"
	"time"

	"lockstep/protocol"
)

// Options are what a run is given. The zero Options run with the io budget, no
// input and no limits, and drop the output.
type Options struct {
	Budget Budget
	Args   []string

	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Event, if set, is called with the JSON of each event of the audit stream.
	// The bytes are good only during the call.
	Event func(event []byte)

	Seed       *big.Int
	FreezeTime *time.Time
	// MaxRead is the size in bytes of the largest file that the program may read.
	MaxRead *int64
	// MaxSteps and MaxSize are the step and size limits.
	MaxSteps, MaxSize *int64
}

// Run runs a program to its end, or until ctx is done. How the program fared,
// coded errors and refusals included, is in the reply. An error means that
// there is no reply, and is a [*BudgetError] if the budget does not parse.
func (r *Runtime) Run(ctx context.Context, program Program, opts Options) (*protocol.RunReply, error) {
	req := program.request(protocol.OpRun)
	req.Allow, req.Deny, req.Args = opts.Budget.Allow, opts.Budget.Deny, opts.Args
	req.Seed, req.MaxRead, req.Steps, req.Size = opts.Seed, opts.MaxRead, opts.MaxSteps, opts.MaxSize
	req.Stream = opts.Event != nil
	if opts.FreezeTime != nil {
		req.FreezeTime = new(opts.FreezeTime.Unix())
	}

	console := newConsole(ctx, opts, r.process.Idle)
	reply, err := call[protocol.RunReply](ctx, r, req, console.take)
	switch err = cmp.Or(err, console.flush()); {
	case err != nil:
		return nil, err
	case reply.Invalid != "":
		return nil, &BudgetError{reply.Invalid}
	}
	return &reply, nil
}
