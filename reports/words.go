package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lockstep/gate"
)

// This file and its neighbours finding.go, caveats.go and evidence.go hold the wording that
// the formats share. None of it is escaped: that is each format's own job.

// A fact is a text with a label.
type fact struct{ Label, Text string }

// nonEmpty returns the facts that have a text.
func nonEmpty(facts ...fact) []fact {
	return slices.DeleteFunc(facts, func(f fact) bool { return f.Text == "" })
}

// count returns "1 finding" or "2 findings".
func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func ifAny(format string, n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(format, n)
}

// joined is strings.Join without the empty parts.
func joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// capital returns s as the start of a sentence, if it starts with an ASCII letter.
func capital(s string) string {
	if s != "" && 'a' <= s[0] && s[0] <= 'z' {
		return strings.ToUpper(s[:1]) + s[1:]
	}
	return s
}

// first returns at most limit items, and how many it left out.
func first[T any](items []T, limit int) (shown []T, more int) {
	return items[:min(len(items), limit)], max(0, len(items)-limit)
}

// someOf lists at most limit names, as in "a, b, c and 2 more".
func someOf(names []string, limit int) string {
	shown, more := first(names, limit)
	return strings.Join(shown, ", ") + ifAny(" and %d more", more)
}

// title says what was done, as in "gate fuzz, seed 7, shard 2/4".
func title(r *gate.Result) string {
	parts := []string{joined(" ", "gate", r.Command)}
	if r.Seed != nil {
		parts = append(parts, fmt.Sprint("seed ", *r.Seed))
	}
	if r.Shard.Count > 1 {
		parts = append(parts, "shard "+r.Shard.String())
	}
	return strings.Join(parts, ", ")
}

func verdictLine(r *gate.Result) string { return joined(": ", string(r.Verdict), verdictReason(r)) }

// verdictReason says why a result is not green, or what is lacking from it.
func verdictReason(r *gate.Result) string {
	if r.Verdict == gate.Broken {
		return joined(": ", "could not judge", r.Reason)
	}
	var parts []string
	if n := len(r.Findings); n > 0 {
		parts = append(parts, count(n, "finding"))
	}
	if n := missed(r.Injections); n > 0 {
		parts = append(parts, count(n, "fault")+" not caught")
	}
	for _, s := range samples(r.Mutation) {
		if r.Verdict == gate.Red && s.Score() < s.Least {
			parts = append(parts, fmt.Sprintf("the %sscore is below %g%%", s.Prefix, s.Least))
		}
	}
	return joined("; ", append(parts, whyIncomplete(r))...)
}

// whyIncomplete says why a result is less than was asked for, if it is.
func whyIncomplete(r *gate.Result) string {
	if r.Complete {
		return r.Reason
	}
	return cmp.Or(r.Reason, "not every case was judged in full")
}

func sideFacts(r *gate.Result) (facts []fact) {
	for i, side := range r.Sides {
		text := joined(" ", side.Name, side.Version)
		if side.Command != "" && side.Command != text {
			text += " (" + side.Command + ")"
		}
		label := fmt.Sprint("side ", i+1)
		if len(r.Sides) <= 2 {
			label = [...]string{"left", "right"}[i]
		}
		facts = append(facts, fact{label, text})
	}
	return facts
}

// stageTitle names a stage at the start of a line. The stages of plain commands
// are not plural nouns, as the rest are.
func stageTitle(stage gate.Stage) string {
	switch stage {
	case "stdout":
		return "standard output"
	case "stderr":
		return "standard error"
	case "status":
		return "exit status"
	case "compile":
		return "compiling"
	}
	return "the " + string(stage)
}

// countFacts says how much was compared.
func countFacts(r *gate.Result) []fact {
	if r.Totals == (gate.Tally{}) {
		return nil
	}
	return []fact{{"compared", count(r.Cases, "case") + "; " + totalCounts(r.Totals)}, {"programs", programCounts(r.Programs)}}
}

func stageCounts(t gate.Tally) string {
	return fmt.Sprintf("%d compared, %d agree, %d differ%s", t.Comparisons, t.Agreements, t.Differences, rareCounts(t))
}

func totalCounts(t gate.Tally) string {
	return fmt.Sprintf("%d comparisons, %d agreements, %d differences%s", t.Comparisons, t.Agreements, t.Differences, rareCounts(t))
}

func rareCounts(t gate.Tally) string {
	return ifAny(", %d accepted", t.Accepted) + ifAny(", %d inconclusive", t.Inconclusive) + ifAny("; %d not compared", t.NotCompared)
}

func programCounts(p gate.Programs) string {
	counts := fmt.Sprintf("%d distinct; %d ran to their end, %d stopped with an error, %d refused%s",
		p.Distinct, p.OK, p.Stopped, p.Refused, ifAny(", %d unsettled", p.Unsettled))
	if p.Estimated {
		return "about " + counts
	}
	return counts
}

// programRemarks says what programCounts leaves out, a line for each thing.
func programRemarks(p gate.Programs) string {
	return joined("\n", ifAny("of those stopped, %d reached the step or size limit", p.AtLimit),
		ifAny("%d had a budget of their own", p.OwnBudget))
}

// maskCounts names the masks that never applied too, since they may be mistyped.
func maskCounts(masks []gate.MaskCount) string {
	var parts []string
	for _, m := range masks {
		parts = append(parts, m.Name+" "+count(m.Applied, "time"))
	}
	return strings.Join(parts, ", ")
}

// A note is a reason, and the differences that were accepted for it.
type note struct {
	Reason  string
	Entries []gate.Acceptance
}

// notesOf groups acceptances by their reason, in the order of the first of each.
func notesOf(accepted []gate.Acceptance) (notes []note) {
	index := map[string]int{}
	for _, a := range accepted {
		i, known := index[a.Reason]
		if !known {
			i = len(notes)
			notes = append(notes, note{Reason: a.Reason})
			index[a.Reason] = i
		}
		notes[i].Entries = append(notes[i].Entries, a)
	}
	return notes
}

// Extent says how much a note covers, as in "9 differences, in a, b, c and 2 more".
func (n note) Extent() string {
	var cases []string
	for _, a := range n.Entries {
		cases = append(cases, a.Case)
	}
	slices.Sort(cases)
	return count(len(n.Entries), "difference") + ", in " + someOf(slices.Compact(cases), 3)
}

// notesTitle names r's accepted differences. In a release they are the changes
// since the last one.
func notesTitle(r *gate.Result) string {
	if r.Release != nil {
		return "compatibility notes"
	}
	return "accepted differences"
}
