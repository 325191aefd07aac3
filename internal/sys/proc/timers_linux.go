package proc

import (
	"syscall"
	"time"
)

// CoarsenTimers lets the timers of this process, and of those that it starts, go
// off up to a millisecond late. After every wait for a pipe, Go's monitor thread
// goes back to waking each 20 µs, which costs an eighth of a small request.
func CoarsenTimers() {
	// It fails in a build with cgo, which is then only slower.
	syscall.AllThreadsSyscall(syscall.SYS_PRCTL, syscall.PR_SET_TIMERSLACK, uintptr(time.Millisecond), 0)
}
