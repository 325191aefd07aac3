package budget_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"lockstep/internal/testing/testenv"
	"lockstep/reference/internal/budget"
)

// The corpus tests the rules one by one. These tests hold what it cannot.

// backtracks matches as the rule is worded, trying every length for each star.
func backtracks(pattern, value []rune) bool {
	switch {
	case len(pattern) == 0 || len(value) == 0:
		return len(pattern) == len(value)
	case pattern[0] != '*':
		return pattern[0] == value[0] && backtracks(pattern[1:], value[1:])
	case strings.ContainsRune(" ;\u200b\u0378", value[0]) || len(pattern) > 1 && value[0] == pattern[1]:
		return false
	}
	return backtracks(pattern[1:], value[1:]) || backtracks(pattern, value[1:])
}

func TestMatchesAgreesWithBacktracking(t *testing.T) {
	matched := 0
	testenv.PropertyN(t, 20_000, func(t *rapid.T) {
		text := func(pieces ...string) string {
			return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 4).Draw(t, "pieces"), "")
		}
		pattern := text("*", "*", "a", ".", "..", ";", "\uFFFD")
		for strings.Contains(pattern, "**") {
			pattern = strings.ReplaceAll(pattern, "**", "*")
		}
		value := text("a", "a", "é", ".", ";", " ", "*", "\uFFFD", "\u200b", "\u0378")
		climbs := strings.Contains(pattern, "*") && !strings.Contains(pattern, "..") && strings.Contains(value, "..")
		want := !climbs && backtracks([]rune(pattern), []rune(value))
		if got := budget.Matches(pattern, value); got != want {
			t.Fatalf("%q against %q: got %t, want %t", value, pattern, got, want)
		}
		if want {
			matched++
		}
	})
	if matched < 1000 {
		t.Errorf("only %d values matched, which tests too little", matched)
	}
}

func TestALongBudgetIsItsOwnMeet(t *testing.T) {
	for _, format := range []string{"ffi:m%d", "fs:read:/no%d", "net:h%d.test", "net:a.test:%d", "tool:t%d@1", "tool:t:k=v%d"} {
		items := make([]string, 300)
		for i := range items {
			items[i] = fmt.Sprintf(format, i+1)
		}
		b, err := budget.Parse(strings.Join(items, ","), "/")
		if err != nil {
			t.Fatal(err)
		}
		if m := budget.Meet(b, b); m.String() != b.String() || m.Excess(b) != nil {
			t.Errorf("%s: the budget is not its own meet, or does not cover it", format)
		}
	}
}

// BenchmarkThousandGrants shows what it costs to have no index.
func BenchmarkThousandGrants(b *testing.B) {
	items := make([]string, 1000)
	for i := range items {
		items[i] = fmt.Sprintf("fs:read:/no%d", i)
	}
	long, err := budget.Parse(strings.Join(items, ","), "/")
	if err != nil {
		b.Fatal(err)
	}
	b.Run("meet", func(b *testing.B) {
		for b.Loop() {
			budget.Meet(long, long)
		}
	})
	b.Run("cover", func(b *testing.B) {
		for b.Loop() {
			long.Excess(long)
		}
	})
}
