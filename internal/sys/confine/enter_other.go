//go:build !linux

package confine

import (
	"errors"
	"runtime"

	"lockstep/protocol"
)

func enter(protocol.OSPolicy) applied {
	err := errors.New("there is no confinement for " + runtime.GOOS)
	return applied{landlockErr: err, seccompErr: err}
}
