package lang

import (
	"strings"
	"testing"
)

func TestValuesStayText(t *testing.T) {
	m := UnknownFunction("%s%d.f")
	if m.Text != "unknown function %s%d.f" || !strings.Contains(m.Fixes[0], "'as %s%d'") {
		t.Errorf("got %+v", m)
	}
}

func TestLongValuesAreClippedBetweenCharacters(t *testing.T) {
	fits := strings.Repeat("é", maxShown)
	if got := NotAnInt(fits); got != "'"+fits+"' is not a whole number" {
		t.Errorf("a value at the limit gives %q", got)
	}
	if got := NotAnInt(fits + "é"); got != "'"+fits+"...' is not a whole number" {
		t.Errorf("a value past the limit gives %q", got)
	}
}

func TestStdlibHasOnlyItsOwnFiles(t *testing.T) {
	for name, want := range map[string]bool{"std.vel": true, "std": false, "": false, ".": false, "../lang.go": false} {
		if _, ok := Stdlib(name); ok != want {
			t.Errorf("Stdlib(%q) reports %v", name, ok)
		}
	}
}
