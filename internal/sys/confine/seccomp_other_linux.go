//go:build !amd64 && !arm64

package confine

import (
	"errors"
	"runtime"

	"lockstep/protocol"
)

var errNoFilter = errors.New("there is no seccomp filter for " + runtime.GOARCH)

func filterProcess() error { return errNoFilter }
func filterThread() error  { return errNoFilter }

func guestFilterBytes(protocol.OSPolicy, uint32) ([]byte, error) { return nil, errNoFilter }
