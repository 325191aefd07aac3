package fastrt_test

import (
	"os"
	"path/filepath"
	"testing"

	"lockstep/protocol"
)

// recharging takes 1 step for main, then 101 for each test of its loop and 1 for
// each turn. All tests but the first are charged to a memo.
const recharging = `fn bound() -> Int {
    let n = 0
    while n < 100 { n = n + 1 }
    return n
}
fn main() {
    for i in 0 to bound() { }
}`

func TestStopFileIsSoughtAtEvery256thStep(t *testing.T) {
	present, absent := filepath.Join(t.TempDir(), "stop"), filepath.Join(t.TempDir(), "stop")
	if err := os.WriteFile(present, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		stopFile string
		limit    int64
		ending   string
		used     int64
	}{
		{present, 255, "steps line 3", 255},
		{present, 256, "E615 line 3", 256},
		{present, 20_000, "E615 line 3", 256},
		{absent, 256, "steps line 3", 256},
		{absent, 10_301, "steps line 3", 10_301},
		{absent, 10_302, "exit 0", 10_302},
	} {
		got := run(t, recharging, protocol.Request{StopFile: c.stopFile, Steps: &c.limit})
		if got.ending() != c.ending || *got.StepsUsed != c.used {
			t.Errorf("%+v: got %s after %d steps", c, got.ending(), *got.StepsUsed)
		}
	}
	if got := run(t, recharging, protocol.Request{StopFile: present}); got.ending() != "E615 line 3" || got.StepsUsed != nil {
		t.Errorf("with no limit: got %s, and steps_used %v", got.ending(), got.StepsUsed)
	}
}

func TestStopFileSetsNoLimit(t *testing.T) {
	// By the language's count this is 3^100 steps, and by its memos a few hundred.
	const source = `fn two(depth: Int) -> Int {
	    if depth > 0 { for i in 0 to two(depth - 1) { } }
	    return 2
	}
	fn main() uses io { print(two(100)) }`
	got := run(t, source, protocol.Request{StopFile: filepath.Join(t.TempDir(), "stop")})
	if got.ending() != "exit 0" || got.out != "2\n" {
		t.Errorf("got %s, printing %q", got.ending(), got.out)
	}
}
