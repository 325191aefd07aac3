package reports

import (
	"fmt"
	"strings"

	"lockstep/gate"
	"lockstep/internal/sys/printable"
)

// How much of a text the formats of limited room show.
const (
	maxProgramLines = 40
	maxContextLines = 8
	maxDiffLines    = 30
	maxLineBytes    = 160
)

// findingFacts says where a finding is, and what each side had there.
func findingFacts(f gate.Finding) []fact {
	stage := string(f.Stage)
	if f.Trial != "" {
		stage += " (" + f.Trial + ")"
	}
	facts := []fact{{"case", f.Case}, {"stage", stage}, {"at", f.At}, {"wanted", f.Want}, {"left", f.Left}, {"right", f.Right}, {"again", f.Again}}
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
	return "this is no longer the difference that was accepted; mend the side, or accept it anew"
}

// contextFacts gives the start of what the sides wrote in the other stages that
// a finding shows, such as standard error.
func contextFacts(f gate.Finding) (facts []fact) {
	for _, o := range f.Outputs[min(1, len(f.Outputs)):] {
		quote := func(side, text string) string {
			return excerpt(text, maxContextLines, func(int) string { return side + " | " })
		}
		text := quote("both ", o.Left)
		if o.Left != o.Right {
			text = joined("\n", quote("left ", o.Left), quote("right", o.Right))
		}
		facts = append(facts, fact{string(o.Stage), text})
	}
	return nonEmpty(facts...)
}

// caseFacts gives what the findings of one case have in common.
func caseFacts(f gate.Finding) []fact {
	return nonEmpty(programFact(f), fact{"reproduce", f.Reproduce})
}

func programFact(f gate.Finding) fact {
	return fact{"program", excerpt(f.Program, maxProgramLines, func(line int) string { return fmt.Sprintf("%2d | ", line) })}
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
	var b strings.Builder
	for _, f := range facts {
		fmt.Fprintf(&b, "  %-10s %s\n", printable.Line(f.Label)+":", printable.Lines(f.Text, strings.Repeat(" ", 13)))
	}
	return b.String()
}
