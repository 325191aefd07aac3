package capped

import "testing"

func TestBuffer(t *testing.T) {
	tests := []struct {
		name      string
		buffer    *Buffer
		writes    []string
		want      string
		overflows int
	}{
		{"exactly full", NewBuffer(4), []string{"ab", "cd", ""}, "abcd", 0},
		{"start", NewBuffer(4), []string{"abc", "de", "f"}, "abcd", 2},
		{"no room", NewBuffer(0), []string{"a"}, "", 1},
		{"exactly full tail", NewTail(4), []string{"ab", "cd"}, "abcd", 0},
		{"tail", NewTail(4), []string{"abc", "de", "f"}, "cdef", 2},
		{"tail of one write", NewTail(2), []string{"abcdef"}, "ef", 1},
	}
	for _, tt := range tests {
		overflows := 0
		tt.buffer.Overflow = func() { overflows++ }
		for _, text := range tt.writes {
			if n, err := tt.buffer.Write([]byte(text)); n != len(text) || err != nil {
				t.Errorf("%s: Write(%q) = %d, %v", tt.name, text, n, err)
			}
		}
		if got := tt.buffer.String(); got != tt.want {
			t.Errorf("%s: kept %q, want %q", tt.name, got, tt.want)
		}
		if overflows != tt.overflows || tt.buffer.Cut() != (tt.overflows > 0) {
			t.Errorf("%s: %d overflows and Cut() = %v, want %d overflows", tt.name, overflows, tt.buffer.Cut(), tt.overflows)
		}
	}
}
