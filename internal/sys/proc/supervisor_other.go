//go:build !linux

package proc

// NewSupervisor returns a Supervisor whose commands are started by start.
func NewSupervisor(start Starter) Supervisor { return groupSupervisor{start, NewGuard()} }
