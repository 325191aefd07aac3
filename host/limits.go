package host

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"time"

	"lockstep/internal/sabline/client"
	"lockstep/internal/sys/proc"
)

// Limits are what the host holds a runtime to from outside. Zero is no limit.
type Limits struct {
	// Timeout is wall time, checking and waiting for input included.
	Timeout time.Duration
	// MaxMemoryMB is how many MiB the runtime's process may grow by, and
	// Python's as many again. It needs Linux.
	MaxMemoryMB int
}

// maxMemoryMB is the largest cap, which keeps its bytes far from overflow.
const maxMemoryMB = 1 << 30

func (l Limits) validate() error {
	if l.Timeout < 0 || l.MaxMemoryMB < 0 || l.MaxMemoryMB > maxMemoryMB {
		return fmt.Errorf("a timeout of %v with a memory cap of %d MB is out of range", l.Timeout, l.MaxMemoryMB)
	}
	return nil
}

func (l Limits) memoryCap() int64 { return int64(l.MaxMemoryMB) << 20 }

var errDeadline = errors.New("the deadline has passed")

func (l Limits) withDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	if l.Timeout == 0 {
		return ctx, func() {}
	}
	return context.WithTimeoutCause(ctx, l.Timeout, errDeadline)
}

// outOfMemoryText matches what a Go program says when the kernel refuses it memory: for
// its heap, for a thread, or for a page that its collector took for granted.
const outOfMemoryText = `out of memory|cannot allocate memory|pthread_create failed|failed to create new OS thread|saying: (SIGSEGV|fatal error: unexpected signal)`

// outOfMemory reports whether err is that of a runtime that died for want of memory.
func outOfMemory(err error) bool {
	return errors.Is(err, proc.ErrPastCap) || errors.Is(err, client.ErrExited) && regexp.MustCompile(outOfMemoryText).MatchString(err.Error())
}
