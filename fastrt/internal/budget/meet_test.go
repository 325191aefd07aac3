package budget

import (
	"fmt"
	"strings"
	"testing"

	"lockstep/fastrt/internal/realpath"
)

// TestLongBudgets would not finish if every grant were tried against every other.
func TestLongBudgets(t *testing.T) {
	const n = 60_000
	parse := func(pattern string) *Budget {
		items := make([]string, n)
		for i := range items {
			items[i] = fmt.Sprintf(pattern, i+1)
		}
		b, err := Parse(strings.Join(items, ","), realpath.From("/"))
		if err != nil {
			t.Fatal(err)
		}
		return b
	}
	for _, test := range []struct{ narrow, wide string }{
		{"fs:read:/no-such-%d/a", "fs:read:/no-such-%d"},
		{"net:a.h%d.test:80", "net:*.h%d.test"},
		{"net:a.h.test:%d", "net:*.h.test:%d"},
		{"tool:t%d:a=x", "tool:t%d"},
		{"tool:t:a%d=x", "tool:t:a%[1]d=x,tool:t:a%[1]d=y"},
	} {
		narrow, wide := parse(test.narrow), parse(test.wide)
		if narrow.Excess(wide) != nil || wide.Excess(narrow) == nil || wide.Meet(narrow).String() != narrow.String() {
			t.Errorf("%s is not strictly within %s, or is not their meet", test.narrow, test.wide)
		}
	}
}
