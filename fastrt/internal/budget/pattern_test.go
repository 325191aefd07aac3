package budget

import (
	"math/rand/v2"
	"strings"
	"testing"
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
	rng, matched := rand.New(rand.NewPCG(1, 2)), 0
	word := func() string {
		b := make([]byte, 1+rng.IntN(4))
		for i := range b {
			b[i] = "aab.** "[rng.IntN(7)]
		}
		return strings.ReplaceAll(string(b), "**", "*a")
	}
	for range 20_000 {
		h, value, want := newHold("x", sortedSet([]string{word(), word(), word()})), word(), ""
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
	if matched < 2000 {
		t.Errorf("only %d values matched", matched)
	}
}
