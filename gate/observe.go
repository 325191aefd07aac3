package gate

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
)

// compiled is what a side writes in a Config's CompileStage if all went well.
const compiled = "ok\n"

// observeFirst is observeAll with the Config's Patience.
func (p *Pair[R]) observeFirst(ctx context.Context, t *task[R], uses maskUses) (round, error) {
	if p.cfg.Patience > 0 {
		r, err := p.observeAll(ctx, t, uses, min(p.cfg.Patience, t.terms.Timeout))
		switch {
		case err != nil:
			return nil, err
		case !r.any(func(a *attempt) bool { return !a.ranAway() && !a.waived() }):
			return slices.Repeat(round{{breakdown: errRanAway}}, len(r)), nil
		case !r.any((*attempt).timedOut):
			return r, nil
		}
	}
	return p.observeAll(ctx, t, uses, t.terms.Timeout)
}

// observeAll puts a trial to each side in turn, for as long as two may yet answer.
func (p *Pair[R]) observeAll(ctx context.Context, t *task[R], uses maskUses, timeout time.Duration) (round, error) {
	r := make(round, len(p.sessions))
	present := len(r)
	for side := range r {
		var err error
		r[side], err = p.observe(ctx, side, t, uses, timeout)
		if err != nil {
			return nil, err
		}
		if r[side].waived() {
			present--
		}
		if present < 2 {
			break
		}
	}
	return r, nil
}

// observe puts a trial to one side. A side's breakdown is part of the attempt;
// an error is the gate's own.
func (p *Pair[R]) observe(ctx context.Context, side int, t *task[R], uses maskUses, timeout time.Duration) (attempt, error) {
	if err := p.start(ctx, side); err != nil {
		return attempt{}, err
	}
	if err := p.hold(t.c.Files); err != nil {
		return attempt{}, fmt.Errorf("laying out the files of %s: %w", t.c.ID, err)
	}
	raw, err := p.sessions[side].Observe(p.watchdog.start(ctx, timeout), p.dir, t.Request)
	late := p.watchdog.stop()
	if ctx.Err() != nil {
		return attempt{}, ctx.Err()
	}
	a := attempt{raw: raw, breakdown: err}
	if a.brokeDown() {
		p.close(side)
		if late {
			if !errors.Is(err, ErrTimedOut) { // if it is, it may say what was slow
				err = ErrTimedOut
			}
			a.breakdown = fmt.Errorf("%w after %v", err, timeout)
		}
		uses = maskUses{} // what is not compared is not counted
	}
	if !a.answered() && (a.failure() != Crashed || len(raw) == 0) {
		return attempt{breakdown: a.breakdown}, nil
	}
	if stage := p.cfg.CompileStage; stage != "" && a.answered() {
		a.uncompiled = string(raw[stage]) != compiled
	}
	if stage := p.cfg.FilesStage; stage != "" && a.answered() && hasAll(raw, t.Stages) {
		raw[stage] = p.changes()
	}
	return a, p.refine(ctx, &a, t, uses)
}

func hasAll(seen Observation, stages []Stage) bool {
	return !slices.ContainsFunc(stages, func(stage Stage) bool {
		_, has := seen[stage]
		return !has
	})
}

// refine takes an attempt's raw observation through the masks, the filters and
// the policies. A stage that is absent stays so.
func (p *Pair[R]) refine(ctx context.Context, a *attempt, t *task[R], uses maskUses) error {
	a.exact = p.masks.apply(a.raw, p.root, uses)
	a.whole = p.root.markAll(a.exact)
	if marker, ok := any(&t.Request).(Marker); ok && a.answered() {
		marker.Mark(a.whole, p.dir)
	}
	a.filtered = a.whole
	a.seen = a.whole
	if len(t.terms.Filters)+len(t.terms.Policies) == 0 {
		return nil
	}
	a.exact = maps.Clone(a.exact)
	a.filtered = maps.Clone(a.whole)
	a.seen = make(Observation, len(a.whole))
	for stage, text := range a.whole {
		if filter := t.terms.Filters[stage]; filter != nil {
			filtered, err := t.filter(ctx, filter, stage, text)
			if err != nil {
				return err
			}
			a.filtered[stage] = filtered
			a.exact[stage] = filtered
		}
		policy := t.terms.Policies[stage]
		a.seen[stage] = policy.apply(a.filtered[stage])
		a.exact[stage] = policy.apply(a.exact[stage])
	}
	return nil
}

// start starts a side, unless it is waiting already.
func (p *Pair[R]) start(ctx context.Context, side int) error {
	if p.sessions[side] != nil {
		return nil
	}
	timed, cancel := context.WithTimeout(ctx, p.cfg.Timeout)
	defer cancel()
	session, err := p.cfg.Sides()[side].Start(timed)
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("%s did not start within %v", p.roster.phrase(side), p.cfg.Timeout)
	}
	if err != nil {
		return fmt.Errorf("%s did not start: %w", p.roster.phrase(side), err)
	}
	p.sessions[side] = session
	return nil
}

// startAll starts every side, and says what each is.
func (p *Pair[R]) startAll(ctx context.Context) ([]Identity, error) {
	identities := make([]Identity, len(p.sessions))
	for side := range p.sessions {
		if err := p.start(ctx, side); err != nil {
			return nil, err
		}
		identities[side] = p.sessions[side].Identity()
		if p.roster.named {
			identities[side].Name = p.roster.names[side]
		}
	}
	return identities, nil
}

func (p *Pair[R]) close(side int) error {
	session := p.sessions[side]
	if session == nil {
		return nil
	}
	p.sessions[side] = nil
	return session.Close()
}
