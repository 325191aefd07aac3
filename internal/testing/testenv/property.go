package testenv

import (
	"flag"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

// Property checks a property on the same inputs in every run. Give -rapid.seed
// to try others.
func Property(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		flag.Set("rapid.seed", "1")
	}
	flag.Set("rapid.nofailfile", "true")
	rapid.Check(t, property)
}

// PropertyN is [Property] on n inputs, for a property that is quick to check.
func PropertyN(t *testing.T, n int, property func(*rapid.T)) {
	t.Helper()
	defer flag.Set("rapid.checks", flag.Lookup("rapid.checks").Value.String())
	flag.Set("rapid.checks", strconv.Itoa(n))
	Property(t, property)
}
