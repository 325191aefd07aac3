//go:build !amd64 && !arm64

package confine

import (
	"errors"
	"runtime"
)

func installFilter() error { return errors.New("there is no seccomp filter for " + runtime.GOARCH) }
