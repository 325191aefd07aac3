package protocol

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// stayWithin readies this process for a host that will not let it grow by more
// than limit bytes. Garbage alone should not take it there, and nor should the
// stacks of a thread for every CPU.
func stayWithin(limit int64) {
	mapped := []metrics.Sample{{Name: "/memory/classes/total:bytes"}}
	metrics.Read(mapped)
	debug.SetMemoryLimit(int64(mapped[0].Value.Uint64()) + limit/4*3)
	runtime.GOMAXPROCS(min(2, runtime.GOMAXPROCS(0)))
}
