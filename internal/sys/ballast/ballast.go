// Package ballast makes the garbage collector run less often in a process that
// keeps little and discards much, as one does that serves many small requests.
package ballast

import (
	"runtime"
	"runtime/debug"
)

const weightBytes = 16 << 20

// The first collection comes at a heap of 4 MiB for each 100 of GOGC. At this
// GOGC that is twice the weight, which is when the later ones come.
const firstPercent = 100 * 2 * weightBytes / (4 << 20)

// While calls work with the heap seeming 16 MiB larger. The weight is never
// touched, so it takes no memory of the machine's; and unlike a higher GOGC, it
// costs a large heap nothing.
func While[T any](work func() T) T {
	putOffFirstCollection()
	weight := make([]byte, weightBytes)
	defer runtime.KeepAlive(weight)
	return work()
}

// putOffFirstCollection keeps the weight itself from starting a collection, which
// would be a tenth of a short program's time.
func putOffFirstCollection() {
	usual := debug.SetGCPercent(firstPercent)
	restore := func(percent int) { debug.SetGCPercent(percent) }
	if usual < 0 { // the user has turned the collector off
		restore(usual)
		return
	}
	garbage := new([64]byte)
	runtime.AddCleanup(garbage, restore, usual)
}
