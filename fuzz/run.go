package fuzz

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"lockstep/gate"
	"lockstep/internal/workbench/maker"
)

// A Plan says which of a Maker's cases to try.
type Plan struct {
	Seed  uint64
	Shard gate.Shard
	// Cases, if positive, is how many there are in all the shards together.
	Cases int
	// Time, if positive, is how long to go on beginning new ones. Work that is under
	// way then has one more timeout, after which a case is dropped, and a finding is
	// saved as far as it has been reduced. So is one whose reduction takes a quarter of
	// the Time, or three timeouts if that is longer.
	Time time.Duration
}

// A Maker returns a campaign's case: the same one for the same seed and index.
// It is called from many goroutines, and ctx ends when the campaign does. An error
// ends the campaign, broken.
type Maker[R any] func(ctx context.Context, seed, index uint64) (gate.Case[R], error)

// errOver ends the work of a Maker whose cases are no longer wanted.
var errOver = errors.New("the campaign is over")

// Run tries a Maker's cases. With no Time, the same plan gives the same findings.
func (c *Campaign[R]) Run(ctx context.Context, plan Plan, makeCase Maker[R]) *gate.Result {
	r := &run[R]{Campaign: c, plan: plan, makeCase: makeCase, began: sync.OnceValue(time.Now)}
	r.next = uint64(plan.Shard.OrWhole().Index - 1)
	r.making, r.stopMaking = context.WithCancelCause(ctx)
	defer r.stopMaking(nil)
	reducing, stopReducing := context.WithCancel(ctx)
	defer stopReducing()

	cfg := c.cfg
	cfg.Judged = r.judged
	cfg.Stopping = func() {
		r.stopMaking(errOver)
		stopReducing()
	}
	if plan.Time > 0 {
		timeout := cmp.Or(cfg.Timeout, gate.DefaultTimeout)
		cfg.TimeLimit = plan.Time + timeout
		c.turn = max(plan.Time/4, 3*timeout)
		defer func() { c.turn = 0 }()
	}
	result := c.try(ctx, reducing, cfg, r.source)
	result.Seed = &plan.Seed
	result.Shard = plan.Shard
	result.Cases -= r.losses.total
	result.Remarks = append(result.Remarks, r.losses.remarks()...)

	err := context.Cause(r.making)
	if err == errOver {
		err = nil
	}
	if err == nil && result.Cases == 0 {
		err = r.losses.first
	}
	if err != nil && ctx.Err() == nil {
		result.Verdict, result.Reason = gate.Broken, err.Error()
		result.Complete = false
	}
	return result
}

// A run is one call of Run.
type run[R any] struct {
	*Campaign[R]
	plan     Plan
	makeCase Maker[R]

	making     context.Context
	stopMaking context.CancelCauseFunc
	began      func() time.Time // once the sides have started
	next       uint64           // the index of the next case

	lost   sync.Map // why a case is not to be had, by its id, until it is counted
	losses losses
}

// source is the run's [gate.Source].
func (r *run[R]) source() func() gate.Case[R] {
	index := r.next
	switch {
	case r.making.Err() != nil,
		r.plan.Cases > 0 && index >= uint64(r.plan.Cases),
		r.plan.Time > 0 && time.Since(r.began()) >= r.plan.Time:
		return nil
	}
	r.next += uint64(r.plan.Shard.OrWhole().Count)
	return func() gate.Case[R] {
		c, err := r.validCase(index)
		if err == nil {
			return c
		}
		// The gate has to be given something, and a case with no trial costs nothing.
		id := maker.ID(r.plan.Seed, index)
		r.lost.Store(id, err)
		return gate.Case[R]{ID: id}
	}
}

// errInvalid is why a case that was made is not tried.
var errInvalid = errors.New("the program is not valid")

func (r *run[R]) validCase(index uint64) (gate.Case[R], error) {
	c, err := r.makeCase(r.making, r.plan.Seed, index)
	if err != nil {
		return c, err
	}
	valid, err := r.dialect.Valid(r.making, c)
	if err == nil && !valid {
		err = errInvalid
	}
	return c, err
}

// judged is told of each case in order, so the losses do not depend on the jobs.
func (r *run[R]) judged(c *gate.Case[R], account gate.Account) {
	why, _ := r.lost.LoadAndDelete(c.ID)
	err, _ := why.(error)
	if err != nil && r.making.Err() != nil {
		r.losses.total++ // its making was cut short, which is nobody's fault
	} else if fatal := r.losses.count(c.ID, err); fatal != nil {
		r.stopMaking(fatal)
	}
	if account.RanAway && len(account.Seen) == 0 && !account.Differed {
		r.losses.endless.add(c.ID)
	}
	if r.cfg.Judged != nil {
		r.cfg.Judged(c, account)
	}
}
