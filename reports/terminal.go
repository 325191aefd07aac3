package reports

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"lockstep/gate"
	"lockstep/internal/sys/printable"
	"lockstep/internal/workbench/triage"
)

// How much a terminal report shows. The JSON report has the rest.
const (
	maxFailures = 10
	maxGroups   = 60
	maxNotes    = 10 // but a release shows all
)

// Terminal writes the first failures and a line for each group, then the counts, then the verdict.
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
	t.skips(r.Skipped)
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
	for _, c := range caveats(r) {
		t.line(yellow, "%s: %s", c.Label, c.Text)
	}
	t.line(bold+";"+styleOf(r.Verdict), "%s", verdictLine(r))
	return t.Flush()
}

// findings shows every failure if there are few, and otherwise the smallest of each
// of the largest groups.
func (t terminal) findings(findings []gate.Finding) {
	groups := triage.Groups(findings)
	failures := triage.Failures(findings)
	all := len(failures)
	if all > maxFailures {
		failures = nil
		for _, g := range groups[:min(len(groups), maxFailures)] {
			failures = append(failures, g.Failures[0])
		}
	}
	for _, failure := range failures {
		f := failure[0]
		t.line(bold, "finding %s: %s", f.ID, f.Summary)
		fmt.Fprintln(t, factLines(slices.Concat(failureFacts(failure), nonEmpty(fact{"reproduce", f.Reproduce}))))
	}
	if all > len(failures) {
		t.line(plain, "... and %s, which --html FILE and --json FILE list", count(all-len(failures), "more case"))
		fmt.Fprintln(t)
	}
	if all > 1 {
		t.groups(groups)
	}
}

// groups gives each group a line, with its smallest case.
func (t terminal) groups(groups []triage.Group) {
	cases := 0
	for _, g := range groups {
		cases += g.Cases()
	}
	t.line(bold, "%s in %s, by likely cause:", count(cases, "case"), count(len(groups), "group"))
	shown, more := first(groups, maxGroups)
	width := len(fmt.Sprint(groups[0].Cases()))
	for _, g := range shown {
		f := g.Failures[0][0]
		t.line(plain, "  %s  %*d  %s (%s)", g.ID, width, g.Cases(), g.Title, cmp.Or(f.Location, f.Case))
	}
	if more > 0 {
		t.line(plain, "  ... and %s", count(more, "more group"))
	}
	fmt.Fprintln(t)
}

func (t terminal) skips(skips []gate.Skip) {
	if len(skips) == 0 {
		return
	}
	t.line(bold, "skipped cases:")
	for _, list := range skipLists(skips) {
		t.line(plain, "- %s\n%s", list.Reason, list.extent())
	}
	fmt.Fprintln(t)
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
	for _, s := range samples(r.Mutation) {
		t.survivors(s.Mutation)
	}
	if r.Seed != nil {
		t.line(plain, "seed: %d", *r.Seed)
	}
	for _, s := range samples(r.Mutation) {
		t.line(plain, "%smutants: %s", s.Prefix, mutantCounts(s.Mutation))
		t.line(plain, "%sscore: %s", s.Prefix, score(s.Mutation))
	}
}

func (t terminal) survivors(mutation *gate.Mutation) {
	for _, m := range survivors(mutation) {
		t.line(bold, "%s", mutantTitle(m))
		for line := range strings.SplitSeq(excerpt(m.Diff, maxDiffLines, nil), "\n") {
			t.line(map[change]style{removed: red, added: green}[changeOf(line)], "  %s", line)
		}
		fmt.Fprintln(t)
	}
	for _, file := range survivorsByFile(mutation) {
		t.line(plain, "%s: %s", file.Name, file.Tally())
	}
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
	if len(r.Loosened) > 0 {
		t.line(plain, "loosened: %s", looseningCounts(r.Loosened))
	}
	for _, p := range r.Pairings {
		t.line(plain, "%s and %s: agree in %d of %s", p.Sides[0], p.Sides[1], p.Agreed, count(p.Compared, "case"))
	}
	t.line(plain, "programs: %s", joined("\n", programCounts(r.Programs), programRemarks(r.Programs)))
	t.line(plain, "agreement gate: %s", totalCounts(r.Totals))
}
