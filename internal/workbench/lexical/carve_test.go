package lexical

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"lockstep/internal/testing/testenv"
)

func habitsOf(print, program string) *Habits {
	h := LearnHabits([][]byte{[]byte(program)})
	h.Print = print
	return h
}

func asStrings(texts [][]byte) (all []string) {
	for _, text := range texts {
		all = append(all, string(text))
	}
	return all
}

func TestAssertionsBecomePrints(t *testing.T) {
	for _, c := range []struct{ print, program, want string }{
		{"print({})", "assert(f(1, 2) == 3 and not g())\n", "print(f(1, 2))\nprint(g())\n"},
		{"print({})", "assert('a' == f(), 'why')\nassert(1 < 2)\nassert(1 == 1.0)\n", "print(f())\nprint(1 < 2)\nprint(1 == 1.0)\n"},
		{"print({})", "for i=1,2 do assert(a == 1 and b ~= 2) end\n", "for i=1,2 do print(a); print(b) end\n"},
		{"print({})", "f = assert(open())\nassert(load(s))()\n", "f = assert(open())\nassert(load(s))()\n"},
		{"print({})", "\ufeff-- it's (\r\n\r\nassert(f('-- a') == 1) -- why\r\n", "print(f('-- a'))\n"},
		{"print({})", "# sums\nif a:\n    assert f(1) // 2 == 3, 'why'\n    self.assertEqual(g(), 4)\n", "if a:\n    print(f(1) // 2)\n    print(g())\n"},
		{"console.log({});", "  assert.ok(f() === 1 && 2 === g());\n", "  console.log(f());\n  console.log(g());\n"},
		{"say({})", "ok(a == 1)\nok(b == 2)\nok(c == 3)\nonce(d == 4)\n", "say(a)\nsay(b)\nsay(c)\nonce(d == 4)\n"},
		{"", "assert(f() == 1)\n", "assert(f() == 1)\n"},
	} {
		if got := habitsOf(c.print, c.program).Reveal([]byte(c.program)); string(got) != c.want {
			t.Errorf("%q becomes %q, want %q", c.program, got, c.want)
		}
	}
}

func TestASeedHasWhatItsStatementNeedsAndNoMore(t *testing.T) {
	for name, c := range map[string]struct{ program, want string }{
		"the latest definitions": {
			"a = 1\nb = 2\na = b + 1\nc = 4\nprint(c)\nprint(WANTED(a))\n",
			"b = 2\na = b + 1\nprint(WANTED(a))\n",
		},
		"what changes a value": {
			"t = {}\nu = {}\ninsert(t, 1)\ninsert(u, 2)\nprint(t)\nt.x = 3\nprint(WANTED(t))\n",
			"t = {}\ninsert(t, 1)\nt.x = 3\nprint(WANTED(t))\n",
		},
		"definitions alone, if the changes are too many": {
			"t = {}\n" + strings.Repeat("insert(t, 1)\n", maxSeedLines) + "print(WANTED(t))\n",
			"t = {}\nprint(WANTED(t))\n",
		},
		"a function, but not what its own names hide": {
			"s = 1\nn = 2\nk = 3\nfunction f(s)\n  local n = s + k\n  return n\nend\nprint(WANTED(f(1)))\n",
			"k = 3\nfunction f(s)\n  local n = s + k\n  return n\nend\nprint(WANTED(f(1)))\n",
		},
		"a statement of several lines": {
			"a, b = g([[\nx\n]])\nif a then\n  print(1)\nelse\n  print(WANTED)\nend\nprint(2)\n",
			"a, b = g([[\nx\n]])\nif a then\n  print(1)\nelse\n  print(WANTED)\nend\n",
		},
		"the blocks round it": {
			"n = 2\ni = 9\nfor i=1,n do\n  print(0)\n  do\n    print(WANTED(i))\n    print(1)\n  end\nend\n",
			"n = 2\nfor i=1,n do\n  do\n    print(WANTED(i))\n  end\nend\n",
		},
		"imports, and a main function": {
			"#include <a.h>\nint unused = 1;\nint main()\n{\n  int x = 1;\n  int y = 2;\n  print(x);\n  print(WANTED(y));\n}\n",
			"#include <a.h>\nint main()\n{\n  int y = 2;\n  print(WANTED(y));\n}\n",
		},
	} {
		seeds := asStrings(habitsOf("print({})", c.program).Carve([]byte(c.program)))
		seeds = slices.DeleteFunc(seeds, func(seed string) bool { return !strings.Contains(seed, "WANTED") })
		if !slices.Contains(seeds, c.want) {
			t.Errorf("%s: the seeds are %q, want %q among them", name, seeds, c.want)
		}
	}
}

func TestPrintersAreGuessedFromProgressMessages(t *testing.T) {
	corpus := [][]byte{
		[]byte("load('lib')\nassert(f('x'))\nsay('done')\n"),
		[]byte("BEGIN {\n  x = 1\n  say(\"start\")\n}\n"),
	}
	want := []Printer{
		{"say({})", []byte("say(31000+415)\n"), 0},
		{"say({})", []byte("BEGIN {\n  x = 1\n  say(31000+415)\n}\n"), 1},
		{"load({})", []byte("load(31000+415)\n"), 0},
	}
	if diff := cmp.Diff(want, LearnHabits(corpus).Printers(corpus)); diff != "" {
		t.Error(diff)
	}
}

func TestTopicsAreTheLibrarysNames(t *testing.T) {
	program := "local function f(s, n)\n  for i in string.gmatch(s, 'a b') do print(s:rep(n), nil) end\nend\nf(tostring(1))\n"
	if diff := cmp.Diff([]string{"gmatch", "rep", "tostring"}, Topics([]byte(program))); diff != "" {
		t.Error(diff)
	}
}

// anyProgram is made of what the guesses look for, in any order.
func anyProgram(t *rapid.T) []byte {
	pieces := strings.Split("(|)|{|}|[|]|\n|\r\n|  |;|,|\"|'a'|\"%d\\n\"|\\|x|x = |1|==| and |not |.|:|$|end|do |else|function |assert|assert(|say(|-- |import |\xff", "|")
	return []byte(strings.Join(rapid.SliceOfN(rapid.SampledFrom(append(pieces, "|")), 0, 60).Draw(t, "pieces"), ""))
}

func TestAnyTextCanBeLearntFromAndIsLeftAlone(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		text := anyProgram(t)
		before := string(text)
		h := habitsOf("say({})", before)
		h.Printers([][]byte{text})
		var book Phrasebook
		book.Learn(text)
		r := anyRand(t)
		for _, seed := range append(h.Carve(h.Reveal(text)), text) {
			Topics(seed)
			Inward(seed)
			for range 20 {
				book.Edit(r, seed)
			}
		}
		if string(text) != before {
			t.Fatalf("%q became %q", before, text)
		}
	})
}
