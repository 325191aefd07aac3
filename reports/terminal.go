package reports

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"lockstep/gate"
	"lockstep/internal/printable"
)

// How much a terminal report shows. The JSON report has the rest.
const (
	maxFindings     = 10
	maxProgramLines = 40
	maxLineBytes    = 160
)

// Terminal writes the first findings, then the counts, then the verdict.
func Terminal(w io.Writer, r *gate.Result) error {
	out := bufio.NewWriter(w)
	shown := r.Findings[:min(len(r.Findings), maxFindings)]
	for i, f := range shown {
		// Findings of one case follow each other, and share their program and command.
		lastOfCase := i+1 == len(shown) || shown[i+1].Case != f.Case
		writeFinding(out, f, lastOfCase)
	}
	if more := len(r.Findings) - len(shown); more > 0 {
		fmt.Fprintf(out, "... and %d more findings, which --json FILE lists\n\n", more)
	}
	for i, side := range r.Sides {
		fmt.Fprintf(out, "%-6s %s\n", [...]string{"left:", "right:"}[i],
			printable.Line(fmt.Sprintf("%s %s (%s)", side.Name, side.Version, side.Command)))
	}
	writeCounts(out, r)
	fmt.Fprintln(out, printable.Lines(verdictLine(r), "  "))
	return out.Flush()
}

func writeFinding(out io.Writer, f gate.Finding, withCase bool) {
	fmt.Fprintf(out, "finding %s: %s\n", f.ID, printable.Line(f.Summary))
	row := func(label, text string) {
		if text != "" {
			fmt.Fprintf(out, "  %-10s %s\n", label+":", printable.Lines(text, strings.Repeat(" ", 13)))
		}
	}
	row("case", f.Case)
	row("stage", fmt.Sprintf("%s (%s)", f.Stage, f.Trial))
	row("at", f.At)
	row("wanted", f.Want)
	row("left", f.Left)
	row("right", f.Right)
	row("again", f.Again)
	if f.Hits > 1 {
		row("hits", fmt.Sprintf("%d cases seem to have this cause", f.Hits))
	}
	if withCase {
		row("program", listing(f.Program))
		row("reproduce", f.Reproduce)
	}
	fmt.Fprintln(out)
}

// listing numbers the first lines of a program.
func listing(program string) string {
	var rows []string
	for line := range strings.Lines(program) {
		if len(rows) == maxProgramLines {
			rows = append(rows, "...")
			break
		}
		rows = append(rows, fmt.Sprintf("%2d | %s", len(rows)+1, printable.Clip(strings.TrimSuffix(line, "\n"), maxLineBytes)))
	}
	return strings.Join(rows, "\n")
}

func writeCounts(out io.Writer, r *gate.Result) {
	if r.Totals.Comparisons == 0 {
		return
	}
	for _, s := range r.Stages {
		fmt.Fprintf(out, "the %s: %d compared, %d agree, %d differ%s\n",
			s.Stage, s.Comparisons, s.Agreements, s.Differences, ifAny(", %d inconclusive", s.Inconclusive))
	}
	p, t := r.Programs, r.Totals
	about := map[bool]string{true: "about "}[p.Estimated]
	fmt.Fprintf(out, "programs: %s%d distinct; %d ran to their end, %d stopped with an error, %d refused%s\n",
		about, p.Distinct, p.OK, p.Stopped, p.Refused, ifAny(", %d unsettled", p.Unsettled))
	fmt.Fprint(out, ifAny("  of those stopped, %d reached the step or size limit\n", p.AtLimit))
	fmt.Fprint(out, ifAny("  %d had a budget of their own\n", p.OwnBudget))
	fmt.Fprintf(out, "agreement gate: %d comparisons, %d agreements, %d differences%s\n",
		t.Comparisons, t.Agreements, t.Differences, ifAny(", %d inconclusive", t.Inconclusive))
}

func ifAny(format string, n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(format, n)
}

func verdictLine(r *gate.Result) string {
	line := string(r.Verdict)
	switch n := len(r.Findings); {
	case r.Verdict == gate.Broken:
		return line + ": could not judge: " + r.Reason
	case n == 1:
		line += ": 1 finding"
	case n > 1:
		line += fmt.Sprintf(": %d findings", n)
	}
	if r.Reason != "" {
		line += "; " + r.Reason
	}
	return line
}
