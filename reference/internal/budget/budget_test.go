package budget

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"lockstep/internal/testing/testenv"
)

func pick(t *rapid.T, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "choice") }

func mustParse(t rapid.TB, items ...string) *Budget {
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
	matched := 0
	testenv.PropertyN(t, 20_000, func(t *rapid.T) {
		text := func(pieces ...string) string {
			return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 4).Draw(t, "pieces"), "")
		}
		var all []string
		for range 3 {
			if pattern := text("*", "*", "a", ".", "..", ";", "\uFFFD"); !strings.Contains(pattern, "**") {
				all = append(all, pattern)
			}
		}
		patterns := newPatterns(all)
		value := text("a", "a", "é", ".", ";", " ", "*", "\uFFFD", "\u200b", "\u0378")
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
	})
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
	draw := func(t *rapid.T) *Budget {
		var items []string
		for range rapid.IntRange(1, 5).Draw(t, "grants") {
			items = append(items,
				pick(t, "fs:read", "fs:write")+pick(t, "", ":/", ":/no", ":/no/a", ":/no/ab", ":/no/a/b"),
				pick(t, "net:*.b.test", "net:x.b.test", "net:y.b.test", "net:*.x.b.test", "net:y.x.b.test")+pick(t, "", ":1", ":2"))
		}
		return mustParse(t, items...)
	}
	testenv.PropertyN(t, 2000, func(t *rapid.T) {
		a, b := draw(t), draw(t)
		m := Meet(a, b)
		diff := gocmp.Diff(pairwise(a.paths.all(), b.paths.all(), commonPath), m.paths.all(), cmpopts.EquateEmpty()) +
			gocmp.Diff(pairwise(a.hosts.all(), b.hosts.all(), commonHost), m.hosts.all(), cmpopts.EquateEmpty())
		if diff != "" {
			t.Fatalf("the meet of %s and %s (-want +got):\n%s", a, b, diff)
		}
	})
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
