package reports

import (
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lockstep/gate"
)

// releaseResult is red only in one of its steps.
func releaseResult() *gate.Result {
	tally := gate.Tally{Comparisons: 10, Agreements: 8, Accepted: 2, NotCompared: 7}
	accepted := func(name string) gate.Acceptance {
		return gate.Acceptance{Case: name, Trial: "run", Output: gate.Output{Stage: "runs", Left: "2", Right: "3"}, Reason: "halves round up"}
	}
	return &gate.Result{
		Command: "release", Verdict: gate.Red, Complete: true, Cases: 5, Totals: tally,
		Stages:   []gate.StageTally{{Stage: "runs", Tally: tally}},
		Masks:    []gate.MaskCount{{Name: "addresses", Applied: 41}},
		Accepted: []gate.Acceptance{accepted("a.vel"), accepted("b.vel")},
		Release: &gate.Release{Commit: "c0ffee", Against: "v1", AgainstCommit: "decade", Digests: []gate.Digest{{Of: "corpus", SHA256: "5ca1ab1e"}},
			Steps: []gate.Step{
				{Name: "check", Result: redResult()},
				{Name: "inject", Skipped: "there are no faults"},
			}},
	}
}

func TestEveryFormatTellsTheWholeOfARelease(t *testing.T) {
	for name, c := range map[string]struct {
		format func(io.Writer, *gate.Result) error
		counts []string
	}{
		"terminal": {Terminal, []string{"addresses 41 times", "8 agreements, 0 differences, 2 accepted; 7 not compared"}},
		"JUnit":    {JUnit, []string{"addresses 41 times", "8 agreements, 0 differences, 2 accepted; 7 not compared"}},
		"Markdown": {Markdown, []string{"| addresses | 41 |", "| runs | 10 | 8 | 0 | 2 | 0 | 7 |"}},
		"HTML":     {HTML, []string{"addresses</code></th><td>41<", "agree</dt><dd>8<", "accepted</dt><dd>2<", "not compared</dt><dd>7<"}},
	} {
		got := written(t, c.format, releaseResult())
		for _, want := range append(c.counts, "c0ffee", "decade", "5ca1ab1e", "halves round up", "there are no faults", "gate check x.vel") {
			if !strings.Contains(got, want) {
				t.Errorf("%s lacks %q", name, want)
			}
		}
	}
}

func TestJUnitFailsExactlyWhenTheGateDoes(t *testing.T) {
	mutants := func(verdict gate.Verdict, least float64) *gate.Result {
		return &gate.Result{Verdict: verdict, Mutation: &gate.Mutation{Least: least, Mutants: []gate.Mutant{{Fate: gate.Caught}, {Fate: gate.Survived}}}}
	}
	for want, r := range map[string]*gate.Result{
		"1 tests, 0 failures, 0 errors, 0 skipped": {Verdict: gate.Green},
		"1 tests, 0 failures, 1 errors, 0 skipped": {Verdict: gate.Broken},
		"3 tests, 2 failures, 0 errors, 0 skipped": redResult(),
		"4 tests, 0 failures, 0 errors, 1 skipped": mutants(gate.Green, 50),
		"4 tests, 2 failures, 0 errors, 1 skipped": mutants(gate.Red, 51),
		"9 tests, 3 failures, 0 errors, 4 skipped": releaseResult(),
		"2 tests, 2 failures, 0 errors, 0 skipped": {Verdict: gate.Red, Injections: []gate.Injection{{Fate: gate.Unbuilt}}},
	} {
		text := written(t, JUnit, r)
		var stated testCounts
		if err := xml.Unmarshal([]byte(text), &stated); err != nil {
			t.Fatal(err)
		}
		present := testCounts{strings.Count(text, "<testcase "), strings.Count(text, "<failure"), strings.Count(text, "<error"), strings.Count(text, "<skipped")}
		if got := fmt.Sprintf("%d tests, %d failures, %d errors, %d skipped", stated.Tests, stated.Failures, stated.Errors, stated.Skipped); got != want || stated != present {
			t.Errorf("got %s, want %s, in\n%s", got, want, text)
		}
	}
}

func TestMarkdownIsBoundedAndSaysWhatItLeavesOut(t *testing.T) {
	for _, text := range []string{"x", strings.Repeat("`", 20_000), strings.Repeat("*\x00\n", 2_000)} {
		r := filled(text, 2)
		r.Stages, r.Masks, r.Injections = slices.Repeat(r.Stages, 500), slices.Repeat(r.Masks, 500), slices.Repeat(r.Injections, 500)
		r.Mutation.Mutants, r.Release.Steps = slices.Repeat(r.Mutation.Mutants, 500), slices.Repeat(r.Release.Steps, 50)
		r.Release.Digests = slices.Repeat(r.Release.Digests, 500)
		r.Findings, r.Accepted = slices.Repeat(r.Findings, 200), slices.Repeat(r.Accepted, 200)
		for i := range r.Findings {
			r.Findings[i].ID, r.Accepted[i].Reason = fmt.Sprint(i), fmt.Sprint(i, text)
		}
		if got := written(t, Markdown, r); len(got) >= 64_000 || strings.Count(got, " more, which the HTML and JSON reports list.") < 8 {
			t.Errorf("got %d bytes:\n%.3000s", len(got), got)
		}
	}
}

func TestCasesAreGroupedByTheirFirstFinding(t *testing.T) {
	finding := func(name string, stage gate.Stage, at, program string) gate.Finding {
		return gate.Finding{ID: name + "/" + string(stage), Case: name, Stage: stage, At: at, Program: program}
	}
	reduced := func(name string, hits int) gate.Finding {
		return gate.Finding{ID: name, Case: "fuzz", Stage: "runs", Cause: &gate.Cause{}, Hits: hits}
	}
	var got []string
	for _, c := range causesOf([]gate.Finding{
		finding("a", "runs", "line 1, out", "a"),
		finding("b", "parsers", "line 1, end.tree.body[2].left.op", "longer"), finding("b", "runs", "line 1, out", "longer"),
		finding("c", "parsers", "line 4, end.tree.body[0].op", "short"),
		reduced("d", 1), reduced("e", 9),
	}) {
		var ids []string
		for _, f := range slices.Concat(c...) {
			ids = append(ids, f.ID)
		}
		got = append(got, fmt.Sprint(c.cases(), ids))
	}
	if diff := cmp.Diff([]string{"9 [e]", "2 [c/parsers b/parsers b/runs]", "1 [a/runs]", "1 [d]"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestSideBySide(t *testing.T) {
	drawn := func(c *cell) (text string) {
		if c == nil {
			return "-"
		}
		for i, part := range c.Parts {
			text += [...]string{part, "[" + part + "]"}[i%2]
		}
		return fmt.Sprint(c.Line, ":", text)
	}
	long, lines := strings.Repeat("é", 200), strings.Repeat("s\n", 9)
	for want, o := range map[string]gate.Output{
		"1:a [1] b [2]|1:a [3] b [4]":                           {Left: "a 1 b 2\n", Right: "a 3 b 4\n"},
		"1:a|1:a 2:[b]|- 3:c|2:c -|3:[d]":                       {Left: "a\nb\nc\n", Right: "a\nc\nd\n"},
		"1:a[]|1:a[ (no line feed)]":                            {Left: "a\n", Right: "a"},
		`1:a[\r]|1:a[]`:                                         {Left: "a\r\n", Right: "a\n"},
		`1:[\xff]|1:[\xfe]`:                                     {Left: "\xff", Right: "\xfe"},
		"(5) (6) 12:s|12:s 13:s|13:s 14:s|14:s 15:[a]|-":        {Skipped: 5, Left: lines + "a\n", Right: lines},
		"1:..." + long[:98] + " [a]|1:..." + long[:98] + " [b]": {Left: long + " a", Right: long + " b"},
	} {
		var got []string
		for _, row := range sideBySide(o) {
			if row.Gap > 0 {
				got = append(got, fmt.Sprintf("(%d)", row.Gap))
			} else {
				got = append(got, drawn(row.Left)+"|"+drawn(row.Right))
			}
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
