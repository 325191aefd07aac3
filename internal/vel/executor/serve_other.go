//go:build !linux

package executor

import (
	"context"
	"errors"
	"runtime"
)

// Serve fails: an executor depends on Linux to resolve paths and confine its child.
func Serve(context.Context, Config) error {
	return errors.New("an executor runs only on Linux, not on " + runtime.GOOS)
}
