package casefiles

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"lockstep/internal/testing/testenv"
)

// record stores an output for each case in turn, but none for "-".
func record(t testing.TB, s Settings, outputs ...string) Recording {
	t.Helper()
	suite := load(t, s)
	byID := map[string][]byte{}
	for i, output := range outputs {
		if output != "-" {
			byID[suite.Cases[i].ID] = []byte(output)
		}
	}
	r, err := suite.Record([]string{"e"}, byID)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func textOf(t testing.TB, s Settings, path string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(s.Dir, path))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestRecordWritesOnlyWhatIsNew(t *testing.T) {
	s := Settings{Cases: []string{"t"}, Expected: map[string]string{"e": "gold/{stem}.out"}}
	s.Dir = tree(t, files{"t/a.c": "", "t/b.c": "", "t/c.c": "", "t/deep/d.c": "", "gold/t/a.out": "1\n", "gold/t/c.out": "old"})
	same(t, "recording", record(t, s, "1\n", "", "-", "4\r\n"), Recording{Files: []string{"gold/t/b.out", "gold/t/deep/d.out"}, Written: 2, Unchanged: 1})
	same(t, "with no output", textOf(t, s, "gold/t/c.out"), "old")
	same(t, "bytes", textOf(t, s, "gold/t/deep/d.out"), "4\r\n")
}

func TestRecordSparesCasesAndSharedFiles(t *testing.T) {
	for template, why := range map[string]string{
		"{path}":       "a.c is a case or its input",
		"{path}.stdin": "a.c.stdin is a case or its input",
		"all.out":      "all.out is shared by cases that did not all write the same",
	} {
		s := Settings{Dir: tree(t, files{"a.c": "", "b.c": ""}), Cases: []string{"*.c"}, Expected: map[string]string{"e": template}}
		same(t, template, record(t, s, "1", "-"), Recording{Left: []Left{{"a.c", why}}})
	}
}

func TestRecordRewritesOnlyTheGroup(t *testing.T) {
	const (
		before = "# é\na\n1\nold\n\nb\n2\nkept\n\nc\n3\nsame\n\nd\n4"
		after  = "# é\na\n1\nnew\nlines\n\nb\n2\nkept\n\nc\n3\nsame\n\nd\n4\nfirst\n"
	)
	for name, save := range map[string]func(string) string{
		"clean":         func(text string) string { return text },
		"CRLF and mark": func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") },
	} {
		s := splitSuite(t, threeLines, save(before))
		r := record(t, s, "new\nlines\n", "a blank\n\nline\n", "same\n", "first\n")
		left := []Left{{load(t, s).Cases[1].ID, "split.pattern would not read its output back"}}
		same(t, name, r, Recording{Files: []string{"a.test"}, Written: 2, Unchanged: 1, Left: left})
		same(t, name, textOf(t, s, "a.test"), save(after))
	}
}

func TestWhatIsRecordedIsReadBack(t *testing.T) {
	s := splitSuite(t, threeLines, "")
	awkward := rapid.StringMatching(`[a#\r\n]{0,5}`)
	testenv.Property(t, func(r *rapid.T) {
		text := "a\n1\nx\r\n\nb\n2\n\nc\n3\n" + awkward.Draw(r, "end")
		if err := os.WriteFile(filepath.Join(s.Dir, "a.test"), []byte(text), 0o666); err != nil {
			r.Fatal(err)
		}
		before := load(t, s)
		outputs := rapid.SliceOfN(awkward, 3, 3).Draw(r, "outputs")
		left := map[string]bool{}
		for _, l := range record(t, s, outputs...).Left {
			left[l.ID] = true
		}
		after := load(t, s)
		same(t, "ids", ids(after), ids(before))
		for i, want := range outputs {
			if left[after.Cases[i].ID] {
				want = string(before.Cases[i].Expected["e"])
			}
			if got := string(after.Cases[i].Expected["e"]); got != want {
				r.Fatalf("case %d expects %q, and should %q", i, got, want)
			}
		}
	})
}
