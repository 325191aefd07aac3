package reports

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"lockstep/gate"
	"lockstep/internal/sys/printable"
	"lockstep/internal/workbench/triage"
)

// The room of each list, and of all together, in bytes. That leaves 4,000 for the
// headings and for saying what is left out.
const (
	allLists   = 60_000
	smallList  = 3_000
	mediumList = 8_000
	largeList  = 20_000

	maxBlock  = 4_000 // of a fenced block's text
	maxPhrase = 800   // of any other text
)

// Markdown writes a summary for a CI job, with one example of each group. It is
// under 64,000 bytes, to fit in a comment on a pull request. A list that is cut
// short says so.
func Markdown(w io.Writer, r *gate.Result) error {
	r = withSteps(r)
	var m markdown
	m.paragraph("## %s: %s", prose(title(r)), prose(string(r.Verdict)))
	if why := verdictReason(r); why != "" {
		m.paragraph("%s", prose(capital(why)))
	}
	m.facts("", slices.Concat(caveats(r), sideFacts(r), countFacts(r)))
	m.stages(r.Stages)
	m.masks(r.Masks)
	m.loosenings(r.Loosened)
	m.agreement(agreementTable(r.Pairings))
	m.findings(triage.Groups(r.Findings))
	m.notes(r)
	m.skips(skipLists(r.Skipped))
	m.injections(r.Injections)
	for _, s := range samples(r.Mutation) {
		m.mutation(s.Title, s.Mutation)
	}
	if r.Release != nil {
		m.release(r.Release)
	}
	_, err := io.WriteString(w, strings.TrimSuffix(m.String(), "\n"))
	return err
}

type markdown struct{ strings.Builder }

func (m *markdown) paragraph(format string, values ...any) {
	fmt.Fprintf(m, format+"\n\n", values...)
}

// list writes head, and as many of n items as there is room for.
func (m *markdown) list(room int, head string, n int, item func(i int) string) {
	if n == 0 {
		return
	}
	m.WriteString(head)
	room = min(room, allLists-m.Len())
	for i := range n {
		text := item(i) + "\n"
		room -= len(text)
		if room < 0 {
			m.paragraph("\nAnd %d more, which the HTML and JSON reports list.", n-i)
			return
		}
		m.WriteString(text)
	}
	m.WriteString("\n")
}

func (m *markdown) facts(head string, facts []fact) {
	m.list(smallList, head, len(facts), func(i int) string {
		return fmt.Sprintf("- **%s:** %s", capital(facts[i].Label), prose(facts[i].Text))
	})
}

func (m *markdown) stages(stages []gate.StageTally) {
	const head = "| Stage | Compared | Agree | Differ | Accepted | Inconclusive | Not compared |\n|---|--:|--:|--:|--:|--:|--:|\n"
	m.list(smallList, head, len(stages), func(i int) string {
		s := stages[i]
		differ := fmt.Sprint(s.Differences)
		if s.Differences > 0 {
			differ = "**" + differ + "**"
		}
		return fmt.Sprintf("| %s | %d | %d | %s | %d | %d | %d |",
			prose(string(s.Stage)), s.Comparisons, s.Agreements, differ, s.Accepted, s.Inconclusive, s.NotCompared)
	})
}

func (m *markdown) masks(masks []gate.MaskCount) {
	m.list(smallList, "| Mask | Applied |\n|---|--:|\n", len(masks), func(i int) string {
		return fmt.Sprintf("| %s | %d |", prose(masks[i].Name), masks[i].Applied)
	})
}

func (m *markdown) loosenings(loosenings []gate.Loosening) {
	m.list(smallList, "| Loosening | Applied |\n|---|--:|\n", len(loosenings), func(i int) string {
		return fmt.Sprintf("| %s | %d |", prose(loosenings[i].Name), loosenings[i].Applied)
	})
}

// agreement numbers the columns as the rows, so that long names are written once.
func (m *markdown) agreement(rows []agreementRow) {
	head := "| Cases that agree |"
	for i := range rows {
		head += fmt.Sprintf(" %d |", i+1)
	}
	head += "\n|---|" + strings.Repeat("--:|", len(rows)) + "\n"
	m.list(smallList, "### Which sides agree\n\n"+head, len(rows), func(i int) string {
		row := fmt.Sprintf("| %d. %s |", i+1, prose(rows[i].Side))
		for _, p := range rows[i].Cells {
			if p != nil {
				row += fmt.Sprintf(" %d of %d", p.Agreed, p.Compared)
			}
			row += " |"
		}
		return row
	})
}

func (m *markdown) findings(groups []triage.Group) {
	m.list(mediumList, "### Findings, by likely cause\n\n| Group | Cases | Likely cause |\n|---|--:|---|\n", len(groups), func(i int) string {
		return fmt.Sprintf("| %s | %d | %s |", groups[i].ID, groups[i].Cases(), prose(groups[i].Title))
	})
	m.list(largeList, "### The smallest case of each group\n", len(groups), func(i int) string {
		g := groups[i]
		f := g.Failures[0][0]
		// The command goes apart, so that a long program cannot push it out.
		facts := slices.Concat([]fact{{"finding", f.ID + ": " + f.Summary}}, failureFacts(g.Failures[0]))
		return fmt.Sprintf("\n#### %s: %s (%s)\n\n%s\n\n%s", g.ID, prose(g.Title), count(g.Cases(), "case"),
			fenced("text", factLines(facts)), fenced("sh", f.Reproduce))
	})
}

func (m *markdown) skips(lists []skipList) {
	m.list(mediumList, "### Skipped cases\n\n", len(lists), func(i int) string {
		return fmt.Sprintf("- %s (%s)", prose(lists[i].Reason), prose(lists[i].extent()))
	})
}

func (m *markdown) notes(r *gate.Result) {
	notes := notesOf(r.Accepted)
	m.list(mediumList, "### "+capital(notesTitle(r))+"\n\n", len(notes), func(i int) string {
		return fmt.Sprintf("- %s (%s)", prose(notes[i].Reason), prose(notes[i].Extent()))
	})
}

func (m *markdown) injections(injections []gate.Injection) {
	head := "### Injections\n\n" + injectionCounts(injections) + ".\n\n| Fault | Stage | Outcome |\n|---|---|---|\n"
	injections = missedFirst(injections)
	m.list(mediumList, head, len(injections), func(k int) string {
		i := injections[k]
		outcome := string(gate.Caught)
		if i.Fate != gate.Caught {
			outcome = "**missed**, " + prose(injectionOutcome(i))
		}
		return fmt.Sprintf("| %s | %s | %s |", prose(i.Name), prose(string(i.Stage)), outcome)
	})
}

func (m *markdown) mutation(title string, mutation *gate.Mutation) {
	m.paragraph("### %s\n\n%s. The score is %s.", title, mutantCounts(mutation), score(mutation))
	mutants := survivors(mutation)
	m.list(mediumList, "", len(mutants), func(i int) string {
		return fmt.Sprintf("#### %s\n\n%s\n", prose(mutantTitle(mutants[i])), fenced("diff", excerpt(mutants[i].Diff, maxDiffLines, nil)))
	})
}

func (m *markdown) release(release *gate.Release) {
	m.facts("### Evidence\n\n", releaseFacts(release))
	m.list(smallList, "| Step | Outcome |\n|---|---|\n", len(release.Steps), func(i int) string {
		return fmt.Sprintf("| %s | %s |", prose(release.Steps[i].Name), prose(stepOutcome(release.Steps[i])))
	})
}

// What could begin a construct of GitHub's Markdown: some punctuation anywhere,
// and some where it would make a bare link or a list.
var (
	markup       = regexp.MustCompile("[\\\\`*_\\[\\]<>&|~$#@]")
	markupAfter  = regexp.MustCompile(`(^|^\d+|(?i:www))([-+.)])`)
	markupBefore = regexp.MustCompile(`:([^\s:])`)
)

// prose returns text as one line that renders as itself.
func prose(text string) string {
	text = printable.Clip(printable.Line(strings.TrimSpace(strings.ReplaceAll(text, "\n", " "))), maxPhrase)
	text = markupAfter.ReplaceAllString(markup.ReplaceAllString(text, `\$0`), `$1\$2`)
	return markupBefore.ReplaceAllString(text, `\:$1`)
}

// fenced returns a code block, with a fence that nothing in text can close.
func fenced(language, text string) string {
	text = printable.Clip(printable.Lines(strings.TrimSuffix(text, "\n"), ""), maxBlock)
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + language + "\n" + text + "\n" + fence
}
