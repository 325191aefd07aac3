//go:build !amd64 && !arm64

package confine

import (
	"errors"
	"runtime"
)

var errNoFilter = errors.New("there is no seccomp filter for " + runtime.GOARCH)

func filterProcess() error { return errNoFilter }
func filterThread() error  { return errNoFilter }
