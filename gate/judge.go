package gate

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A dispute is a finding in the making.
type dispute struct {
	kind    Kind
	stage   Stage
	summary string
	failure Failure
	groups  [][]int
	// dissents are the differences between two sides that make it up. It is
	// accepted if they all are.
	dissents []dissent
	// covers are the indexes of the comparisons that it counts against.
	covers []int
}

// A dissent is how two sides differ. The fields are those of a [Finding].
type dissent struct {
	sides       [2]int
	output      Output
	at, want    string
	left, right string
	beforeCrash string
}

// finding returns d as it is reported, led by its first dissent.
func (d *dispute) finding(r roster) Finding {
	lead := d.dissents[0]
	f := Finding{
		Kind:        d.kind,
		Stage:       d.stage,
		Summary:     d.summary,
		Failure:     d.failure,
		At:          lead.at,
		Want:        lead.want,
		Left:        lead.left,
		Right:       lead.right,
		Outputs:     []Output{lead.output},
		BeforeCrash: lead.beforeCrash,
	}
	if !r.named {
		return f
	}
	f.Between = r.namesOfPair(lead.sides)
	for _, group := range d.groups {
		f.Groups = append(f.Groups, r.namesOf(group))
	}
	for _, each := range d.dissents {
		f.Dissents = append(f.Dissents, Dissent{Sides: r.namesOfPair(each.sides), Output: each.output, BeforeCrash: each.beforeCrash})
	}
	return f
}

// judge makes one comparison for each stage and each law. Those that a dispute
// covers are left as agreed, for the caller to settle. Two sides are present.
func (r *rules) judge(attempts round) (comparisons []comparison, disputes []dispute) {
	comparisons = r.all(agreed)
	answered := attempts.where((*attempt).answered)
	if attempts.any((*attempt).brokeDown) {
		disputes = append(disputes, r.breakdown(attempts, answered, comparisons))
	}
	if len(answered) < 2 {
		return comparisons, disputes
	}
	add := func(d *dispute, comparison int) {
		if d != nil {
			d.covers = []int{comparison}
			disputes = append(disputes, *d)
		}
	}
	for i, stage := range r.judged {
		sides := r.having(stage, attempts, answered)
		if len(sides) < 2 {
			comparisons[i].outcome = waived
		}
		add(r.difference(stage, attempts, sides), i)
	}
	if len(r.laws) > 0 {
		twins := twinsAmong(attempts, answered)
		for i, law := range r.laws {
			add(r.breach(law, attempts, answered, twins), len(r.judged)+i)
		}
	}
	return comparisons, disputes
}

// having returns those of some sides that have a stage to compare.
func (r *rules) having(stage Stage, attempts round, sides []int) []int {
	lacks := func(side int) bool { return !r.has(&attempts[side], stage) }
	if !slices.ContainsFunc(sides, lacks) {
		return sides
	}
	return slices.DeleteFunc(slices.Clone(sides), lacks)
}

func (r *rules) has(a *attempt, stage Stage) bool {
	if a.uncompiled {
		return stage == r.compileStage
	}
	_, has := a.exact[stage]
	return has || !r.sparse
}

// agree reports whether two texts of a stage, which have been through its policy, agree.
func (r *rules) agree(stage Stage, a, b []byte) bool {
	return bytes.Equal(a, r.terms.align(stage, a, b))
}

// alike reports whether two sides did the same in all that is judged. No two
// breakdowns are an agreement, but for grouping they are alike if of one kind.
func (r *rules) alike(a, b *attempt) bool {
	if !a.answered() || !b.answered() {
		return a.conduct() == b.conduct()
	}
	return !slices.ContainsFunc(r.judged, func(stage Stage) bool {
		return r.has(a, stage) && r.has(b, stage) && !r.agree(stage, a.exact[stage], b.exact[stage])
	})
}

// difference compares what some sides wrote in a stage. It returns nil if they agree.
func (r *rules) difference(stage Stage, attempts round, sides []int) *dispute {
	alike := func(a, b int) bool { return r.agree(stage, attempts[a].exact[stage], attempts[b].exact[stage]) }
	pairs := dissenting(sides, alike)
	if len(pairs) == 0 {
		return nil
	}
	d := &dispute{kind: Difference, stage: stage, groups: partition(sides, alike)}
	d.summary = r.oddOneOut(d.groups)
	for _, pair := range pairs {
		d.dissents = append(d.dissents, r.dissentIn(stage, attempts, pair))
	}
	if stage == r.compileStage {
		d.summary = r.roster.phrase(attempts.where(func(a *attempt) bool { return a.uncompiled })...) + " did not compile it"
	}
	return d
}

// oddOneOut says who differs from whom.
func (r *rules) oddOneOut(groups [][]int) string {
	if r.roster.isPair() {
		return "the sides differ"
	}
	if len(groups[0]) == 1 {
		return r.roster.phrase(slices.Concat(groups...)...) + " differ"
	}
	odd := slices.Concat(groups[1:]...)
	return r.roster.phrase(odd...) + verb(odd, " differs from ", " differ from ") + r.roster.phrase(groups[0]...)
}

func (r *rules) dissentIn(stage Stage, attempts round, pair [2]int) dissent {
	a, b := &attempts[pair[0]], &attempts[pair[1]]
	left := a.seen[stage]
	right := r.terms.align(stage, left, b.seen[stage])
	d := dissent{sides: pair, output: newOutput(stage, left, right)}
	if stage == r.compileStage {
		d.left = r.compilation(a)
		d.right = r.compilation(b)
		return d
	}
	d.at, d.left, d.right = FirstDifference(left, right)
	if d.at == "" {
		// One side wrote the directory where the other wrote the mark itself.
		d.at, d.left, d.right = FirstDifference(a.exact[stage], b.exact[stage])
	}
	return d
}

// compilation says whether a side compiled the case, in the compiler's words if it did not.
func (r *rules) compilation(a *attempt) string {
	switch {
	case !a.uncompiled:
		return "compiled it"
	case r.complaint == nil:
		return "did not compile it"
	}
	return strings.TrimSuffix("did not compile it: "+r.complaint(a.whole), ": ")
}

// breakdown counts every comparison against the sides that gave no answer.
func (r *rules) breakdown(attempts round, answered []int, comparisons []comparison) dispute {
	broken := attempts.where((*attempt).brokeDown)
	d := dispute{kind: Breakdown, stage: comparisons[0].stage, failure: attempts[broken[0]].failure()}
	if d.stage == r.compileStage && len(comparisons) > 1 {
		d.stage = comparisons[1].stage // it may well have compiled
	}
	if attempts.any((*attempt).timedOut) {
		d.failure = Hung
	}
	for i := range comparisons {
		d.covers = append(d.covers, i)
	}
	alike := func(a, b int) bool { return r.alike(&attempts[a], &attempts[b]) }
	d.groups = partition(attempts.present(), alike)

	var clauses []string
	for _, group := range partition(broken, alike) {
		clauses = append(clauses, r.roster.phrase(group...)+" "+attempts[group[0]].conduct())
	}
	d.summary = strings.Join(clauses, ", and ")
	witness := slices.Concat(answered, broken)[0]
	if len(answered) == 0 {
		d.kind = Inconclusive
		d.summary = "no side answered"
		if r.roster.isPair() {
			d.summary = "neither side answered"
		}
	}
	// Under the trial's first stage, so that it is the same whichever are judged.
	stage := slices.Concat(r.observed, []Stage{d.stage})[0]
	for _, side := range broken {
		if side == witness {
			continue
		}
		pair := [2]int{min(side, witness), max(side, witness)}
		a, b := &attempts[pair[0]], &attempts[pair[1]]
		d.dissents = append(d.dissents, dissent{
			sides:       pair,
			output:      newOutput(stage, a.wrote(r.observed), b.wrote(r.observed)),
			left:        a.account(),
			right:       b.account(),
			beforeCrash: attempts[side].beforeCrash(stage),
		})
	}
	return d
}

// twinsAmong returns, for each of some sides, the first of them that wrote just
// the same. A law need not be checked of both.
func twinsAmong(attempts round, sides []int) []int {
	twins := make([]int, len(attempts))
	for _, side := range sides {
		twins[side] = sides[slices.IndexFunc(sides, func(other int) bool {
			return other == side || maps.EqualFunc(attempts[other].seen, attempts[side].seen, bytes.Equal)
		})]
	}
	return twins
}

// breach checks a law of some sides. It returns nil if they all keep it.
func (r *rules) breach(law Law, attempts round, sides, twins []int) *dispute {
	breaches := make([]*Breach, len(attempts))
	var breakers []int
	for _, side := range sides {
		if twins[side] == side {
			breaches[side] = law.Check(attempts[side].seen)
		} else {
			breaches[side] = breaches[twins[side]]
		}
		if breaches[side] != nil {
			breakers = append(breakers, side)
		}
	}
	if len(breakers) == 0 {
		return nil
	}
	d := &dispute{
		kind:    Breached,
		stage:   law.Stage,
		summary: r.roster.phrase(breakers...) + verb(breakers, " breaks", " break") + " the rule that " + law.Name,
	}
	first := breaches[breakers[0]]
	d.groups = partition(sides, func(a, b int) bool { return breaches[a].beside(first) == breaches[b].beside(first) })
	for _, side := range sides[1:] {
		a, b := breaches[sides[0]], breaches[side]
		shown := cmp.Or(a, b)
		if shown == nil {
			continue
		}
		left, right := a.beside(shown), b.beside(shown)
		d.dissents = append(d.dissents, dissent{
			sides:  [2]int{sides[0], side},
			output: newOutput(law.Stage, []byte(left), []byte(right)),
			at:     shown.At,
			want:   shown.Want,
			left:   left,
			right:  right,
		})
	}
	return d
}

// beside says what a side had, for a finding that is about the breach shown.
// b is nil if the side kept the law.
func (b *Breach) beside(shown *Breach) string {
	switch {
	case b == nil:
		return "(as wanted)"
	case b.At != shown.At:
		return fmt.Sprintf("%s at %s, for %s", b.Got, b.At, b.Want)
	}
	return b.Got
}
