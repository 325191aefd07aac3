package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"lockstep/internal/sys/printable"
	"lockstep/internal/sys/scratch"
)

// How many bytes of its program and of its input a finding keeps.
const (
	maxProgram = 64 << 10
	maxInput   = 4 << 10
)

// A Pair judges one case at a time, with a directory and a session of each side
// that it keeps from case to case. [Check] uses one for each job. For all its
// name, it has as many sides as its Config.
type Pair[R any] struct {
	cfg      Config[R]
	roster   roster
	masks    maskSet
	scratch  *scratch.Dir
	layout                 // inside scratch, so that a stray ".." stays there too
	root     rootSpellings // of the layout's directory
	sessions []Session[R]  // each nil until started, and after a breakdown
	watchdog watchdog
}

// NewPair returns a Pair of cfg's sides, which it starts when it needs them.
func NewPair[R any](cfg Config[R]) (*Pair[R], error) {
	temp, err := scratch.New()
	if err != nil {
		return nil, err
	}
	cfg.Timeout = cmp.Or(cfg.Timeout, DefaultTimeout)
	dir := filepath.Join(temp.Path, "case")
	return &Pair[R]{
		cfg:      cfg,
		roster:   cfg.roster(),
		masks:    newMaskSet(cfg.Masks),
		scratch:  temp,
		layout:   layout{dir: dir},
		root:     spellRoot(dir),
		sessions: make([]Session[R], len(cfg.Sides())),
	}, nil
}

// Close ends the sides and removes the directory. An error means that a side
// misbehaved outside any trial.
func (p *Pair[R]) Close() error {
	defer p.scratch.Remove()
	var errs []error
	for side := range p.sessions {
		if err := p.close(side); err != nil {
			errs = append(errs, fmt.Errorf("%s %w", p.roster.phrase(side), err))
		}
	}
	return errors.Join(errs...)
}

// Judge returns the findings of a case, each confirmed on fresh processes. An
// error means that it could not be judged.
func (p *Pair[R]) Judge(ctx context.Context, c Case[R]) ([]Finding, error) {
	var j judgement
	err := p.judgeCase(ctx, &c, &j)
	return j.findings, err
}

// Probe is a quick Judge, for a search. It stops at the first finding, and does
// not confirm it.
func (p *Pair[R]) Probe(ctx context.Context, c Case[R]) (*Finding, error) {
	j := judgement{probing: true}
	if err := p.judgeCase(ctx, &c, &j); err != nil || len(j.findings) == 0 {
		return nil, err
	}
	return &j.findings[0], nil
}

// A judgement is what one case adds to a result.
type judgement struct {
	probing bool

	comparisons []comparison
	findings    []Finding
	ran         bool // the case has a trial that gives an ending
	ending      Ending
	hung        bool
	lively      bool
	partial     bool  // some trial was not judged in full
	absent      []int // the sides that were excused from some trial
	masked      maskUses
	loosened    []string // a name for each comparison that a loosening saved
	remarks     []string
	pairings    []Pairing
	sighting    *sighting // for a Suite
	account     Account   // if the Config has Judged

	accepted, unmet []Acceptance // the case's acceptances that have been met, and the rest
}

// judgeCase fills in j.
func (p *Pair[R]) judgeCase(ctx context.Context, c *Case[R], j *judgement) error {
	defer p.watchdog.release()
	if c.Skip != "" {
		return nil
	}
	j.masked = maskUses{}
	j.unmet = slices.Clone(p.cfg.Accepted[c.ID])
	if err := p.judgeTrials(ctx, c, c.Trials, j); err != nil {
		return err
	}
	terms := p.cfg.termsOf(c)
	for _, f := range j.outdated(p.roster, func(stage Stage) bool { return p.cfg.judges(terms, stage) }) {
		j.findings = append(j.findings, p.complete(f, c, f.Trial))
	}
	return nil
}

// judgeTrials adds trials of c, and those that follow from them, to j.
func (p *Pair[R]) judgeTrials(ctx context.Context, c *Case[R], trials []Trial[R], j *judgement) error {
	for _, trial := range trials {
		if j.hung || j.probing && len(j.findings) > 0 {
			break
		}
		if t := p.newTask(c, trial); !t.empty() {
			if err := p.judgeTrial(ctx, t, j); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *Pair[R]) judgeTrial(ctx context.Context, t *task[R], j *judgement) error {
	first, err := p.observeFirst(ctx, t, j.masked)
	if err != nil {
		return err
	}
	if p.cfg.Judged != nil {
		j.account.add(first)
	}
	if t.Optional && len(first.present()) < 2 { // the rest of the case is still judged in full
		j.comparisons = append(j.comparisons, t.all(waived)...)
		return nil
	}
	j.absent = append(j.absent, first.where((*attempt).waived)...)
	if len(first.present()) < 2 {
		j.comparisons = append(j.comparisons, t.all(waived)...)
		j.partial = true
		return nil
	}
	comparisons, disputes := t.judge(first)
	unanimous := len(disputes) == 0
	j.account.Differed = j.account.Differed || !unanimous
	disputes = j.accept(p.roster, t.Name, comparisons, disputes)
	p.note(t, first, j)
	j.hung = len(disputes) > 0 && first.any((*attempt).timedOut)
	j.partial = j.partial || len(disputes) > 0 && (first.any((*attempt).brokeDown) || t.Then != nil)

	var w *wobble
	if !j.probing {
		w, err = p.repeat(ctx, t, first, len(disputes) > 0)
		if err != nil {
			return err
		}
	}
	countAgainst(comparisons, disputes)
	if w != nil {
		disputes = []dispute{t.flaky(w, first, disputes)}
		countAgainst(comparisons, disputes)
	}
	j.comparisons = append(j.comparisons, comparisons...)
	for _, d := range disputes {
		f := d.finding(p.roster)
		f.Outputs = append(f.Outputs, p.context(d.dissents[0], first)...)
		if w != nil {
			f.Again = w.how
		}
		j.findings = append(j.findings, p.complete(f, t.c, t.Name))
	}
	if !unanimous || w != nil {
		return nil
	}
	if t.Ending != nil {
		j.ending = agreedEnding(t.Ending, first)
	}
	if t.Then != nil {
		return p.judgeTrials(ctx, t.c, t.Then(first[first.present()[0]].seen), j)
	}
	return nil
}

// countAgainst gives the comparisons that disputes cover their outcome. One that
// was undecided stays so.
func countAgainst(comparisons []comparison, disputes []dispute) {
	for _, d := range disputes {
		for _, i := range d.covers {
			if d.kind == Inconclusive {
				comparisons[i].outcome = undecided
			} else if comparisons[i].outcome != undecided {
				comparisons[i].outcome = differed
			}
		}
	}
}

// agreedEnding returns how the program ended on sides that agree. Not every side can tell.
func agreedEnding(ending func(Observation) Ending, attempts round) Ending {
	for _, side := range attempts.present() {
		if e := ending(attempts[side].seen); e != Unsettled {
			return e
		}
	}
	return Unsettled
}

// note adds to j what a round tells apart from its verdict.
func (p *Pair[R]) note(t *task[R], attempts round, j *judgement) {
	j.ran = j.ran || t.Ending != nil
	j.lively = j.lively || p.lively(attempts)
	j.loosened = append(j.loosened, t.loosenings(attempts, p.cfg.Policies)...)
	if t.unfiltered != "" {
		j.remarks = append(j.remarks, filterName(t.unfiltered)+" failed, so the bytes were compared")
	}
	if !p.roster.isPair() {
		j.pairings = t.pair(j.pairings, attempts)
	}
	if p.cfg.Suite != nil && t.Ending != nil && j.sighting == nil {
		j.sighting = p.sight(t, attempts)
	}
}

func (p *Pair[R]) lively(attempts round) bool {
	if p.cfg.Lively == nil || attempts.any((*attempt).brokeDown) {
		return true
	}
	sides := attempts.present()
	return slices.ContainsFunc(sides[1:], func(side int) bool {
		return p.cfg.Lively(attempts[sides[0]].whole, attempts[side].whole)
	})
}

// context returns what two sides wrote that is no part of their dissent, and may explain it.
func (p *Pair[R]) context(d dissent, attempts round) (outputs []Output) {
	a, b := &attempts[d.sides[0]], &attempts[d.sides[1]]
	for _, stage := range p.cfg.Context {
		o := newOutput(stage, a.context(stage), b.context(stage))
		if o.Left+o.Right != "" && o != d.output {
			outputs = append(outputs, o)
		}
	}
	return outputs
}

// complete says where f was found.
func (p *Pair[R]) complete(f Finding, c *Case[R], trial string) Finding {
	f.Case = c.ID
	f.Trial = trial
	f.Location = c.Location
	f.Program = printable.Clip(string(c.Program), maxProgram)
	f.Input = printable.Clip(string(c.Input), maxInput)
	f.ID = findingID(f)
	if p.cfg.Reproduce != nil {
		f.Reproduce = p.cfg.Reproduce(c.ID)
	}
	return f
}
