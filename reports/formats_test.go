package reports

import (
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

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
		var stated struct {
			Tests    int `xml:"tests,attr"`
			Failures int `xml:"failures,attr"`
			Errors   int `xml:"errors,attr"`
			Suites   []struct {
				Skipped int `xml:"skipped,attr"`
			} `xml:"testsuite"`
		}
		if err := xml.Unmarshal([]byte(text), &stated); err != nil {
			t.Fatal(err)
		}
		skips := 0
		for _, suite := range stated.Suites {
			skips += suite.Skipped
		}
		const format = "%d tests, %d failures, %d errors, %d skipped"
		present := fmt.Sprintf(format, strings.Count(text, "<testcase "), strings.Count(text, "<failure"), strings.Count(text, "<error"), strings.Count(text, "<skipped"))
		if got := fmt.Sprintf(format, stated.Tests, stated.Failures, stated.Errors, skips); got != want || present != want {
			t.Errorf("got %s, want %s, in\n%s", got, want, text)
		}
	}
}

func TestMarkdownIsBoundedAndSaysWhatItLeavesOut(t *testing.T) {
	for _, text := range []string{"x", strings.Repeat("`", 20_000), strings.Repeat("*\x00\n", 2_000)} {
		r := filled(text, 2)
		r.Stages, r.Masks, r.Injections = slices.Repeat(r.Stages, 500), slices.Repeat(r.Masks, 500), slices.Repeat(r.Injections, 500)
		r.Mutation.Mutants, r.Release.Steps = slices.Repeat(r.Mutation.Mutants, 500), slices.Repeat(r.Release.Steps, 50)
		r.Skipped, r.Loosened, r.Remarks = slices.Repeat(r.Skipped, 200), slices.Repeat(r.Loosened, 500), slices.Repeat(r.Remarks, 500)
		r.Mutation.Sizes.Mutants = r.Mutation.Mutants
		r.Release.Digests = slices.Repeat(r.Release.Digests, 500)
		r.Findings, r.Accepted = slices.Repeat(r.Findings, 200), slices.Repeat(r.Accepted, 200)
		for i := range r.Findings {
			r.Findings[i].ID, r.Accepted[i].Reason = fmt.Sprint(i), fmt.Sprint(i, text)
			r.Skipped[i].Reason = r.Accepted[i].Reason
		}
		if got := written(t, Markdown, r); len(got) >= 64_000 || strings.Count(got, " more, which the HTML and JSON reports list.") < 8 {
			t.Errorf("got %d bytes:\n%.3000s", len(got), got)
		}
	}
}

// suiteResult has all that only a suite of three sides has.
func suiteResult() *gate.Result {
	r := redResult()
	r.Sides = []gate.Identity{{Name: "ann"}, {Name: "bob"}, {Name: "cat"}}
	r.Skipped = []gate.Skip{{Case: "slow.lua", Reason: "takes an hour"}}
	r.Loosened = []gate.Loosening{{Name: "tolerance", Applied: 17}}
	r.Remarks = []gate.Remark{{Text: "the sides left different files", Cases: 4, First: "io.lua"}}
	r.Endings = &gate.Endings{Cases: 3, Failed: 2, Messages: []gate.Remark{{Text: "module not found", Cases: 2}}}
	r.Pairings = []gate.Pairing{{Sides: [2]string{"ann", "bob"}, Compared: 3, Agreed: 2}}
	output := func(right string) gate.Output { return gate.Output{Stage: "stdout", Left: "one\n", Right: right} }
	r.Findings = []gate.Finding{{
		ID: "0123", Kind: gate.Difference, Case: "x.lua", Location: "all.test:77", Stage: "stdout", At: "line 1", Left: "one", Right: "two",
		Program: strings.Repeat("fine()\n", 89) + "faulty()\n" + strings.Repeat("fine()\n", 9), Input: "some input",
		Groups: [][]string{{"ann"}, {"bob"}, {"cat"}}, Between: [2]string{"ann", "bob"},
		Outputs: []gate.Output{output("two\n"), {Stage: "stderr", Right: "x.lua:90: bad call\n"}},
		Dissents: []gate.Dissent{
			{Sides: [2]string{"ann", "bob"}, Output: output("two\n")},
			{Sides: [2]string{"ann", "cat"}, Output: output("three\n")},
		},
	}}
	return r
}

func TestEveryFormatTellsTheWholeOfASuite(t *testing.T) {
	for name, c := range map[string]struct {
		format func(io.Writer, *gate.Result) error
		own    []string
	}{
		"terminal": {Terminal, []string{"90 > faulty()", "tolerance 17 times", "ann and bob: agree in 2 of 3 cases"}},
		"JUnit":    {JUnit, []string{"90 > faulty()", "tolerance 17 times"}},
		"Markdown": {Markdown, []string{"90 > faulty()", "| tolerance | 17 |", "| 2. bob | 2 of 3 | |"}},
		"HTML":     {HTML, []string{`"errorLines":[90]`, "tolerance</code></th><td>17<", ">2</b> of 3<", `"sides":["ann","cat"]`}},
	} {
		got := written(t, c.format, suiteResult())
		for _, want := range append(c.own, "slow.lua", "takes an hour", "all.test:77", "some input", "three", "ann | bob | cat",
			"different files (4 cases, the first io.lua)", "2 of 3 cases failed on every side", "module not found") {
			if !strings.Contains(got, want) {
				t.Errorf("%s lacks %q", name, want)
			}
		}
	}
}

func TestJUnitHasTheAttributesOfJenkinsSchema(t *testing.T) {
	got := written(t, JUnit, &gate.Result{Verdict: gate.Green, Elapsed: 1500 * time.Millisecond})
	for _, want := range []string{
		`<testsuites name="gate" tests="1" failures="0" errors="0" time="1.500">`,
		`<testsuite name="verdict" tests="1" failures="0" errors="0" time="1.500" skipped="0">`,
		`name="the gate is green" time="1.500">`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%s is not in\n%s", want, got)
		}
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
