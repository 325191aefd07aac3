package fuzz

import (
	"bytes"
	"testing"
)

func TestThinningLeavesOnlyWhatIsNeeded(t *testing.T) {
	text := []byte("BEGIN {\n  x = 1\n  print x / 0; print \"\xff\"\n}\n")
	for _, split := range []func([]byte) [][]byte{lines, tokens} {
		if whole := bytes.Join(split(text), nil); !bytes.Equal(whole, text) {
			t.Fatalf("the pieces join into %q", whole)
		}
		text = bytes.Join(thin(split(text), func(rest [][]byte) bool {
			joined := bytes.Join(rest, nil)
			return bytes.Contains(joined, []byte("BEGIN")) && bytes.Contains(joined, []byte("/ 0"))
		}, func() bool { return false }), nil)
	}
	if string(text) != "BEGIN/ 0" {
		t.Errorf("got %q", text)
	}
}
