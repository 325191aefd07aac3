package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"lockstep/gate"
	"lockstep/internal/sys/printable"
	"lockstep/internal/workbench/triage"
)

// How much of a text the formats of limited room show.
const (
	maxProgramLines  = 40
	maxInputLines    = 12
	maxContextLines  = 8
	maxDiffLines     = 30
	maxLineBytes     = 160
	maxLabelWidth    = 24
	linesAroundError = 5
)

// failureFacts tells all of a failure but how to reproduce it. The first finding
// is told in full, and each of the others in a line or two.
func failureFacts(failure triage.Failure) []fact {
	f := failure[0]
	facts := slices.Concat(
		nonEmpty(fact{"case", f.Case}, fact{"where", f.Location}, fact{"stage", stageAndTrial(f)}, fact{"at", f.At}, fact{"wanted", f.Want}, oddOneOut(f)),
		valueFacts(f), standingFacts(f))
	for _, other := range failure[1:] {
		facts = append(facts, fact{"also", briefly(other)})
		facts = append(facts, standingFacts(other)...)
	}
	return slices.Concat(facts, contextFacts(failure), nonEmpty(fact{"program", programExcerpt(failure)}, fact{"input", excerpt(inputOf(f), maxInputLines, nil)}))
}

func stageAndTrial(f gate.Finding) string {
	if f.Trial == "" {
		return string(f.Stage)
	}
	return fmt.Sprintf("%s (%s)", f.Stage, f.Trial)
}

// briefly tells a finding that follows from the first of its case.
func briefly(f gate.Finding) string {
	text := joined(", at ", fmt.Sprintf("finding %s: %s in the %s", f.ID, f.Summary, stageAndTrial(f)), f.At)
	for _, value := range slices.Concat(nonEmpty(fact{"wanted", f.Want}), valueFacts(f)) {
		text += "\n" + value.Label + ": " + value.Text
	}
	return text
}

// oddOneOut names the side that disagrees with two or more that agree. Where
// there is no such side among three or more, it says how they divide.
func oddOneOut(f gate.Finding) fact {
	switch {
	case len(slices.Concat(f.Groups...)) < 3 || len(f.Groups) < 2:
		return fact{}
	case len(f.Groups) == 2 && len(f.Groups[1]) == 1:
		return fact{"odd one", f.Groups[1][0]}
	}
	var groups []string
	for _, group := range f.Groups {
		groups = append(groups, strings.Join(group, ", "))
	}
	return fact{"groups", strings.Join(groups, " | ")}
}

// valueFacts says what each group of sides had at the first difference.
func valueFacts(f gate.Finding) []fact {
	labels := triage.SideLabels(f)
	facts := nonEmpty(fact{labels[0], f.Left}, fact{labels[1], f.Right})
	for _, d := range otherGroups(f) {
		at, theirs, own := gate.FirstDifference([]byte(d.Left), []byte(d.Right))
		if at != f.At {
			own += fmt.Sprintf("\n(at %s, where %s has %s)", at, d.Sides[0], theirs)
		}
		facts = append(facts, fact{d.Sides[1], own})
	}
	return facts
}

// otherGroups returns an output for each group of sides that is neither the left
// nor the right of f. The group is on its right, under the names of all its sides.
func otherGroups(f gate.Finding) (others []gate.Dissent) {
	for _, group := range f.Groups {
		has := func(side string) bool { return slices.Contains(group, side) }
		i := slices.IndexFunc(f.Dissents, func(d gate.Dissent) bool { return has(d.Sides[0]) != has(d.Sides[1]) })
		if i < 0 || has(f.Between[0]) || has(f.Between[1]) {
			continue
		}
		d := f.Dissents[i]
		if has(d.Sides[0]) {
			d.Sides[0] = d.Sides[1]
			d.Left, d.Right = d.Right, d.Left
		}
		d.Sides[1] = strings.Join(group, ", ")
		others = append(others, d)
	}
	return others
}

// standingFacts says what is known of a finding besides its values.
func standingFacts(f gate.Finding) []fact {
	facts := []fact{{"again", f.Again}, {"wrote", excerpt(f.BeforeCrash, maxContextLines, nil)}}
	if f.Hits > 1 {
		facts = append(facts, fact{"hits", fmt.Sprintf("%d cases seem to have this cause", f.Hits)})
	}
	if f.Outdates != nil {
		facts = append(facts, fact{"accepted", f.Outdates.Reason}, fact{"to do", remedy(f)})
	}
	return nonEmpty(facts...)
}

// remedy says what to do about the acceptance that f outdates.
func remedy(f gate.Finding) string {
	if f.Kind == gate.Stale {
		return "delete its entry from the file in accepted/"
	}
	return "this is no longer the difference that was accepted; mend the side, or accept it anew (with --also to keep both)"
}

// contextOf returns what the sides wrote in the stages that a failure shows but
// has no finding in, such as standard error.
func contextOf(failure triage.Failure) (outputs []gate.Output) {
	f := failure[0]
	for _, o := range f.Outputs[min(1, len(f.Outputs)):] {
		told := func(later gate.Finding) bool { return len(later.Outputs) > 0 && later.Outputs[0] == o }
		if !slices.ContainsFunc(failure[1:], told) {
			outputs = append(outputs, o)
		}
	}
	return outputs
}

// sideNames names the left and the right of f.
func sideNames(f gate.Finding) [2]string { return cmp.Or(f.Between, [2]string{"left", "right"}) }

// contextFacts gives the start of each output of a failure's context.
func contextFacts(failure triage.Failure) (facts []fact) {
	names := sideNames(failure[0])
	width := max(len(names[0]), len(names[1]))
	both := "both"
	if len(slices.Concat(failure[0].Groups...)) > 2 {
		both = names[0] + ", " + names[1]
	}
	quote := func(side, text string) string {
		return excerpt(text, maxContextLines, func(int) string { return fmt.Sprintf("%-*s | ", min(width, maxLabelWidth), side) })
	}
	for _, o := range contextOf(failure) {
		text := quote(both, o.Left)
		if o.Left != o.Right {
			text = joined("\n", quote(names[0], o.Left), quote(names[1], o.Right))
		}
		facts = append(facts, fact{string(o.Stage), text})
	}
	return nonEmpty(facts...)
}

// inputOf returns a case's input, unless that is only its program again.
func inputOf(f gate.Finding) string {
	if f.Input == f.Program {
		return ""
	}
	return f.Input
}

// programExcerpt returns a program with its lines numbered. Of a long one it gives
// the lines around those that the errors name, which it marks; or else the start.
func programExcerpt(failure triage.Failure) string {
	f := failure[0]
	named := failure.ErrorLines()
	if f.Lines() <= maxProgramLines || len(named) == 0 {
		return excerpt(f.Program, maxProgramLines, func(line int) string { return fmt.Sprintf("%2d | ", line) })
	}
	var rows []string
	width := len(fmt.Sprint(f.Lines()))
	for i, line := range slices.Collect(strings.Lines(f.Program)) {
		near := func(n int) bool { return max(n-(i+1), i+1-n) <= linesAroundError }
		text := printable.Clip(strings.TrimSuffix(line, "\n"), maxLineBytes)
		switch {
		case slices.Contains(named, i+1):
			rows = append(rows, fmt.Sprintf("%*d > %s", width, i+1, text))
		case slices.ContainsFunc(named, near):
			rows = append(rows, fmt.Sprintf("%*d | %s", width, i+1, text))
		case len(rows) == 0 || rows[len(rows)-1] != "...":
			rows = append(rows, "...")
		}
	}
	return strings.Join(rows, "\n")
}

// excerpt returns the start of each of the first lines of text. margin, unless
// it is nil, gives what goes before the line of each number.
func excerpt(text string, limit int, margin func(line int) string) string {
	var rows []string
	for line := range strings.Lines(text) {
		if len(rows) == limit {
			rows = append(rows, "...")
			break
		}
		row := printable.Clip(strings.TrimSuffix(line, "\n"), maxLineBytes)
		if margin != nil {
			row = margin(len(rows)+1) + row
		}
		rows = append(rows, row)
	}
	return strings.Join(rows, "\n")
}

// factLines sets facts out in two columns, escaped, with a line feed after each.
func factLines(facts []fact) string {
	width := len("reproduce:")
	for _, f := range facts {
		width = max(width, min(utf8.RuneCountInString(printable.Line(f.Label))+1, maxLabelWidth))
	}
	var b strings.Builder
	for _, f := range facts {
		fmt.Fprintf(&b, "  %-*s %s\n", width, printable.Line(f.Label)+":", printable.Lines(f.Text, strings.Repeat(" ", width+3)))
	}
	return b.String()
}
