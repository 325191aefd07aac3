package jsonspan

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestFind(t *testing.T) {
	tests := []struct {
		text, paths string
		want        []string
	}{
		{`{"a":{"b":1.0,"c":[2]},"d":"x"}`, "d a.b", []string{`1.0`, `"x"`}},
		{`{"a": { "b" : {"c":1} } }`, "a.b", []string{`{"c":1}`}},
		{`{"x":{"a":1},"y":"\"a\":2"}`, "a", nil},
		{`{"a":[{"b":1}]}`, "a.b", nil},
		{`{"a":1,"a":2}`, "a", []string{"1", "2"}},
		{`{"a":1,oops "b":2}`, "a b", []string{"1"}},
		{`not json`, "a", nil},
	}
	for _, tt := range tests {
		var paths [][]string
		for path := range strings.FieldsSeq(tt.paths) {
			paths = append(paths, strings.Split(path, "."))
		}
		var got []string
		for _, span := range Find([]byte(tt.text), paths...) {
			got = append(got, tt.text[span.Start:span.End])
		}
		if diff := cmp.Diff(tt.want, got); diff != "" {
			t.Errorf("Find(%s, %s) (-want +got):\n%s", tt.text, tt.paths, diff)
		}
	}
}

func TestAt(t *testing.T) {
	// A "^" stands before the byte that is asked about.
	tests := []struct{ marked, path, value string }{
		{`{"tree":[{},{"line":1^2}]}`, "tree[1].line", "12"},
		{`{"n":1^}`, "n", "1"},
		{`{"a.b":"x^y"}`, `"a.b"`, `"xy"`},
		{`{"a":{"^k":1}}`, "a", `"k":1}}`},
		{`{"a":[true^]}`, "a", `]}`},
		{`{"a":^[1]}`, "a", `[1]}`},
	}
	for _, tt := range tests {
		text := strings.Replace(tt.marked, "^", "", 1)
		path, span, ok := At([]byte(text), strings.Index(tt.marked, "^"))
		if value := text[span.Start:span.End]; !ok || path != tt.path || value != tt.value {
			t.Errorf("At(%s) = %q, %q, %v; want %q, %q", tt.marked, path, value, ok, tt.path, tt.value)
		}
	}
	if _, _, ok := At([]byte("plain words"), 7); ok {
		t.Error("At found a path in text that is not JSON")
	}
}
