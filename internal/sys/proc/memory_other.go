//go:build !linux

package proc

import (
	"context"
	"errors"
	"runtime"
)

var errNoCap = errors.New("there is no memory cap for " + runtime.GOOS)

// CapMemory fails: this system has no cap that can be depended on.
func CapMemory(pid int, growth int64) error { return errNoCap }

// WatchMemory fails, as [CapMemory] does.
func WatchMemory(ctx context.Context, pid int) (_ context.Context, stop func(), err error) {
	return nil, nil, errNoCap
}
