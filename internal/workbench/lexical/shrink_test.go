package lexical

import (
	"bytes"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"lockstep/internal/testing/testenv"
)

// anyText is made of what the outlines look for, and of bytes that are not UTF-8.
func anyText(t *rapid.T) []byte {
	pieces := []string{"(", ")", "{", "}", "[", "\n", "\r\n", "  ", "\t", ";", ",", `"`, "'", `\`, "x", "x = ", "1.5", "+", "end", "def f", "f", "\xff", "é"}
	count := rapid.IntRange(0, 40).Draw(t, "count")
	return []byte(strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), count, count).Draw(t, "pieces"), ""))
}

func anyRand(t *rapid.T) *rand.Rand {
	return rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
}

func TestOutlinesLoseNothing(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		text := anyText(t)
		for _, outline := range []func([]byte) *part{byIndentation, byBrackets} {
			if whole := outline(text).appendTo(nil); !bytes.Equal(whole, text) {
				t.Fatalf("the parts of %q join into %q", text, whole)
			}
		}
	})
}

func TestShrinkingEndsAtTheLastTextKept(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		last, r := anyText(t), anyRand(t)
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
	})
}

func TestMutatingLeavesItsTextsAlone(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		text, donor := anyText(t), anyText(t)
		before := string(text) + string(donor)
		m := Mutator{anyRand(t), donor}
		m.Mutate(text)
		m.MutateInput(text)
		if after := string(text) + string(donor); after != before {
			t.Fatalf("%q became %q", before, after)
		}
	})
}

// Each pattern stands for a language, and matches just the programs that would
// show some difference. No single line can be taken from any of them.
func TestShrinkingKnowsCommonShapes(t *testing.T) {
	for _, c := range []struct{ program, pattern, want string }{
		{"if a:\n    if b:\n        bug(1)\n", `^(if a:\n    if b:\n        |if a:\n    |)bug\(1\)\n$`, "bug(1)\n"},
		{"for i=1,2 do\n  bug(1)\nend\n", `^(for i=1,2 do\n  bug\(1\)\nend|bug\(1\))\n$`, "bug(1)\n"},
		{"local n = 4\nbug(n)\n", `^(local n = 4\nbug\(n\)|bug\(4\))\n$`, "bug(4)\n"},
		{"def f(a, b):\n    return a / b\nbug(f(1, g(2, 3)))\n", `^(def f\(a, b\):\n    return a / b\nbug\(f\(1, g\(2, 3\)\)|bug\(1 / g\(2, 3\))\)\n$`, "bug(1 / g(2, 3))\n"},
		{"bug(name(1, 2))\n", `^bug\((name\(1, 2\)|"")\)\n$`, "bug(\"\")\n"},
		{"function f()\n  g()\nend\n", `^function f\(\)\s+g\(\)\send\n$`, "function f() g() end\n"},
		{"say(\"a b\", \"/tmp/a b\")\n", `^say\(".*b", ".*b"\)\n$`, "say(\"b\", \"/tmp/a b\")\n"},
	} {
		if got := Shrink([]byte(c.program), regexp.MustCompile(c.pattern).Match, never); string(got) != c.want {
			t.Errorf("%q shrinks to %q, want %q", c.program, got, c.want)
		}
	}
}
