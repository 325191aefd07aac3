package proc

import (
	"context"
	"fmt"
	"os"
	"time"
)

// residentPoll is how often a command's memory is measured. Most commands have
// ended before the first time.
const residentPoll = 50 * time.Millisecond

// watchDescendants cancels ctx, with [ErrPastCap], if the descendants of a process
// come to hold more than limit bytes. A resource limit would count what is only
// reserved, and so refuse to start a sanitized program or a JVM.
func watchDescendants(ctx context.Context, pid, limit int, cancel context.CancelCauseFunc) (stop func() bool) {
	return time.AfterFunc(residentPoll, func() {
		for ctx.Err() == nil {
			if residentBelow(pid) > limit {
				cancel(ErrPastCap)
			}
			time.Sleep(residentPoll)
		}
	}).Stop
}

// residentBelow returns the bytes that the descendants of a process have in
// memory, leaving out mapped files.
func residentBelow(pid int) (total int) {
	for _, child := range children(pid) {
		var size, resident, shared int
		statm, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", child)) // it may have just ended
		fmt.Sscan(string(statm), &size, &resident, &shared)
		total += (resident-shared)*os.Getpagesize() + residentBelow(child)
	}
	return total
}
