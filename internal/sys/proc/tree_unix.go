//go:build unix

package proc

import (
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// children returns the children of a process, which may have just ended. There
// are none on a system without Linux's /proc.
func children(pid int) (pids []int) {
	dir := "/proc/" + strconv.Itoa(pid) + "/task/"
	threads, _ := os.ReadDir(dir) // a glob would also list each thread's directory
	for _, thread := range threads {
		text, _ := os.ReadFile(dir + thread.Name() + "/children")
		for field := range strings.FieldsSeq(string(text)) {
			if child, err := strconv.Atoi(field); err == nil {
				pids = append(pids, child)
			}
		}
	}
	return pids
}

// killDescendants kills all that is below a process. It reports whether there
// was a child that it was allowed to kill.
func killDescendants(pid int) (killed bool) {
	for _, child := range children(pid) {
		// Stopped, it can neither start more children nor exit and lose those it has.
		if unix.Kill(child, unix.SIGSTOP) == nil {
			killDescendants(child)
			unix.Kill(child, unix.SIGKILL)
			killed = true
		}
	}
	return killed
}
