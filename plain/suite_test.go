package plain

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func only(t *testing.T, s Suite, pattern string) Case {
	t.Helper()
	cases, _, err := s.Load(pattern)
	if err != nil || len(cases) != 1 {
		t.Fatalf("%d cases, %v", len(cases), err)
	}
	return cases[0].Made()
}

func TestADerivedCaseIsSavedWhole(t *testing.T) {
	for stdin, want := range map[string]string{"": "new input", "{stem}.in": "new input", "{path}": "new program"} {
		s := Suite{Stdin: stdin, Expected: map[string]string{"e": "{path}.out"}}
		s.Dir = tree(t, map[string]string{"t/a.c": `#include "../x.h"`, "t/a.c.out": "1", "x.h": "int x;"})
		parent := only(t, s, "t/a.c")
		derived := Derive(parent, "child", []byte("new program"), []byte("new input"))
		if got := string(Stdin(derived)); got != want {
			t.Errorf("stdin = %q: it is fed %q", stdin, got)
		}
		if got := string(parent.Files[0].Data); got != string(parent.Program) {
			t.Errorf("the parent's file became %q", got)
		}
		if err := Save(filepath.Join(s.Dir, "small.c"), derived); err != nil {
			t.Fatal(err)
		}
		saved := only(t, s, "small.c")
		diff := cmp.Diff(derived.Files, saved.Files) + cmp.Diff(derived.Trials[0].Request, saved.Trials[0].Request, cmpopts.IgnoreUnexported(Request{}))
		if diff != "" || Origin(derived) != "t/a.c" || Origin(saved) != "t/a.c" {
			t.Errorf("stdin = %q: from %s and %s\n%s", stdin, Origin(derived), Origin(saved), diff)
		}
	}
}

func TestABlankHasSupportAndTheSharedInput(t *testing.T) {
	s := Suite{Dir: tree(t, map[string]string{"t/lib.h": "", "all.in": "1"}), Support: []string{"t/lib.h"}, Stdin: "all.in"}
	blank, err := s.Blank("t/case.c")
	if err != nil {
		t.Fatal(err)
	}
	c := Derive(blank, "generated", []byte("int x;"), blank.Input)
	if len(c.Files) != 2 || c.Files[0].Name != "case.c" || c.Files[1].Name != "lib.h" || string(Stdin(c)) != "1" {
		t.Errorf("derived %+v", c)
	}
}
