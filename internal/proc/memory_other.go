//go:build !linux

package proc

import (
	"errors"
	"runtime"
)

// CapMemory fails: this system has no cap that can be depended on.
func CapMemory(pid int, growth int64) error {
	return errors.New("there is no memory cap for " + runtime.GOOS)
}
