package lexical

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// editsOf returns the texts that many edits make of one, with a corpus to draw on.
func editsOf(text string, corpus ...string) map[string]bool {
	var book Phrasebook
	for _, program := range append(corpus, text) {
		book.Learn([]byte(program))
	}
	made := map[string]bool{}
	r := rand.New(rand.NewPCG(1, 2))
	for range 4000 {
		if e, ok := book.Edit(r, []byte(text)); ok {
			made[string(e.Text)] = true
		}
	}
	return made
}

func TestEditsDrawOnTheCorpus(t *testing.T) {
	made := editsOf("say(text.find('ab', 7))\n", "say(text.trim('%q', size(2)))\n", "mine = 5\nsay(text.find(mine, mine))\n", "say(math.abs(3))\n", "text.find('%d')\n")
	for technique, want := range map[string]string{
		"a name from the same library":    "say(text.trim('ab', 7))\n",
		"a literal from another place":    "say(text.find('%q', 7))\n",
		"a call from the same place":      "say(math.abs(3))\n",
		"a value near a limit":            "say(text.find('ab', -1))\n",
		"a piece of another quoted text":  "say(text.find('ab%d', 7))\n",
		"one more argument":               "say(text.find('ab', 7, 3))\n",
		"a term nested in another's call": "say(text.find('ab', size(7)))\n",
	} {
		if !made[want] {
			t.Errorf("%s: no edit gives %q", technique, want)
		}
	}
	for text := range made {
		if strings.Contains(text, "text.abs") || slices.Contains(Borrowed([]byte(text)), "mine") {
			t.Errorf("%q has a name that means nothing there", text)
		}
	}
}

func TestInwardSkipsOneStep(t *testing.T) {
	for program, want := range map[string][]string{
		"say(f(g(1), 2))\n": {"say(g(1))\n", "say(2)\n", "say(f(1, 2))\n"},
		"say(a() + 1)\n":    {"say(a())\n", "say(1)\n"},
		"[a | b] | c\n":     {"[a ] | c\n", "[a | b] \n"},
	} {
		if diff := cmp.Diff(want, asStrings(Inward([]byte(program)))); diff != "" {
			t.Errorf("%q: %s", program, diff)
		}
	}
}
