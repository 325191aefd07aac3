package jsondoc

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"lockstep/internal/testing/testenv"
)

func TestStrictReadingAgreesWithEncodingJSON(t *testing.T) {
	pieces := []string{
		"[", "]", "[", "]", "{", "}", `{"a":`, `"a":`, ",", " ", "\n", `"`, `"`, `\`, `\n`, `\u001f`, `\ud83d`, `\ude00`, `\u12`,
		"é", "0", "12", "-", ".", ".5", "e", "E+2", "null", "true", "NaN",
	}
	valid := 0
	testenv.PropertyN(t, 50_000, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 6).Draw(t, "pieces"), "")
		var want, got any
		wantErr := json.Unmarshal([]byte(text), &want)
		doc, err := Read(text, Strict)
		if (err == nil) != (wantErr == nil) {
			t.Fatalf("%q: got %v, want %v", text, err, wantErr)
		}
		if err != nil {
			return
		}
		valid++
		err = json.Unmarshal([]byte(Write(doc)), &got)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Fatalf("%q was written back as %q: %v\n%s", text, Write(doc), err, diff)
		}
	})
	if valid < 500 {
		t.Errorf("only %d documents were valid, which tests too little", valid)
	}
}
