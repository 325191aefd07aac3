package mutator

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func mutantsIn(t *testing.T, source string) []Mutant {
	t.Helper()
	mutants, err := Of("p.go", []byte("package p\n"+source))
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
			got = append(got, m.Kind+": "+strings.TrimPrefix(string(m.Mutated()), "package p\n"))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s:\n%s", source, diff)
		}
	}
}

func ids(mutants []Mutant) (ids []string) {
	for _, m := range mutants {
		ids = append(ids, m.ID)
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
		five := ids(Sample(all, 5, seed))
		if more := ids(Sample(all, 99, seed)); len(more) != 20 || !slices.Equal(more[:5], five) {
			t.Fatalf("seed %d gave %v and then %v", seed, five, more)
		}
		for _, id := range five {
			chosen[id]++
		}
	}
	for _, m := range all {
		if n := chosen[m.ID]; n < 70 || n > 130 {
			t.Errorf("the mutant of line %d was chosen %d times, want about 100", m.Line, n)
		}
	}
}

// Users keep ids in scripts and reports. These are as released.
func TestIDsAndSamplesDoNotChange(t *testing.T) {
	all := mutantsIn(t, "func f() {\n\tif a < 1 {\n\t\tg(\"s\")\n\t\tg(\"s\")\n\t}\n}\n")
	want := strings.Fields("76360730a69c e38ba5e4ecdc 34719b6b96aa 24bea993744d 576d43481b9e")
	if diff := cmp.Diff(want, ids(Sample(all, 5, 1))); diff != "" {
		t.Error(diff)
	}
}
