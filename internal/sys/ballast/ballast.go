// Package ballast makes the garbage collector run less often in a process that
// keeps little and discards much, as one does that serves many small requests.
package ballast

import "runtime"

// While calls work with the heap seeming 16 MiB larger. The weight is never
// touched, so it takes no memory of the machine's; and unlike a higher GOGC, it
// costs a large heap nothing.
func While[T any](work func() T) T {
	weight := make([]byte, 16<<20)
	defer runtime.KeepAlive(weight)
	return work()
}
