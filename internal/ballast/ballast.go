// Package ballast makes the garbage collector run less often in a process that
// keeps little and discards much, as one does that serves many small requests.
package ballast

// weight is never read or written, so it takes no memory of the machine's.
var weight []byte

// Load makes the heap seem 16 MiB larger. Unlike a higher GOGC, that costs a
// large heap nothing.
func Load() { weight = make([]byte, 16<<20) }
