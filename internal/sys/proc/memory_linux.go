package proc

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// CapMemory lets the process pid, which should be idle, map at most growth
// bytes of memory more than it has now. What an idle process has depends on how
// it was built, so no fixed allowance would do.
func CapMemory(pid int, growth int64) error {
	g, err := openGauge(pid)
	if err != nil {
		return err
	}
	defer g.statm.Close()
	mapped, err := g.mapped()
	if err != nil {
		return err
	}
	// RLIMIT_AS would count the address space that Go reserves and never uses.
	limit := min(g.limit, mapped+uint64(growth))
	return os.NewSyscallError("prlimit", unix.Prlimit(pid, unix.RLIMIT_DATA, &unix.Rlimit{Cur: limit, Max: limit}, nil))
}

// memoryPoll is how often [WatchMemory] looks. Touching memory takes about a
// millisecond for each few MiB.
const memoryPoll = 5 * time.Millisecond

// WatchMemory returns a context that also ends, with [ErrPastCap], once the
// process pid has passed its cap. The cap alone is not enough: the kernel allows
// a mapping of any size if it replaces address space that was reserved earlier,
// and that is how Go's heap grows.
func WatchMemory(ctx context.Context, pid int) (_ context.Context, stop func(), err error) {
	g, err := openGauge(pid)
	if err != nil {
		return nil, nil, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer g.statm.Close()
		ticks := time.Tick(memoryPoll)
		for {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
				if mapped, _ := g.mapped(); mapped > g.limit { // a process that has ended has nothing
					cancel(ErrPastCap)
				}
			}
		}
	}()
	stop = func() {
		cancel(nil)
		<-done
	}
	return ctx, stop, nil
}

// A gauge measures a process as RLIMIT_DATA does.
type gauge struct {
	statm *os.File
	limit uint64
}

func openGauge(pid int) (gauge, error) {
	var limit unix.Rlimit
	if err := unix.Prlimit(pid, unix.RLIMIT_DATA, nil, &limit); err != nil {
		return gauge{}, os.NewSyscallError("prlimit", err)
	}
	statm, err := os.Open(fmt.Sprintf("/proc/%d/statm", pid))
	return gauge{statm, limit.Cur}, err
}

// mapped returns the bytes of the process's data and stack.
func (g gauge) mapped() (uint64, error) {
	text, err := io.ReadAll(io.NewSectionReader(g.statm, 0, math.MaxInt32))
	var skip, pages uint64
	if err == nil {
		_, err = fmt.Sscan(string(text), &skip, &skip, &skip, &skip, &skip, &pages)
	}
	return pages * uint64(os.Getpagesize()), err
}
