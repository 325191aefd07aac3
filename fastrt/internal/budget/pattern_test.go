package budget

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"lockstep/internal/testing/testenv"
)

// matchesSomehow tries every stretch that each star could take.
func matchesSomehow(pattern, value string) bool {
	switch {
	case pattern == "" || value == "":
		return pattern == value
	case pattern[0] != '*':
		return pattern[0] == value[0] && matchesSomehow(pattern[1:], value[1:])
	case value[0] == ' ' || strings.HasPrefix(pattern[1:], value[:1]):
		return false
	}
	return matchesSomehow(pattern[1:], value[1:]) || matchesSomehow(pattern, value[1:])
}

func TestMatchAgreesWithBacktracking(t *testing.T) {
	word := rapid.Map(rapid.StringOfN(rapid.RuneFrom([]rune("a*b. ")), 1, 4, -1), strings.NewReplacer("**", "*a").Replace)
	matched := 0
	testenv.Property(t, func(t *rapid.T) {
		h := newHold("x", sortedSet(rapid.SliceOfN(word, 1, 4).Draw(t, "patterns")))
		for _, value := range rapid.SliceOfN(word, 200, 200).Draw(t, "values") {
			want := ""
			for _, pattern := range h.Patterns {
				guarded := strings.Contains(pattern, "*") && !strings.Contains(pattern, "..") && strings.Contains(value, "..")
				if want == "" && !guarded && matchesSomehow(pattern, value) {
					want = pattern
					matched++
				}
			}
			if got, ok := h.Match(value); ok != (want != "") || ok && got != want {
				t.Fatalf("%q against %q: got %q, %t; want %q", value, h.Patterns, got, ok, want)
			}
		}
	})
	if matched < 2000 {
		t.Errorf("only %d values matched", matched)
	}
}
