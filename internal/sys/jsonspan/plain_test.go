package jsonspan

import (
	"bytes"
	"testing"
)

func TestIsPlainSeesEveryByteInEveryPlace(t *testing.T) {
	for c := range 256 {
		want := ' ' <= c && c <= '~' && c != '"' && c != '\\'
		for _, filler := range []byte(" #]~") {
			for i := range 19 {
				s := bytes.Repeat([]byte{filler}, 19)
				s[i] = byte(c)
				if IsPlain(s) != want {
					t.Fatalf("IsPlain(%q) = %v", s, !want)
				}
			}
		}
	}
}
