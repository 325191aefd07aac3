package mutate

import (
	"slices"
	"strings"
	"testing"
)

func mutantsIn(t *testing.T, source string) []mutant {
	t.Helper()
	mutants, err := mutantsOf("p.go", []byte("package p\n"+source))
	if err != nil {
		t.Fatal(err)
	}
	return mutants
}

func TestEachKindOfChange(t *testing.T) {
	for source, want := range map[string][]string{
		`var x = a < b`:                         {`boundary: var x = a <= b`},
		`var x = a == b || !c`:                  {`condition: var x = a == b && !c`, `condition: var x = a != b || !c`, `condition: var x = a == b || c`},
		`var x = -a % 2`:                        {`operator: var x = -a / 2`, `operator: var x = a % 2`, `constant: var x = -a % (2 + 1)`},
		`var x, y = "a", true`:                  {`constant: var x, y = "aX", true`, `constant: var x, y = "a", false`},
		`func f() { a++ }`:                      {`dropped: func f() { if false { a++ } }`, `operator: func f() { a-- }`},
		`func f() { switch { case a: } }`:       {`condition: func f() { switch { case !(a): } }`},
		`func f() { for b := c; ; g() {} }`:     nil,
		`import "os"; type T struct{ a T "t" }`: nil,
		`func f() T { if a { return b }; return c }`: {
			`condition: func f() T { if !(a) { return b }; return c }`,
			`dropped: func f() T { if a { if false { return b } }; return c }`,
		},
	} {
		var got []string
		for _, m := range mutantsIn(t, source) {
			got = append(got, m.kind+": "+strings.TrimPrefix(string(m.mutated()), "package p\n"))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", source, got, want)
		}
	}
}

func ids(mutants []mutant) (ids []string) {
	for _, m := range mutants {
		ids = append(ids, m.id)
	}
	return ids
}

func TestIDsAreDistinctAndOutliveOtherEdits(t *testing.T) {
	before := ids(mutantsIn(t, "func f() {\n\ta = a + a + a\n\ta = a + a + a\n}\n"))
	if distinct := slices.Compact(slices.Sorted(slices.Values(before))); len(distinct) != 6 {
		t.Errorf("got the ids %v, want 6 distinct ones", before)
	}
	after := ids(mutantsIn(t, "func g() {\n\ta = a + a + a\n}\n\nfunc f() {\n\tb := c\n\t{\n\t\ta = a + a + a\n\t}\n\ta = a + a + a\n}\n"))
	if !slices.Equal(after[3:], before) {
		t.Errorf("the ids %v became %v", before, after[3:])
	}
}

func TestASampleIsUniformAndRepeatable(t *testing.T) {
	all := mutantsIn(t, "var x = []int{"+strings.Repeat("0,\n", 20)+"}")
	chosen := map[string]int{}
	for seed := range uint64(400) {
		five := ids(sample(all, 5, seed))
		if more := ids(sample(all, 99, seed)); len(more) != 20 || !slices.Equal(more[:5], five) {
			t.Fatalf("seed %d gave %v and then %v", seed, five, more)
		}
		for _, id := range five {
			chosen[id]++
		}
	}
	for _, m := range all {
		if n := chosen[m.id]; n < 70 || n > 130 {
			t.Errorf("the mutant of line %d was chosen %d times, want about 100", m.line, n)
		}
	}
}
