//go:build !linux

package proc

// CoarsenTimers does nothing on this system.
func CoarsenTimers() {}
