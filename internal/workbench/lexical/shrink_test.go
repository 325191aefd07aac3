package lexical

import (
	"bytes"
	"math/rand/v2"
	"regexp"
	"testing"
)

// anyText is made of what the outlines look for, and of bytes that are not UTF-8.
func anyText(r *rand.Rand) []byte {
	pieces := []string{"(", ")", "{", "}", "[", "\n", "\r\n", "  ", "\t", ";", ",", `"`, "'", `\`, "x", "x = ", "1.5", "+", "end", "def f", "f", "\xff", "é"}
	var text []byte
	for range r.IntN(40) {
		text = append(text, pick(r, pieces)...)
	}
	return text
}

func TestOutlinesLoseNothing(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for range 1000 {
		text := anyText(r)
		for _, outline := range []func([]byte) *part{byIndentation, byBrackets} {
			if whole := outline(text).appendTo(nil); !bytes.Equal(whole, text) {
				t.Fatalf("the parts of %q join into %q", text, whole)
			}
		}
	}
}

func TestShrinkingEndsAtTheLastTextKept(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for range 1000 {
		last := anyText(r)
		got := Shrink(last, func(text []byte) bool {
			kept := r.IntN(10) == 0
			if kept {
				last = text
			}
			return kept
		}, never)
		if !bytes.Equal(got, last) {
			t.Fatalf("got %q, want %q", got, last)
		}
	}
}

func TestMutatingLeavesItsTextsAlone(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for range 1000 {
		text, donor := anyText(r), anyText(r)
		before := string(text) + string(donor)
		m := Mutator{r, donor}
		m.Mutate(text)
		m.MutateInput(text)
		if after := string(text) + string(donor); after != before {
			t.Fatalf("%q became %q", before, after)
		}
	}
}

// Each pattern stands for a language, and matches just the programs that would
// show some difference. No single line can be taken from any of them.
func TestShrinkingKnowsCommonShapes(t *testing.T) {
	for _, c := range []struct{ program, pattern, want string }{
		{"if a:\n    if b:\n        bug(1)\n", `^(if a:\n    if b:\n        |if a:\n    |)bug\(1\)\n$`, "bug(1)\n"},
		{"for i=1,2 do\n  bug(1)\nend\n", `^(for i=1,2 do\n  bug\(1\)\nend|bug\(1\))\n$`, "bug(1)\n"},
		{"local n = 4\nbug(n)\n", `^(local n = 4\nbug\(n\)|bug\(4\))\n$`, "bug(4)\n"},
		{"def f(a, b):\n    return a / b\nbug(f(1, g(2, 3)))\n", `^(def f\(a, b\):\n    return a / b\nbug\(f\(1, g\(2, 3\)\)|bug\(1 / g\(2, 3\))\)\n$`, "bug(1 / g(2, 3))\n"},
		{"say(\"a b\", \"/tmp/a b\")\n", `^say\(".*b", ".*b"\)\n$`, "say(\"b\", \"/tmp/a b\")\n"},
	} {
		if got := Shrink([]byte(c.program), regexp.MustCompile(c.pattern).Match, never); string(got) != c.want {
			t.Errorf("%q shrinks to %q, want %q", c.program, got, c.want)
		}
	}
}
