package host

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"sync"

	"lockstep/protocol"
)

// The ways in which a [Pool] turns a call away.
var (
	ErrBusy   = errors.New("every runtime is busy, and the queue is full")
	ErrClosed = errors.New("the pool is closed")
)

// PoolOptions size a [Pool].
type PoolOptions struct {
	// Size is how many calls may be under way at once. Zero is one for each CPU.
	Size int
	// Queue is how many more may wait their turn. Zero is 64.
	Queue int
}

// NoQueue is the Queue of a pool in which no call waits.
const NoQueue = -1

// A Pool keeps runtimes started ahead of the calls that need them. It is safe
// for concurrent use.
//
// Its methods are those of a [Runtime]. Each waits its turn for as long as its
// context lasts, or fails at once with [ErrBusy] if the queue is full. A run's
// Timeout starts with its turn.
type Pool struct {
	idle     chan *Runtime // each is always here, in a call, or being renewed
	admitted chan struct{} // a token for each call that is under way or waiting

	open      context.Context // ends with Close
	shut      context.CancelFunc
	closeOnce sync.Once
}

// NewPool starts a pool of processes of command, which is as for [Start]. ctx
// bounds only the start.
func NewPool(ctx context.Context, opts PoolOptions, command ...string) (*Pool, error) {
	size := cmp.Or(opts.Size, runtime.GOMAXPROCS(0))
	queue := max(0, cmp.Or(opts.Queue, 64))
	if size < 0 {
		return nil, errors.New("a pool's size may not be negative")
	}
	p := &Pool{idle: make(chan *Runtime, size), admitted: make(chan struct{}, size+queue)}
	for range size {
		r, err := Start(ctx, command...)
		if err != nil {
			for range len(p.idle) {
				(<-p.idle).discard()
			}
			return nil, err
		}
		p.idle <- r
	}
	p.open, p.shut = context.WithCancel(context.Background())
	return p, nil
}

// Run is [Runtime.Run] on a runtime of the pool.
func (p *Pool) Run(ctx context.Context, program Program, opts Options) (*Result, error) {
	return borrow(ctx, p, func(r *Runtime) (*Result, error) { return r.Run(ctx, program, opts) })
}

// Test is [Runtime.Test] on a runtime of the pool.
func (p *Pool) Test(ctx context.Context, program Program, opts Options, each func(protocol.Verdict)) (*Result, error) {
	return borrow(ctx, p, func(r *Runtime) (*Result, error) { return r.Test(ctx, program, opts, each) })
}

// Check is [Runtime.Check] on a runtime of the pool.
func (p *Pool) Check(ctx context.Context, program Program, opts CheckOptions) (*protocol.CheckReply, error) {
	return borrow(ctx, p, func(r *Runtime) (*protocol.CheckReply, error) { return r.Check(ctx, program, opts) })
}

// Settle is [Runtime.Settle] on a runtime of the pool.
func (p *Pool) Settle(ctx context.Context, q Query) (*protocol.BudgetReply, error) {
	return borrow(ctx, p, func(r *Runtime) (*protocol.BudgetReply, error) { return r.Settle(ctx, q) })
}

// Close turns away the calls that are waiting or yet to come, waits for those
// under way, and ends every process.
func (p *Pool) Close() {
	p.shut()
	p.closeOnce.Do(func() {
		for range cap(p.idle) {
			(<-p.idle).discard()
		}
	})
}

// borrow waits for a runtime and lends it to call.
func borrow[T any](ctx context.Context, p *Pool, call func(*Runtime) (*T, error)) (*T, error) {
	switch {
	case p.open.Err() != nil:
		return nil, ErrClosed
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	}
	select {
	case p.admitted <- struct{}{}:
		defer func() { <-p.admitted }()
	default:
		return nil, ErrBusy
	}
	select {
	case <-p.open.Done():
		return nil, ErrClosed
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case r := <-p.idle:
		defer func() { go p.renew(r) }()
		return call(r)
	}
}

// renew returns r to the pool with a process waiting. If none can be started,
// the next call tries again and gets the error.
func (p *Pool) renew(r *Runtime) {
	if p.open.Err() == nil {
		r.ready(p.open)
	}
	p.idle <- r
}
