package lexical

import (
	"bytes"
	"testing"
)

func never() bool { return false }

func TestThinningLeavesOnlyWhatIsNeeded(t *testing.T) {
	got := ThinText([]byte("BEGIN {\n  x = 1\n  print x / 0; print \"\xff\"\n}\n"), func(rest []byte) bool {
		return bytes.Contains(rest, []byte("BEGIN")) && bytes.Contains(rest, []byte("/ 0"))
	}, never)
	if string(got) != "BEGIN/ 0" {
		t.Errorf("got %q", got)
	}
}
