package reports

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"lockstep/gate"
	"lockstep/internal/sys/printable"
)

// How much a terminal report shows. The JSON report has the rest.
const (
	maxFindings = 10
	maxNotes    = 10 // but a release shows all
)

// Terminal writes the first findings, then the counts, then the verdict.
func Terminal(w io.Writer, r *gate.Result) error {
	return terminal{bufio.NewWriter(w), false}.write(withSteps(r))
}

// ColourTerminal is [Terminal] with ANSI colours.
func ColourTerminal(w io.Writer, r *gate.Result) error {
	return terminal{bufio.NewWriter(w), true}.write(withSteps(r))
}

type terminal struct {
	*bufio.Writer
	coloured bool
}

// A style is the parameters of an ANSI "select graphic rendition".
type style string

const (
	plain  style = ""
	bold   style = "1"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
)

func styleOf(v gate.Verdict) style { return [...]style{green, red, yellow}[v.ExitStatus()] }

// line writes a line, escaped. What follows a line feed in it is indented, so
// that no text from a side can pass for a line of the report.
func (t terminal) line(s style, format string, values ...any) {
	text := printable.Lines(fmt.Sprintf(format, values...), "  ")
	if t.coloured && s != plain {
		text = "\x1b[" + string(s) + "m" + text + "\x1b[0m"
	}
	fmt.Fprintln(t, text)
}

func (t terminal) write(r *gate.Result) error {
	t.findings(r.Findings)
	t.notes(r)
	t.injections(r)
	if r.Mutation != nil {
		t.mutation(r)
	}
	if r.Release != nil {
		t.release(r.Release)
	}
	for _, side := range sideFacts(r) {
		t.line(plain, "%-6s %s", side.Label+":", side.Text)
	}
	t.counts(r)
	t.line(bold+";"+styleOf(r.Verdict), "%s", verdictLine(r))
	return t.Flush()
}

func (t terminal) findings(findings []gate.Finding) {
	shown, more := first(findings, maxFindings)
	for i, f := range shown {
		facts := findingFacts(f)
		// Findings of one case follow each other, and share their program and command.
		if i+1 == len(shown) || shown[i+1].Case != f.Case {
			facts = slices.Concat(facts, contextFacts(f), caseFacts(f))
		}
		t.line(bold, "finding %s: %s", f.ID, f.Summary)
		fmt.Fprintln(t, factLines(facts))
	}
	if more > 0 {
		t.line(plain, "... and %s, which --html FILE and --json FILE list", count(more, "more finding"))
		fmt.Fprintln(t)
	}
}

func (t terminal) notes(r *gate.Result) {
	notes := notesOf(r.Accepted)
	more := 0
	if len(notes) == 0 {
		return
	}
	if r.Release == nil {
		notes, more = first(notes, maxNotes)
	}
	t.line(bold, "%s:", notesTitle(r))
	for _, n := range notes {
		t.line(plain, "- %s\n%s", n.Reason, n.Extent())
	}
	if more > 0 {
		t.line(plain, "... and %s", count(more, "more reason"))
	}
	fmt.Fprintln(t)
}

func (t terminal) injections(r *gate.Result) {
	for _, i := range r.Injections {
		switch {
		case i.Fate != gate.Caught:
			t.line(red, "MISSED %s: %s", i.Name, injectionOutcome(i))
		case r.Release == nil:
			t.line(plain, "caught %s: %s", i.Name, injectionOutcome(i))
		}
	}
	if len(r.Injections) > 0 && r.Release == nil { // a release's step has the counts
		t.line(plain, "injections: %s", injectionCounts(r.Injections))
	}
}

func (t terminal) mutation(r *gate.Result) {
	for _, m := range survivors(r.Mutation) {
		t.line(bold, "%s", mutantTitle(m))
		for line := range strings.SplitSeq(excerpt(m.Diff, maxDiffLines, nil), "\n") {
			t.line(map[change]style{removed: red, added: green}[changeOf(line)], "  %s", line)
		}
		fmt.Fprintln(t)
	}
	if r.Seed != nil {
		t.line(plain, "seed: %d", *r.Seed)
	}
	t.line(plain, "mutants: %s", mutantCounts(r.Mutation))
	t.line(plain, "score: %s", score(r.Mutation))
}

// A change is what a line of a diff does.
type change string

const (
	kept    change = "kept"
	removed change = "removed"
	added   change = "added"
)

// changeOf reads a line of a unified diff.
func changeOf(line string) change {
	switch {
	case strings.HasPrefix(line, "-") && !strings.HasPrefix(line, "--- "):
		return removed
	case strings.HasPrefix(line, "+") && !strings.HasPrefix(line, "+++ "):
		return added
	}
	return kept
}

func (t terminal) release(release *gate.Release) {
	t.line(bold, "release:")
	t.WriteString(factLines(releaseFacts(release)))
	for _, step := range release.Steps {
		s := yellow
		if step.Result != nil {
			s = styleOf(step.Result.Verdict)
		}
		t.line(s, "step %s: %s", step.Name, stepOutcome(step))
	}
}

func (t terminal) counts(r *gate.Result) {
	if r.Totals == (gate.Tally{}) {
		return
	}
	for _, stage := range r.Stages {
		s := plain
		if stage.Differences+stage.Inconclusive > 0 {
			s = red
		}
		t.line(s, "%s: %s", stageTitle(stage.Stage), stageCounts(stage.Tally))
	}
	if len(r.Masks) > 0 {
		t.line(plain, "masked: %s", maskCounts(r.Masks))
	}
	t.line(plain, "programs: %s", joined("\n", programCounts(r.Programs), programRemarks(r.Programs)))
	t.line(plain, "agreement gate: %s", totalCounts(r.Totals))
}
