package host

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"lockstep/internal/vel/receipt"
	"lockstep/lang"
	"lockstep/protocol"
)

// DefaultGrace is how long a run that is asked to stop has before it is killed.
const DefaultGrace = 5 * time.Second

// stopPoll is how often the caller's stop file is looked for.
const stopPoll = 20 * time.Millisecond

var errGraceOver = errors.New("the grace period is over")

// A stopper passes a request to stop on to a run, and kills one that ignores it.
type stopper struct {
	// file is the one that the runtime looks for. It is not the caller's, which
	// could be taken away again before the runtime has seen it.
	file  string
	grace time.Duration

	askedBy string // how the stop was asked for; empty until it is
	askedAt time.Time

	kill     context.CancelCauseFunc
	watching sync.WaitGroup
}

// watchForStop returns a context that also ends with the grace period.
func watchForStop(ctx context.Context, opts *Options) (context.Context, *stopper) {
	s := &stopper{grace: cmp.Or(opts.Grace, DefaultGrace)}
	ctx, s.kill = context.WithCancelCause(ctx)
	if opts.Stop == nil && opts.StopFile == "" {
		return ctx, s
	}
	temp, _ := filepath.Abs(os.TempDir()) // without it, the run is killed and not asked
	s.file = filepath.Join(temp, "lockstep-stop-"+rand.Text())
	s.poll(opts) // now, so that a run asked beforehand always stops at the same step
	s.watching.Go(func() { s.watch(ctx, opts) })
	return ctx, s
}

func (s *stopper) watch(ctx context.Context, opts *Options) {
	ticks := time.Tick(stopPoll)
	for s.askedBy == "" {
		select {
		case <-ctx.Done():
			return
		case <-opts.Stop:
		case <-ticks:
		}
		s.poll(opts)
	}
	select {
	case <-ctx.Done():
	case <-time.After(s.grace):
		s.kill(errGraceOver)
	}
}

// poll asks the run to stop if the caller has asked.
func (s *stopper) poll(opts *Options) {
	select {
	case <-opts.Stop:
		s.askedBy = "signal"
	default:
		if _, err := os.Stat(opts.StopFile); err != nil {
			return
		}
		s.askedBy = "stop file"
	}
	s.askedAt = time.Now()
	os.WriteFile(s.file, nil, 0o600) // if it fails, the end of the grace period stops the run
}

// finish ends the watch over a run that gave err or else d. It returns the
// receipt's record of the stop, or nil if none was asked for.
func (s *stopper) finish(err error, d *protocol.Document) *receipt.Stop {
	s.kill(nil)
	s.watching.Wait()
	if s.askedBy == "" {
		return nil
	}
	os.Remove(s.file)
	stop := &receipt.Stop{Asked: s.askedBy, AfterMS: time.Since(s.askedAt).Milliseconds(), GraceSeconds: s.grace.Seconds()}
	switch {
	case errors.Is(err, errGraceOver):
		stop.Honoured = "worker killed after the grace period"
	case d.Error != nil && d.Error.Code == lang.Stopped().Code:
		stop.Honoured = "at a call or loop turn"
	default:
		stop.Honoured = "the run had already ended"
	}
	return stop
}
