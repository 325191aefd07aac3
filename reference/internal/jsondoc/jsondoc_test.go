package jsondoc

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"testing"
)

func TestStrictReadingAgreesWithEncodingJSON(t *testing.T) {
	pieces := []string{
		"[", "]", "[", "]", "{", "}", `{"a":`, `"a":`, ",", " ", "\n", `"`, `"`, `\`, `\n`, `\u001f`, `\ud83d`, `\ude00`, `\u12`,
		"é", "0", "12", "-", ".", ".5", "e", "E+2", "null", "true", "NaN",
	}
	r, valid := rand.New(rand.NewPCG(1, 1)), 0
	for range 100_000 {
		text := ""
		for range 1 + r.IntN(6) {
			text += pieces[r.IntN(len(pieces))]
		}
		var want, got any
		wantErr := json.Unmarshal([]byte(text), &want)
		doc, err := Read(text, Strict)
		if (err == nil) != (wantErr == nil) {
			t.Fatalf("%q: got %v, want %v", text, err, wantErr)
		}
		if err != nil {
			continue
		}
		if valid++; json.Unmarshal([]byte(Write(doc)), &got) != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q was written back as %q", text, Write(doc))
		}
	}
	if valid < 1000 {
		t.Errorf("only %d documents were valid, which tests too little", valid)
	}
}
