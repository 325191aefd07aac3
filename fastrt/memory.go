package fastrt

import (
	"runtime/debug"
	"sync"

	"lockstep/fastrt/internal/load"
)

// Checking and compiling take some fifty bytes for each byte of source, and the
// collector would let the heap grow to twice that.
const (
	largeSource     = 4 << 20
	frugalGCPercent = 15
)

// frugality is held while the collector's setting is changed, since that is the process's.
var frugality sync.Mutex

// isLarge reports whether a program is worth checking and compiling frugally.
func isLarge(program *load.Program) bool {
	size := 0
	for _, file := range program.Files {
		size += len(file.Data)
	}
	return size > largeSource
}

// frugallyIf calls work, with the collector running more often if large is true. It
// first hands back the memory that the phase before has done with.
func frugallyIf(large bool, work func()) {
	if large {
		frugality.Lock()
		defer frugality.Unlock()
		usual := debug.SetGCPercent(frugalGCPercent)
		defer debug.SetGCPercent(usual)
		debug.FreeOSMemory()
	}
	work()
}
