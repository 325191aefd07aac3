package gate

import (
	"context"
	"errors"
	"fmt"

	"lockstep/internal/printable"
)

// The sides, as indexes.
const (
	left = iota
	right
)

var sideNames = [2]string{left: "left", right: "right"}

// maxProgram is how many bytes of its program a finding keeps.
const maxProgram = 64 << 10

// A worker judges one case at a time, with a directory and a session of each
// side that it keeps from case to case.
type worker[R any] struct {
	*check[R]
	dir      string
	sessions [2]Session[R] // nil until started, and after a breakdown
}

// work judges cases until none is left. An error means that it could not.
func (w *worker[R]) work(ctx context.Context) error {
	defer func() {
		for side := range w.sessions {
			if err := w.close(side); err != nil {
				w.complain(fmt.Errorf("the %s side %w", sideNames[side], err))
			}
		}
	}()
	for side := range w.sessions {
		if err := w.start(ctx, side); err != nil {
			return err
		}
	}
	w.identify(w.sessions[left].Identity(), w.sessions[right].Identity())
	for i, ok := w.take(); ok; i, ok = w.take() {
		c := &w.cases[i]
		j := judgement{program: keyOf(c)}
		if err := w.judge(ctx, c, c.Trials, &j); err != nil {
			return err
		}
		w.submit(i, j)
	}
	return nil
}

// judge adds the trials of c, and those that follow from them, to j.
func (w *worker[R]) judge(ctx context.Context, c *Case[R], trials []Trial[R], j *judgement) error {
	for _, trial := range trials {
		rules := rulesFor(trial, w.Stages)
		if j.hung || rules.empty() {
			continue
		}
		first, err := w.observeBoth(ctx, c, trial)
		if err != nil {
			return err
		}
		comparisons, findings := rules.judge(first)
		j.comparisons = append(j.comparisons, comparisons...)
		j.hung = first[left].timedOut() || first[right].timedOut()
		j.ran = j.ran || trial.Ending != nil

		if len(findings) == 0 {
			if trial.Ending != nil {
				j.ending = trial.Ending(first[left].seen)
			}
			if trial.Then != nil {
				if err := w.judge(ctx, c, trial.Then(first[left].seen), j); err != nil {
					return err
				}
			}
			continue
		}

		// Fresh processes, so that nothing left over from another case has a part.
		w.close(left)
		w.close(right)
		second, err := w.observeBoth(ctx, c, trial)
		if err != nil {
			return err
		}
		for _, f := range confirm(findings, trial.Stages, first, second) {
			j.findings = append(j.findings, w.complete(f, c, trial.Name))
		}
	}
	return nil
}

// complete says where f was found.
func (w *worker[R]) complete(f Finding, c *Case[R], trial string) Finding {
	f.Case, f.Trial = c.ID, trial
	f.Program = printable.Clip(string(c.Program), maxProgram)
	f.ID = findingID(f)
	if w.Reproduce != nil {
		f.Reproduce = w.Reproduce(c.ID)
	}
	return f
}

func (w *worker[R]) observeBoth(ctx context.Context, c *Case[R], trial Trial[R]) (both [2]attempt, err error) {
	for side := range both {
		if both[side], err = w.observe(ctx, side, c, trial); err != nil {
			break
		}
	}
	return both, err
}

// observe puts a trial to one side. A side's breakdown is part of the attempt;
// an error is the gate's own.
func (w *worker[R]) observe(ctx context.Context, side int, c *Case[R], trial Trial[R]) (attempt, error) {
	if err := w.start(ctx, side); err != nil {
		return attempt{}, err
	}
	if err := layOut(w.dir, c.Files); err != nil {
		return attempt{}, fmt.Errorf("laying out the files of %s: %w", c.ID, err)
	}
	timed, cancel := context.WithTimeout(ctx, w.Timeout)
	defer cancel()
	seen, err := w.sessions[side].Observe(timed, w.dir, trial.Request)
	if ctx.Err() != nil {
		return attempt{}, ctx.Err()
	}
	if err != nil {
		if timed.Err() != nil {
			err = fmt.Errorf("%w after %v", errTimedOut, w.Timeout)
		}
		w.close(side)
		return attempt{breakdown: err}, nil
	}
	w.masks.apply(seen)
	return attempt{exact: seen, seen: markRoot(seen, w.dir)}, nil
}

// start starts a side, unless it is waiting already.
func (w *worker[R]) start(ctx context.Context, side int) error {
	if w.sessions[side] != nil {
		return nil
	}
	timed, cancel := context.WithTimeout(ctx, w.Timeout)
	defer cancel()
	session, err := [...]Side[R]{w.Left, w.Right}[side].Start(timed)
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("the %s side did not start within %v", sideNames[side], w.Timeout)
	}
	if err != nil {
		return fmt.Errorf("the %s side did not start: %w", sideNames[side], err)
	}
	w.sessions[side] = session
	return nil
}

func (w *worker[R]) close(side int) error {
	session := w.sessions[side]
	if session == nil {
		return nil
	}
	w.sessions[side] = nil
	return session.Close()
}
