package casefiles

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"lockstep/internal/testing/testenv"
)

const (
	threeLines = `(?m)^(?P<program>[^#%\n].*)\n(?P<stdin>.*)\n(?P<expected>(?:.+\n)*)`
	headed     = `(?m)^==(?P<name>.*)\n(?P<program>(?:[^=\n].*\n)*)`
)

func splitSuite(t testing.TB, pattern, text string) Settings {
	s := Settings{Dir: tree(t, files{"a.test": text}), Cases: []string{"a.test"}, Split: pattern}
	if strings.Contains(pattern, "<expected>") {
		s.Expected = map[string]string{"e": "{expected}"}
	}
	return s
}

func describeAll(suite *Suite) (lines []string) {
	for _, c := range suite.Cases {
		lines = append(lines, fmt.Sprintf("%s at %s in %s: %q %q %q", c.ID, c.Location, c.Name(), c.Program, c.Input, c.Expected["e"]))
	}
	return append(lines, suite.Notes...)
}

func TestAFileSplitsAlikeHoweverItIsSaved(t *testing.T) {
	const text = "# sums\n\n.+1\n1\n2\n\n%%FAIL\n\n.[]\n[1,2]\n1\n2\n"
	want := []string{
		`a.test#c6b861eb at a.test:3 in a.test: ".+1" "1" "2\n"`,
		`a.test#4071a012 at a.test:9 in a.test: ".[]" "[1,2]" "1\n2\n"`,
		"2 lines matched nothing in [split], not counting blank ones; the first is a.test:1",
	}
	for name, saved := range map[string]string{
		"clean":         text,
		"CRLF and mark": "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"),
		"no last feed":  strings.TrimSuffix(text, "\n"),
	} {
		same(t, name, describeAll(load(t, splitSuite(t, threeLines, saved))), want)
	}
}

func TestSplitFilesThatGiveNoCases(t *testing.T) {
	var wide []byte
	for _, unit := range utf16.Encode([]rune(".\n1\n1\n")) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for text, want := range map[string]string{
		string(wide):              "reading the case a.test: it is saved as UTF-16; save it as UTF-8",
		"\xff\xfe" + string(wide): "reading the case a.test: it is saved as UTF-16; save it as UTF-8",
		"# nothing\n":             "there are no cases, since split.pattern matches nothing in a.test (^ and $ match at each line only after (?m))",
	} {
		same(t, text, outcome(splitSuite(t, threeLines, text)), want)
	}
}

func TestNamesAreToldApart(t *testing.T) {
	s := splitSuite(t, headed, "== add\ttwo \na\n== add two\nb\n== add two\nb\n==\nb\n==\nb\n")
	same(t, "ids", outcome(s), "a.test#add two a.test#add two~b6cec61d a.test#add two~b6cec61d~2 a.test#b6cec61d a.test#b6cec61d~2")
	same(t, "by id", outcome(s, "a.test#add two"), "a.test#add two")
	same(t, "by a wrong id", outcome(s, "a.test#sub"), "reading the case a.test: it has no case a.test#sub")
}

func TestAlternativesMayShareAGroup(t *testing.T) {
	s := splitSuite(t, `(?m)^fail (?P<program>.*)$|^(?P<program>.*) => (?P<expected>.*\n)`, "fail x\ny => 1\n")
	cases := load(t, s).Cases
	same(t, "programs", []string{string(cases[0].Program), string(cases[1].Program)}, []string{"x", "y"})
	same(t, "with no group", cases[0].Expected, nil)
}

func TestIdsSurviveEditsElsewhere(t *testing.T) {
	pattern, err := compileSplit(threeLines)
	if err != nil {
		t.Fatal(err)
	}
	namesIn := func(cases []string) []string {
		text := []byte(strings.Join(cases, "\n"))
		return namesOf(blocksIn(pattern, text), text)
	}
	aCase := rapid.StringMatching(`[ab]{1,2}\n[01]\n([xy]\n){0,2}`)
	testenv.Property(t, func(t *rapid.T) {
		cases := rapid.SliceOf(aCase).Draw(t, "cases")
		before := namesIn(cases)
		after := namesIn(slices.Insert(cases, rapid.IntRange(0, len(cases)).Draw(t, "place"), aCase.Draw(t, "new")))
		if distinct := slices.Compact(slices.Sorted(slices.Values(after))); len(distinct) != len(before)+1 {
			t.Fatalf("%q became %q", before, after)
		}
		for _, name := range before {
			if !slices.Contains(after, name) {
				t.Fatalf("%s is not in %q", name, after)
			}
		}
	})
}
