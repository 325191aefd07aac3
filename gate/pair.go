package gate

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"lockstep/internal/sys/printable"
)

// The sides, as indexes.
const (
	left = iota
	right
)

var sideNames = [2]string{left: "left", right: "right"}

// maxProgram is how many bytes of its program a finding keeps.
const maxProgram = 64 << 10

// A Pair judges one case at a time, with a directory and a session of each side
// that it keeps from case to case. [Check] uses one for each job.
type Pair[R any] struct {
	cfg      Config[R]
	masks    maskSet
	scratch  string
	layout                 // inside scratch, so that a stray ".." stays there too
	sessions [2]Session[R] // nil until started, and after a breakdown
	watchdog watchdog
}

// NewPair returns a Pair of cfg's sides, which it starts when it needs them.
func NewPair[R any](cfg Config[R]) (*Pair[R], error) {
	scratch, err := makeScratch()
	if err != nil {
		return nil, err
	}
	if cfg.Timeout == 0 {
		cfg.Timeout = DefaultTimeout
	}
	return &Pair[R]{cfg: cfg, masks: newMaskSet(cfg.Masks), scratch: scratch, layout: layout{dir: filepath.Join(scratch, "case")}}, nil
}

// Close ends the sides and removes the directory. An error means that a side
// misbehaved outside any trial.
func (p *Pair[R]) Close() error {
	defer os.RemoveAll(p.scratch)
	var errs []error
	for side, name := range sideNames {
		if err := p.close(side); err != nil {
			errs = append(errs, fmt.Errorf("the %s side %w", name, err))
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
	partial     bool // some trial was not judged in full
	masked      maskUses

	accepted, unmet []Acceptance // the case's acceptances that have been met, and the rest
}

// judgeCase fills in j.
func (p *Pair[R]) judgeCase(ctx context.Context, c *Case[R], j *judgement) error {
	defer p.watchdog.release()
	j.masked, j.unmet = maskUses{}, slices.Clone(p.cfg.Accepted[c.ID])
	if err := p.judge(ctx, c, c.Trials, j); err != nil {
		return err
	}
	for _, f := range j.outdated(p.cfg.judges) {
		j.findings = append(j.findings, p.complete(f, c, f.Trial))
	}
	return nil
}

// judge adds the trials of c, and those that follow from them, to j.
func (p *Pair[R]) judge(ctx context.Context, c *Case[R], trials []Trial[R], j *judgement) error {
	for _, trial := range trials {
		rules := p.cfg.rulesFor(trial)
		if j.hung || j.probing && len(j.findings) > 0 || rules.empty() {
			continue
		}
		first, err := p.observeFirst(ctx, c, trial, j.masked)
		if err != nil {
			return err
		}
		if first[left].waived() || first[right].waived() {
			j.comparisons, j.partial = append(j.comparisons, rules.all(waived)...), true
			continue
		}
		comparisons, findings := rules.judge(first)
		agree, answered := len(findings) == 0, first[left].breakdown == nil && first[right].breakdown == nil
		findings = j.accept(trial.Name, comparisons, findings)
		j.comparisons = append(j.comparisons, comparisons...)
		j.hung = len(findings) > 0 && (first[left].timedOut() || first[right].timedOut())
		j.ran = j.ran || trial.Ending != nil
		j.lively = j.lively || !answered || p.cfg.Lively == nil || p.cfg.Lively(first[left].whole, first[right].whole)
		j.partial = j.partial || len(findings) > 0 && (!answered || trial.Then != nil)

		if agree {
			if trial.Ending != nil {
				j.ending = trial.Ending(first[left].seen)
			}
			if trial.Then != nil {
				if err := p.judge(ctx, c, trial.Then(first[left].seen), j); err != nil {
					return err
				}
			}
		}
		if len(findings) > 0 && !j.probing {
			// Fresh processes, so that nothing left over from another case has a part.
			p.close(left)
			p.close(right)
			second, err := p.observeBoth(ctx, c, trial, maskUses{}, p.cfg.Timeout)
			if err != nil {
				return err
			}
			findings = confirm(findings, trial.Stages, first, second)
		}
		for _, f := range findings {
			f.Outputs = append(f.Outputs, p.context(f, first)...)
			j.findings = append(j.findings, p.complete(f, c, trial.Name))
		}
	}
	return nil
}

// context returns what the sides wrote that is not part of f, and may explain it.
func (p *Pair[R]) context(f Finding, both [2]attempt) (outputs []Output) {
	for _, stage := range p.cfg.Context {
		if o := newOutput(stage, both[left].whole[stage], both[right].whole[stage]); o.Left+o.Right != "" && o != f.Outputs[0] {
			outputs = append(outputs, o)
		}
	}
	return outputs
}

// complete says where f was found.
func (p *Pair[R]) complete(f Finding, c *Case[R], trial string) Finding {
	f.Case, f.Trial = c.ID, trial
	f.Program = printable.Clip(string(c.Program), maxProgram)
	f.ID = findingID(f)
	if p.cfg.Reproduce != nil {
		f.Reproduce = p.cfg.Reproduce(c.ID)
	}
	return f
}

// observeFirst is observeBoth with the Config's Patience.
func (p *Pair[R]) observeFirst(ctx context.Context, c *Case[R], trial Trial[R], uses maskUses) ([2]attempt, error) {
	if p.cfg.Patience > 0 {
		both, err := p.observeBoth(ctx, c, trial, uses, min(p.cfg.Patience, p.cfg.Timeout))
		if both[left].ranAway() && both[right].ranAway() {
			both[left].breakdown = ErrWaived
			return both, err
		} else if !both[left].timedOut() && !both[right].timedOut() {
			return both, err
		}
	}
	return p.observeBoth(ctx, c, trial, uses, p.cfg.Timeout)
}

func (p *Pair[R]) observeBoth(ctx context.Context, c *Case[R], trial Trial[R], uses maskUses, timeout time.Duration) (both [2]attempt, err error) {
	if request, ok := any(&trial.Request).(Preparer); ok {
		request.Prepare(p.dir)
	}
	for side := range both {
		if both[side], err = p.observe(ctx, side, c, trial, uses, timeout); err != nil || both[side].waived() {
			break
		}
	}
	return both, err
}

// observe puts a trial to one side. A side's breakdown is part of the attempt;
// an error is the gate's own.
func (p *Pair[R]) observe(ctx context.Context, side int, c *Case[R], trial Trial[R], uses maskUses, timeout time.Duration) (attempt, error) {
	if err := p.start(ctx, side); err != nil {
		return attempt{}, err
	}
	if err := p.hold(c.Files); err != nil {
		return attempt{}, fmt.Errorf("laying out the files of %s: %w", c.ID, err)
	}
	seen, err := p.sessions[side].Observe(p.watchdog.start(ctx, timeout), p.dir, trial.Request)
	late := p.watchdog.stop()
	if ctx.Err() != nil {
		return attempt{}, ctx.Err()
	}
	if errors.Is(err, ErrWaived) {
		return attempt{breakdown: err}, nil
	}
	if err != nil {
		if late {
			err = fmt.Errorf("%w after %v", ErrTimedOut, timeout)
		}
		p.close(side)
		return attempt{breakdown: err}, nil
	}
	p.masks.apply(seen, p.dir, uses)
	a := attempt{exact: seen, whole: markRoot(seen, p.dir)}
	if marker, ok := any(&trial.Request).(Marker); ok {
		marker.Mark(a.whole, p.dir)
	}
	a.seen = a.whole
	if len(p.cfg.Policies) > 0 {
		a.seen = maps.Clone(a.whole)
		for stage, policy := range p.cfg.Policies {
			a.exact[stage], a.seen[stage] = policy.apply(a.exact[stage]), policy.apply(a.seen[stage])
		}
	}
	return a, nil
}

// start starts a side, unless it is waiting already.
func (p *Pair[R]) start(ctx context.Context, side int) error {
	if p.sessions[side] != nil {
		return nil
	}
	timed, cancel := context.WithTimeout(ctx, p.cfg.Timeout)
	defer cancel()
	session, err := [...]Side[R]{p.cfg.Left, p.cfg.Right}[side].Start(timed)
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("the %s side did not start within %v", sideNames[side], p.cfg.Timeout)
	}
	if err != nil {
		return fmt.Errorf("the %s side did not start: %w", sideNames[side], err)
	}
	p.sessions[side] = session
	return nil
}

func (p *Pair[R]) close(side int) error {
	session := p.sessions[side]
	if session == nil {
		return nil
	}
	p.sessions[side] = nil
	return session.Close()
}
