package corpus

import "testing"

// BenchmarkCheck is the whole of "gate check". A profile of it shows the gate's
// own share, since the runtimes are other processes.
func BenchmarkCheck(b *testing.B) {
	for b.Loop() {
		expectGreen(b, must(Builtin()))
	}
}
