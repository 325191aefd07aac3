package gate

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// An attempt is what came of putting a trial to one side.
type attempt struct {
	exact     Observation // what is compared: masked, and cut down by the policies
	seen      Observation // exact, with RootMark for the directory
	whole     Observation // seen, before the policies
	breakdown error       // set instead, if the side gave no answer
}

func (a attempt) waived() bool   { return errors.Is(a.breakdown, ErrWaived) }
func (a attempt) timedOut() bool { return errors.Is(a.breakdown, ErrTimedOut) }

// ranAway reports whether the side had to be stopped.
func (a attempt) ranAway() bool {
	return a.timedOut() || errors.Is(a.breakdown, ErrGarbled) || errors.Is(a.breakdown, ErrGreedy)
}

// failure says how the side broke down. It is "" if the side answered.
func (a attempt) failure() Failure {
	switch {
	case a.breakdown == nil:
		return ""
	case a.timedOut():
		return Hung
	case errors.Is(a.breakdown, ErrGarbled):
		return Garbled
	case errors.Is(a.breakdown, ErrGreedy):
		return Greedy
	}
	return Crashed
}

// conduct says in a word or two what the side did. It leaves out details, such
// as a crash report's addresses, that change from run to run.
func (a attempt) conduct() string { return cmp.Or(string(a.failure()), "answered") }

// account is conduct with the details.
func (a attempt) account() string {
	if a.breakdown != nil {
		return a.breakdown.Error()
	}
	return a.conduct()
}

// wrote returns all that is compared in some stages, or else the side's conduct.
func (a attempt) wrote(stages []Stage) (text []byte) {
	if a.breakdown != nil {
		return []byte("(" + a.conduct() + ")")
	}
	for _, stage := range stages {
		text = append(text, a.seen[stage]...)
	}
	return text
}

// rules are the parts of a trial that a check has been asked to judge.
type rules struct {
	stages   []Stage
	laws     []Law
	observed []Stage // every stage of the trial, judged or not
}

func (cfg *Config[R]) judges(stage Stage) bool {
	return slices.Contains(cfg.Stages, stage) && cfg.Policies[stage] != Ignored
}

func (cfg *Config[R]) rulesFor(trial Trial[R]) rules {
	r := rules{observed: trial.Stages}
	for _, stage := range trial.Stages {
		if cfg.judges(stage) {
			r.stages = append(r.stages, stage)
		}
	}
	for _, law := range trial.Laws {
		if cfg.judges(law.Stage) {
			r.laws = append(r.laws, law)
		}
	}
	return r
}

func (r rules) empty() bool { return len(r.stages)+len(r.laws) == 0 }

// all gives every comparison the same outcome.
func (r rules) all(o outcome) (comparisons []comparison) {
	for _, stage := range r.stages {
		comparisons = append(comparisons, comparison{stage, o})
	}
	for _, law := range r.laws {
		comparisons = append(comparisons, comparison{law.Stage, o})
	}
	return comparisons
}

// judge makes one comparison for each stage and each law.
func (r rules) judge(both [2]attempt) (comparisons []comparison, findings []Finding) {
	if both[left].breakdown != nil || both[right].breakdown != nil {
		return r.judgeBreakdown(both)
	}
	record := func(stage Stage, f *Finding) {
		if f == nil {
			comparisons = append(comparisons, comparison{stage, agreed})
			return
		}
		f.Stage = stage
		comparisons = append(comparisons, comparison{stage, differed})
		findings = append(findings, *f)
	}
	for _, stage := range r.stages {
		record(stage, compare(stage, both[left], both[right]))
	}
	same := maps.EqualFunc(both[left].seen, both[right].seen, bytes.Equal)
	for _, law := range r.laws {
		breach := law.Check(both[left].seen)
		breaches := [2]*Breach{breach, breach}
		if !same {
			breaches[right] = law.Check(both[right].seen)
		}
		record(law.Stage, breachOf(law, breaches))
	}
	return comparisons, findings
}

// judgeBreakdown counts every comparison against the sides, in one finding.
func (r rules) judgeBreakdown(both [2]attempt) ([]comparison, []Finding) {
	f := Finding{Kind: Breakdown, Left: both[left].account(), Right: both[right].account()}
	f.Failure = cmp.Or(both[left].failure(), both[right].failure())
	if both[right].timedOut() {
		f.Failure = Hung
	}
	outcome := differed
	switch {
	case both[left].breakdown == nil:
		f.Summary = "the right side " + both[right].conduct()
	case both[right].breakdown == nil:
		f.Summary = "the left side " + both[left].conduct()
	default:
		f.Kind, f.Summary, outcome = Inconclusive, "neither side answered", undecided
	}
	comparisons := r.all(outcome)
	f.Stage = comparisons[0].stage
	// Under the trial's first stage, so that it is the same whichever are judged.
	first := slices.Concat(r.observed, []Stage{f.Stage})[0]
	f.Outputs = []Output{newOutput(first, both[left].wrote(r.observed), both[right].wrote(r.observed))}
	return comparisons, []Finding{f}
}

func compare(stage Stage, l, r attempt) *Finding {
	if bytes.Equal(l.exact[stage], r.exact[stage]) {
		return nil
	}
	f := &Finding{Kind: Difference, Summary: "the sides differ", Outputs: []Output{newOutput(stage, l.seen[stage], r.seen[stage])}}
	if f.At, f.Left, f.Right = FirstDifference(l.seen[stage], r.seen[stage]); f.At == "" {
		// One side wrote the directory where the other wrote the mark itself.
		f.At, f.Left, f.Right = FirstDifference(l.exact[stage], r.exact[stage])
	}
	return f
}

func breachOf(law Law, breaches [2]*Breach) *Finding {
	first, who := breaches[left], "both sides break"
	switch {
	case first == nil && breaches[right] == nil:
		return nil
	case first == nil:
		first, who = breaches[right], "the right side breaks"
	case breaches[right] == nil:
		who = "the left side breaks"
	}
	got := func(b *Breach) string {
		switch {
		case b == nil:
			return "(as wanted)"
		case b.At != first.At:
			return fmt.Sprintf("%s at %s, for %s", b.Got, b.At, b.Want)
		}
		return b.Got
	}
	return &Finding{
		Kind:    Breached,
		Summary: who + " the rule that " + law.Name,
		At:      first.At,
		Want:    first.Want,
		Left:    got(breaches[left]),
		Right:   got(breaches[right]),
		Outputs: []Output{newOutput(law.Stage, []byte(got(breaches[left])), []byte(got(breaches[right])))},
	}
}

// confirm returns the findings of the first attempts if each side repeated
// itself in the second. Otherwise the first finding stands for them all, as flaky.
func confirm(findings []Finding, stages []Stage, first, second [2]attempt) []Finding {
	for side, name := range sideNames {
		if again := change(stages, first[side], second[side]); again != "" {
			f := findings[0]
			f.Kind, f.Summary, f.Again = Flaky, "the "+name+" side differs from itself", again
			return []Finding{f}
		}
	}
	return findings
}

// change describes how a side's second attempt differs from its first, if it does.
func change(stages []Stage, first, second attempt) string {
	if first.conduct() != second.conduct() {
		return "the second time it " + second.account()
	}
	for _, stage := range stages {
		if at, was, is := FirstDifference(first.seen[stage], second.seen[stage]); at != "" {
			return fmt.Sprintf("in the %s, at %s, it wrote %s and then %s", stage, at, was, is)
		}
	}
	return ""
}
