package gate

import (
	"strings"
	"testing"
)

func TestFirstDifference(t *testing.T) {
	long := strings.Repeat("x", 500)
	tests := []struct{ a, b, at, inA, inB string }{
		{"same\n", "same\n", "", "", ""},
		{"a\nb\n", "a\nc\n", "line 2", "b", "c"},
		{"a\n", "a\nb\n", "line 2", "(nothing)", "b"},
		{"a\n\n", "a\nb\n", "line 2", "(an empty line)", "b"},
		{"a", "a\n", "line 1", "a (and no line feed)", "a"},
		{"\xff", "\xfe", "line 1", "\xff", "\xfe"},
		{`{"a":[{"n":1}]}`, `{"a":[{"n":1.0}]}`, "line 1, a[0].n", "1", "1.0"},
		{`{"a":{"x":1}}`, `{"a":{"y":1}}`, "line 1, a", `"x":1}}`, `"y":1}}`},
		{`{"a":1}`, `{"a":1,"b":2}`, "line 1, a", `{"a":1}`, `{"a":1,"b":2}`},
		{long + "a" + long, long + "b", "line 1", "..." + long[:contextBefore] + "a" + long[:contextAfter-1] + "...", "..." + long[:contextBefore] + "b"},
	}
	for _, tt := range tests {
		at, inA, inB := FirstDifference([]byte(tt.a), []byte(tt.b))
		if at != tt.at || inA != tt.inA || inB != tt.inB {
			t.Errorf("FirstDifference(%.30q, %.30q) = %q, %q, %q; want %q, %q, %q", tt.a, tt.b, at, inA, inB, tt.at, tt.inA, tt.inB)
		}
	}
}
