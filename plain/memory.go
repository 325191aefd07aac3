package plain

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"lockstep/gate"
)

// memoryPollInterval is how often a command's memory is measured. Most commands
// have ended before the first time.
const memoryPollInterval = 50 * time.Millisecond

// watchMemory calls stop if a process and its descendants come to hold more than
// limit bytes. A resource limit would count what is only reserved, and so refuse
// to start a sanitized program or a JVM.
func watchMemory(ctx context.Context, pid, limit int, stop func(error)) {
	ticks := time.Tick(memoryPollInterval)
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			if residentBytes(strconv.Itoa(pid)) > limit {
				stop(fmt.Errorf("%w: more than %d MiB", gate.ErrGreedy, limit>>20))
			}
		}
	}
}

// residentBytes returns the bytes that a process and its descendants have in memory,
// leaving out mapped files. It is 0 on a system without Linux's /proc.
func residentBytes(pid string) int {
	var size, pages, shared int
	statm, _ := os.ReadFile("/proc/" + pid + "/statm") // it may have just ended
	fmt.Sscan(string(statm), &size, &pages, &shared)
	total := (pages - shared) * os.Getpagesize()
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			total += residentBytes(child)
		}
	}
	return total
}
