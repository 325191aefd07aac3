// Package guided runs go-fuzz on the functions of fuzz/target. Call [Run].
//
// go-fuzz has two halves. Its worker, which mutates inputs and measures coverage, runs as
// a child process. This package stands in for the other half, the coordinator, which
// keeps what the worker finds; coordinator.go says why.
package guided

import (
	"context"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"strconv"
	"time"
)

// Options say what to fuzz and who hears of it. The functions are called on the
// goroutine of [Run], and any may be nil.
type Options struct {
	// Checkout is the source to build from. It is only read.
	Checkout string
	// Dir keeps each target's corpus from one campaign to the next, in TARGET/corpus.
	// It serves one campaign at a time.
	Dir string
	// Time is shared among the targets, and leaves out the build. A target goes on
	// past its share until go-fuzz has reported some work, which takes six seconds.
	Time time.Duration
	// Jobs is how many inputs are tried at once; at least one is.
	Jobs int

	// Seeds gives the first inputs of a target whose corpus is empty.
	Seeds func(target string) [][]byte
	// Progress is called whenever the figures change.
	Progress func(Stats)
	// Crashed is called once for each way of crashing, while the fuzzing goes on. A
	// crasher stays in Dir, for the next campaign to report, until this has returned
	// with the context still live.
	Crashed func(Crasher)
}

// Stats are a campaign's figures, summed over the targets that it has begun.
type Stats struct {
	// Executions lags a few seconds behind, so it misses the last of each target's.
	Executions int
	// Corpus is the number of inputs kept, and Coverage of the counters that they reach.
	Corpus, Coverage int
	// Crashers includes those that an earlier campaign left.
	Crashers int
}

func (s Stats) plus(t Stats) Stats {
	return Stats{s.Executions + t.Executions, s.Corpus + t.Corpus, s.Coverage + t.Coverage, s.Crashers + t.Crashers}
}

// A Crasher is an input on which a target panicked, died or hung.
type Crasher struct {
	Target string // "program", "source" or "budget"
	Data   []byte
	Output string // what the process wrote
}

// A target is a function of fuzz/target, with its part of a campaign's time.
type target struct {
	name, function string
	tenths         time.Duration
}

var targets = []target{
	{"budget", "FuzzBudget", 1},
	{"source", "FuzzSource", 2},
	{"program", "FuzzProgram", 7},
}

// hang is how long one input may take. It is generous because go-fuzz runs at the lowest priority.
const hang = 20 * time.Second

// Run builds the targets and fuzzes each in turn. Crashers are no error, but a target
// that was not executed is, as are go-fuzz ending early and ctx ending.
func Run(ctx context.Context, opts Options) (Stats, error) {
	if opts.Time <= 0 || opts.Dir == "" {
		return Stats{}, errors.New("guided fuzzing needs a time and a directory")
	}
	tools, err := newTools(opts.Checkout)
	if err != nil {
		return Stats{}, err
	}
	defer tools.remove()
	if err := tools.build(ctx); err != nil {
		return Stats{}, fmt.Errorf("building the fuzz targets in %s: %w", opts.Checkout, err)
	}
	c := campaign{Options: opts, tools: tools, patience: 3 * hang}
	for _, t := range targets {
		if err := c.fuzz(ctx, t); err != nil {
			return c.stats, fmt.Errorf("fuzzing the %s target: %w", t.name, err)
		}
	}
	return c.stats, nil
}

type campaign struct {
	Options
	tools *tools
	// patience is how long past its share of the time a worker may stay silent.
	patience time.Duration
	stats    Stats
}

// fuzz gives t its share of the time, and hands over what turns up as it does.
func (c *campaign) fuzz(ctx context.Context, t target) error {
	store, err := openStore(filepath.Join(c.Dir, t.name))
	if err != nil {
		return err
	}
	co, err := newCoordinator(t.name, store, c.Seeds)
	if err != nil {
		return err
	}
	before := c.stats
	report := func() error {
		figures, err := co.status()
		if now := before.plus(figures); now != c.stats {
			c.stats = now
			if c.Progress != nil {
				c.Progress(now)
			}
		}
		if err != nil || c.Crashed == nil {
			return err
		}
		return store.handOver(ctx, c.Crashed)
	}

	working, stop := context.WithCancel(ctx)
	var failure error
	done := make(chan struct{})
	go func() {
		defer close(done)
		failure = c.work(working, t, co)
	}()
	defer func() { stop(); <-done }()
	for {
		if err := report(); err != nil {
			return err
		}
		select {
		case <-co.news:
		case <-done:
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			return errors.Join(failure, report())
		}
	}
}

// errTimeUp is the one good reason for a worker to end.
var errTimeUp = errors.New("the time is up")

// work runs a worker for t, with co as its coordinator.
func (c *campaign) work(ctx context.Context, t target, co *coordinator) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	served := make(chan struct{})
	go func() {
		defer close(served)
		co.serve(listener)
	}()
	defer func() { listener.Close(); <-served }()

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	defer time.AfterFunc(c.Time/10*t.tenths, func() {
		select {
		case <-co.executed:
			stop(errTimeUp)
		case <-time.After(c.patience):
			stop(errors.New("go-fuzz executed nothing"))
		case <-ctx.Done():
		}
	}).Stop()

	_, err = c.tools.run(ctx, c.tools.fuzzer(),
		"-worker", listener.Addr().String(), "-bin", c.tools.archive(), "-func", t.function,
		"-procs", strconv.Itoa(max(c.Jobs, 1)), "-timeout", fmt.Sprint(hang.Seconds()),
		// The worker tells of no crasher while it shrinks an input or follows sonar's
		// hints, and would spend minutes on either. The gate has a reducer of its own.
		"-minimize", "50ms", "-sonar=false")
	switch {
	case errors.Is(err, errTimeUp):
		return nil
	case err == nil:
		return errors.New("go-fuzz ended before its time was up")
	}
	return err
}
