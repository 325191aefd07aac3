//go:build unix

package client

import (
	"errors"
	"runtime"
	"testing"

	"lockstep/protocol"
)

func TestALineThatNeverEndsIsRefused(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := Start(t.Context(), []string{"cat", "/dev/zero"})
	runtime.ReadMemStats(&after)
	if !errors.Is(err, ErrGarbled) || !errors.Is(err, protocol.ErrFrameTooLong) {
		t.Errorf("got %v", err)
	}
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > protocol.MaxFrame*5/4 {
		t.Errorf("it took %d MiB", allocated>>20)
	}
}
