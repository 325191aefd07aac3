package protocol

import (
	"encoding/json"
	"testing"
)

func TestMarshalIsCanonical(t *testing.T) {
	type unsorted struct {
		Z int      `json:"z"`
		A []string `json:"a"`
	}
	tests := []struct {
		name  string
		value any
		want  string
	}{
		{"fields are sorted, and a nil slice is empty", unsorted{Z: 1}, `{"a":[],"z":1}`},
		{"keys are sorted at every depth", map[string]unsorted{"b": {}, "B": {}}, `{"B":{"a":[],"z":0},"b":{"a":[],"z":0}}`},
		{"named escapes", "\"\\\b\f\n\r\t", `"\"\\\b\f\n\r\t"`},
		{"other controls", "\x00\x1b\x7f", `"\u0000\u001b\u007f"`},
		{"markup is left alone", "<a href='/'>&", `"<a href='/'>&"`},
		{"non-ASCII", "é\u2028", `"\u00e9\u2028"`},
		{"a surrogate pair", "😀", `"\ud83d\ude00"`},
		{"invalid UTF-8", "a\xffb", `"a\ufffdb"`},
		{"a raw number keeps its spelling", json.RawMessage(`{"b": 1.0, "a": 123456789012345678901}`), `{"a":123456789012345678901,"b":1.0}`},
	}
	for _, tt := range tests {
		if got, err := Marshal(tt.value); err != nil || string(got) != tt.want {
			t.Errorf("%s: got %s, %v; want %s", tt.name, got, err, tt.want)
		}
	}
}
