package jsonspan

import (
	"bytes"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"pgregory.net/rapid"

	"lockstep/internal/testing/testenv"
)

// nearJSON returns a value, which now and then has a token that is not JSON.
func nearJSON(t *rapid.T, depth int) string {
	pick := func(good, bad string) string {
		from := strings.Split(good, "|")
		if rapid.IntRange(0, 39).Draw(t, "spoil") == 20 { // rapid favours the ends of a range
			from = strings.Split(bad, "|")
		}
		return rapid.SampledFrom(from).Draw(t, "token")
	}
	const badStrings = `"|"\"|"\x"|"\u12"|"\ud800"|"` + "\xff\"|\"\n\"|\"\x00\""
	kind := rapid.IntRange(0, 3).Draw(t, "kind")
	if depth == 0 || kind == 0 {
		return pick(`0|7|120|-0|-3|1.0|2e+5|1E9|true|false|null|""|"a b"|"\n\"\\"|"\u00e9\t"|"é😀"|"\ud83d\ude00"`, "|01|1.|-|+1|.5|1e|nul|truer|\x00|"+badStrings)
	}
	var parts []string
	for range rapid.IntRange(0, 4).Draw(t, "parts") {
		part := nearJSON(t, depth-1)
		if kind > 1 {
			part = pick(`""|"a"|"a!"|"ab"|"b"|"B"|"c"|"d"|"e"|"\u0061"|"\n"|"\""|"é"|"\uffff"|"😀"`, "a|1|"+badStrings) + pick(":", "|::|,| : ") + part
		}
		parts = append(parts, part)
	}
	inside := strings.Join(parts, pick(",", "|,,|:| ,\t")) + pick("", ",| ")
	if kind > 1 {
		return "{" + inside + pick("}", "|]|}}")
	}
	return "[" + inside + pick("]", "|}|]]")
}

func TestTheScannerAgreesWithJSONText(t *testing.T) {
	tries, valid := 0, 0
	agrees := func(t *rapid.T) {
		tries++
		text := jsontext.Value(`{"k":` + nearJSON(t, 3) + `}`)
		keys, _ := Parts(text)
		if _, _, ok := Sole(text); ok != (text.IsValid() && len(keys) == 1) {
			t.Fatalf("Sole(%q) reports %v", text, ok)
		}
		if text.Format(jsontext.AllowDuplicateNames(true)) != nil {
			return
		}
		got, err := Sort(text.Clone())
		wantErr := text.Format(jsontext.ReorderRawObjects(true))
		if (err == nil) != (wantErr == nil) || err == nil && !bytes.Equal(got, text) {
			t.Fatalf("Sort gave %q, %v; want %q, %v", got, err, text, wantErr)
		}
		valid++
	}
	testenv.Property(t, func(t *rapid.T) {
		for range 100 {
			agrees(t)
		}
	})
	if valid < tries/4 || valid > tries*19/20 {
		t.Errorf("%d of %d texts were JSON, so one side of the line is hardly tested", valid, tries)
	}
}

func TestSole(t *testing.T) {
	nested := func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }
	for text, want := range map[string]string{
		` { "\u0061" : [1, 2] } ` + "\r":   "a=[1, 2]",
		`{"a":{"z":1,"b":2}}`:              `a={"z":1,"b":2}`,
		`{"a":` + nested(maxDepth-1) + `}`: "a=" + nested(maxDepth-1),
		`{"a":` + nested(maxDepth) + `}`:   "",
		`{"a":{"":1,"":2}}`:                "",
		`{"a":1,"b":2}`:                    "",
		`{"a":1}{}`:                        "",
		`{"a":1}` + "\x00":                 "",
		`{}`:                               "",
		``:                                 "",
	} {
		got := ""
		if key, value, ok := Sole([]byte(text)); ok {
			got = string(key) + "=" + string(value)
		}
		if got != want {
			t.Errorf("Sole(%.40q) = %.40q, want %.40q", text, got, want)
		}
	}
}
