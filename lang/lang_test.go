package lang

import (
	"path/filepath"
	"slices"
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

func TestNoNameMakesAMessageLong(t *testing.T) {
	name := strings.Repeat("n", 1<<20)
	for _, m := range []Message{
		UndeclaredEffects(name, name, strings.Split(name, "")),
		Mismatch(Field(name, name), name, name),
		DoesNotUnify(Argument(1, name), name, name, slices.Repeat([]Binding{{name, name}}, 5000)),
	} {
		if n := len(m.Text + strings.Join(m.Fixes, "")); n > maxValue {
			t.Errorf("%s has %d bytes", m.Code, n)
		}
	}
}

func TestStdlibHasExactlyItsOwnFiles(t *testing.T) {
	names := map[string]bool{"std.vel": true, "std": false, "": false, ".": false, "stdlib.go": false}
	onDisk, _ := filepath.Glob("stdlib/*.vel")
	for _, path := range onDisk {
		names[filepath.Base(path)] = true
	}
	for name, want := range names {
		if _, ok := Stdlib(name); ok != want {
			t.Errorf("Stdlib(%q) reports %v", name, ok)
		}
	}
}
