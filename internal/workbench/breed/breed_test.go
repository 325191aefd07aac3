package breed

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lockstep/internal/workbench/lexical"
)

func newQueue(texts ...string) *Queue {
	var c Corpus
	var all [][]byte
	for i, text := range texts {
		c.Programs = append(c.Programs, Program{Text: []byte(text), Origin: i})
		all = append(all, []byte(text))
	}
	c.Habits = lexical.LearnHabits(all)
	c.Habits.Print = "say({})"
	return NewQueue(rand.New(rand.NewPCG(1, 2)), c)
}

// run returns a queue's next programs, telling it of each what sides says.
func run(t *testing.T, q *Queue, count int, sides func(text string) Outcome) (texts []string) {
	t.Helper()
	for range count {
		p, err := q.Program(t.Context(), q.told)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, string(p.Text))
		q.Tell(sides(string(p.Text)))
	}
	return texts
}

func wrote(text string) Outcome { return Outcome{Outputs: [][]byte{[]byte(text)}, Finished: true} }

func countWith(texts []string, part string) (count int) {
	for _, text := range texts {
		if strings.Contains(text, part) {
			count++
		}
	}
	return count
}

const suite = "assert(add(1, 2) == 3)\nassert(join('a', 'b') == 'ab')\nassert(trim(' c ') == 'c')\nassert(odd(5) == true)\n"

func TestTheProgramsAreTheSameHoweverManyRunAtOnce(t *testing.T) {
	const count = 3 * maxAhead
	want := run(t, newQueue(suite), count, wrote)

	q := newQueue(suite)
	got := make([]string, count)
	made := make([]sync.WaitGroup, count)
	for n := range count {
		made[n].Go(func() {
			p, _ := q.Program(t.Context(), n)
			got[n] = string(p.Text)
		})
	}
	for n := range count {
		made[n].Wait()
		q.Tell(wrote(got[n]))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestWhatDiffersOrHangsIsSeldomTriedAgain(t *testing.T) {
	late := func(bad Outcome) int {
		texts := run(t, newQueue(suite), 600, func(text string) Outcome {
			if strings.Contains(text, "odd(") {
				return bad
			}
			return wrote("1")
		})
		return countWith(texts[300:], "odd(")
	}
	usual := late(wrote("1"))
	for name, bad := range map[string]Outcome{"differs": {Finished: true, Differed: true}, "hangs": {RanAway: true}} {
		if got := late(bad); got*4 > usual {
			t.Errorf("%d programs have the call that %s, against %d if it is sound", got, name, usual)
		}
	}
}

func TestAChildIsKeptOnlyForSomethingNew(t *testing.T) {
	for name, c := range map[string]struct {
		sides   func(n int) Outcome
		parents int
	}{
		"other numbers": {func(n int) Outcome { return wrote(fmt.Sprint(n + 1)) }, 1},
		"three shapes":  {func(n int) Outcome { return wrote([]string{"1", "-1", "1.5"}[n%3]) }, 3},
		"four blocks": {func(n int) Outcome {
			return Outcome{Outputs: wrote("1").Outputs, Finished: true, Covered: []uint64{uint64(n % 4)}}
		}, 4},
		"new, but wrong": {func(n int) Outcome {
			return Outcome{Outputs: wrote(strings.Repeat("-", n+1)).Outputs, Finished: true, Differed: n > 0}
		}, 1},
	} {
		q := newQueue("1 + 2\n")
		run(t, q, 30, func(string) Outcome { return c.sides(q.told) })
		if got := len(q.breeder.parents[sound].byName[""]); got != c.parents {
			t.Errorf("%s: there are %d parents, want %d", name, got, c.parents)
		}
	}
}

func TestALongProgramIsTriedWholeOnlyIfItsPartsFail(t *testing.T) {
	var long strings.Builder
	for i := range 30 {
		fmt.Fprintf(&long, "step(%d)\n", i)
	}
	if texts := run(t, newQueue(long.String()), 100, wrote); slices.Contains(texts, long.String()) {
		t.Error("it was tried whole, though its parts run")
	}
	texts := run(t, newQueue(long.String()), 40, func(text string) Outcome {
		if len(text) < 100 {
			return Outcome{}
		}
		return wrote("1")
	})
	if texts[30] != long.String() {
		t.Errorf("after its parts came %q", texts[30])
	}
}

func TestACorpusOfWhichNothingRunsIsBarren(t *testing.T) {
	q := newQueue("a\n", "b\n")
	run(t, q, 2, func(string) Outcome { return Outcome{} })
	if _, err := q.Program(t.Context(), 2); !errors.Is(err, ErrBarren) {
		t.Errorf("the error is %v", err)
	}
}

func TestInputChangesUnlessItIsToBeKeptAndJSONStaysJSON(t *testing.T) {
	for _, keep := range []bool{false, true} {
		input := []byte(`[1, {"a": "b"}]`)
		c := Corpus{Programs: []Program{{Text: []byte("f(1)\n"), Input: input}}, Habits: lexical.LearnHabits(nil), KeepInput: keep}
		q := NewQueue(rand.New(rand.NewPCG(1, 2)), c)
		changed := false
		for n := range 200 {
			p, _ := q.Program(t.Context(), n)
			changed = changed || !bytes.Equal(p.Input, input)
			if !json.Valid(p.Input) {
				t.Fatalf("the input is %q", p.Input)
			}
			q.Tell(wrote("1"))
		}
		if changed == keep {
			t.Errorf("with KeepInput %v, changed is %v", keep, changed)
		}
	}
}
