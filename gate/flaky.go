package gate

import (
	"context"
	"fmt"
	"slices"
)

// A wobble is how a side differed from itself.
type wobble struct {
	side  int
	stage Stage
	how   string
	round round // in which it did
}

// repeat puts a trial to the sides again, as often as is asked for and at least
// once if there is something to confirm. It returns nil if each repeated itself.
func (p *Pair[R]) repeat(ctx context.Context, t *task[R], first round, confirming bool) (*wobble, error) {
	runs := p.cfg.Repeat
	if confirming {
		runs = max(runs, 2)
		// Fresh processes, so that nothing left over from another case has a part.
		for side := range p.sessions {
			p.close(side)
		}
	}
	for run := 2; run <= runs; run++ {
		again, err := p.observeAll(ctx, t, maskUses{}, t.terms.Timeout)
		if err != nil {
			return nil, err
		}
		for side := range first {
			if stage, how := t.change(&first[side], &again[side], run); how != "" {
				return &wobble{side, stage, how, again}, nil
			}
		}
		if again.any((*attempt).timedOut) {
			break // a hang that has been seen twice is not worth more waiting
		}
	}
	return nil, nil
}

// change describes how a side's later attempt differs from its first, if it does.
func (r *rules) change(first, later *attempt, run int) (Stage, string) {
	if first.conduct() != later.conduct() {
		if run == 2 {
			return "", "the second time it " + later.account()
		}
		return "", fmt.Sprintf("in run %d it %s", run, later.account())
	}
	stages := slices.Concat(r.observed, r.judged)
	if !first.answered() {
		stages = stages[:min(1, len(r.observed))] // only what an acceptance would pin
	}
	for _, stage := range stages {
		was := first.seen[stage]
		if at, left, right := FirstDifference(was, r.terms.align(stage, was, later.seen[stage])); at != "" {
			return stage, fmt.Sprintf("in the %s, at %s, it wrote %s and then %s", stage, at, left, right)
		}
	}
	return "", ""
}

// flaky returns the one dispute that stands for a trial in which a side wobbled.
// It shows the first dispute that there was, or else the first in the later round.
func (r *rules) flaky(w *wobble, first round, disputes []dispute) dispute {
	if len(disputes) == 0 && len(w.round.present()) >= 2 {
		_, disputes = r.judge(w.round)
	}
	if len(disputes) == 0 { // the sides changed together
		disputes = []dispute{r.agreement(w, first)}
	}
	d := disputes[0]
	d.kind = Flaky
	d.summary = r.roster.phrase(w.side) + " differs from itself"
	return d
}

// agreement returns a dispute that shows what the sides first agreed on.
func (r *rules) agreement(w *wobble, first round) dispute {
	comparisons := r.all(agreed)
	i := max(0, slices.IndexFunc(comparisons, func(c comparison) bool { return c.stage == w.stage }))
	stage := comparisons[i].stage
	sides := first.present()
	output := newOutput(stage, first[sides[0]].seen[stage], first[sides[1]].seen[stage])
	return dispute{
		stage:    stage,
		groups:   [][]int{sides},
		dissents: []dissent{{sides: [2]int(sides), output: output}},
		covers:   []int{i},
	}
}
