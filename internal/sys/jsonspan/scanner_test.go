package jsonspan

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

// nearJSON returns a value, which now and then has a token that is not JSON.
func nearJSON(r *rand.Rand, depth int) string {
	pick := func(good, bad string) string {
		from := strings.Split(good, "|")
		if r.IntN(40) == 0 {
			from = strings.Split(bad, "|")
		}
		return from[r.IntN(len(from))]
	}
	const badStrings = `"|"\"|"\x"|"\u12"|"\ud800"|"` + "\xff\"|\"\n\"|\"\x00\""
	kind := r.IntN(4)
	if depth == 0 || kind == 0 {
		return pick(`0|7|120|-0|-3|1.0|2e+5|1E9|true|false|null|""|"a b"|"\n\"\\"|"\u00e9\t"|"é😀"|"\ud83d\ude00"`, "|01|1.|-|+1|.5|1e|nul|truer|\x00|"+badStrings)
	}
	var parts []string
	for range r.IntN(5) {
		part := nearJSON(r, depth-1)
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
	r, valid := rand.New(rand.NewPCG(1, 2)), 0
	const tries = 30_000
	for range tries {
		text := jsontext.Value(`{"k":` + nearJSON(r, 3) + `}`)
		keys, _ := Parts(text)
		if _, _, ok := Sole(text); ok != (text.IsValid() && len(keys) == 1) {
			t.Fatalf("Sole(%q) reports %v", text, ok)
		}
		if text.Format(jsontext.AllowDuplicateNames(true)) != nil {
			continue
		}
		got, err := Sort(text.Clone())
		wantErr := text.Format(jsontext.ReorderRawObjects(true))
		if (err == nil) != (wantErr == nil) || err == nil && !bytes.Equal(got, text) {
			t.Fatalf("Sort gave %q, %v; want %q, %v", got, err, text, wantErr)
		}
		valid++
	}
	if valid < tries/4 || valid > tries*9/10 {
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
