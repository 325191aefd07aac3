package budget

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func pick(r *rand.Rand, choices ...string) string { return choices[r.IntN(len(choices))] }

func mustParse(t *testing.T, items ...string) *Budget {
	t.Helper()
	b, err := Parse(strings.Join(items, ","), "/")
	if err != nil {
		t.Fatal(err)
	}
	return b
}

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

func TestMatchAgreesWithBacktracking(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	text := func(pieces ...string) (s string) {
		for range 1 + r.IntN(4) {
			s += pick(r, pieces...)
		}
		return s
	}
	matched := 0
	for range 20_000 {
		var all []string
		for range 3 {
			if pattern := text("*", "*", "a", ".", "..", ";", "\uFFFD"); !strings.Contains(pattern, "**") {
				all = append(all, pattern)
			}
		}
		patterns, value := newPatterns(all), text("a", "a", "é", ".", ";", " ", "*", "\uFFFD", "\u200b", "\u0378")
		want := ""
		for _, pattern := range slices.Backward(patterns.All) {
			if (strings.Contains(pattern, "..") || !strings.Contains(value, "..")) && backtracks([]rune(pattern), []rune(value)) {
				want = pattern
			}
		}
		got, ok := patterns.Match(value)
		if got != want {
			t.Fatalf("%q against %q matched %q, want %q", value, patterns.All, got, want)
		}
		if ok {
			matched++
		}
	}
	if matched < 1000 {
		t.Errorf("only %d values matched, which tests too little", matched)
	}
}

// pairwise is the meet of two lists of grants as the rule is worded.
func pairwise[G grant](a, b []G, common func(x, y G) (G, bool)) (grants []G) {
	for _, x := range a {
		for _, y := range b {
			if g, ok := common(x, y); ok && !slices.Contains(grants, g) {
				grants = append(grants, g)
			}
		}
	}
	return grants
}

func commonPath(x, y Path) (Path, bool) {
	if len(x.Path) > len(y.Path) {
		x, y = y, x
	}
	return y, x.Direction == y.Direction && strings.HasPrefix(y.Path+"/", strings.TrimSuffix(x.Path, "/")+"/")
}

func commonHost(x, y Host) (Host, bool) {
	if y.Name[0] == '*' {
		x, y = y, x
	}
	_, domain, _ := strings.Cut(y.Name, ".")
	names, ports := x.Name == y.Name || x.Name == "*."+domain, x.Port == y.Port || x.Port*y.Port == 0
	return Host{y.Name, cmp.Or(x.Port, y.Port)}, names && ports
}

func TestMeetPairsGrantsInOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	random := func() *Budget {
		var items []string
		for range 1 + r.IntN(5) {
			items = append(items,
				pick(r, "fs:read", "fs:write")+pick(r, "", ":/", ":/no", ":/no/a", ":/no/ab", ":/no/a/b"),
				pick(r, "net:*.b.test", "net:x.b.test", "net:y.b.test", "net:*.x.b.test", "net:y.x.b.test")+pick(r, "", ":1", ":2"))
		}
		return mustParse(t, items...)
	}
	for range 2000 {
		a, b := random(), random()
		m := Meet(a, b)
		paths, hosts := pairwise(a.paths.all(), b.paths.all(), commonPath), pairwise(a.hosts.all(), b.hosts.all(), commonHost)
		if !slices.Equal(m.paths.all(), paths) || !slices.Equal(m.hosts.all(), hosts) {
			t.Fatalf("the meet of %s and %s is %s, want %v and %v", a, b, m, paths, hosts)
		}
	}
}

// Each of these would take far too long if every grant were paired with every other.
func TestLargeBudgets(t *testing.T) {
	for _, format := range []string{"ffi:m%d", "fs:read:/no%d", "net:h%d.test", "net:a.test:%d", "tool:t%d@1", "tool:t:k=v%d"} {
		items := make([]string, 20_000)
		for i := range items {
			items[i] = fmt.Sprintf(format, i+1)
		}
		b := mustParse(t, items...)
		if m := Meet(b, b); m.String() != b.String() || m.Excess(b) != nil {
			t.Errorf("%s: the budget is not its own meet, or does not cover it", format)
		}
	}
}
