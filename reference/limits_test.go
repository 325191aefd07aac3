package reference_test

import (
	"runtime/debug"
	"testing"

	"lockstep/protocol"
)

// The program makes its own stop file. Its first step is main, so step 256 is
// the turn that would print 254.
func TestTheStopFileIsSeenAtStep256(t *testing.T) {
	const loop = `uses io, fs { write_file("stop", "") for i in 0 to 1000 { if i > 251 { print(i) } } }`
	tests := []struct {
		name, source string
		op           protocol.Op
		steps        *int64
		want         string
	}{
		{"with no step limit", "fn main() " + loop, protocol.OpRun, nil, "252\n253\nE615"},
		{"at the last step allowed", "fn main() " + loop, protocol.OpRun, new(int64(256)), "252\n253\nE615"},
		{"unless the limit refuses that step", "fn main() " + loop, protocol.OpRun, new(int64(255)), "252\n253\n"},
		{"and ends all the tests", "fn test_a() " + loop + " fn test_b() uses io { print(0) }", protocol.OpTest, nil, "252\n253\nE615"},
	}
	for _, test := range tests {
		req := request(test.source)
		req.Op, req.Steps, req.Allow = test.op, test.steps, new("io,fs")
		req.Dir, req.StopFile = t.TempDir(), "stop"
		if got := serve(t, req); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

// A host's least memory cap must not be what ends an endless recursion.
func TestEndlessRecursionEndsWithinASmallStack(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(8 << 20))
	source := `fn down(n: Int) -> Int { if n < 0 { return 0 } return 1 + down(n + 1) }
		fn main() uses io { print(down(0)) }`
	if got := run(t, source); got != "E609" {
		t.Errorf("got %q, want E609", got)
	}
}
