package mutate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"lockstep/corpus"
	"lockstep/gate"
	"lockstep/injections/internal/builtin"
	"lockstep/internal/sys/printable"
	"lockstep/internal/workbench/mutation"
	"lockstep/internal/workbench/mutator"
	"lockstep/internal/workbench/worktree"
)

// margin is how many times over the unchanged runtimes must be able to finish a
// case within the timeout, for a mutant's timeout there to count.
const margin = 5

// A trial is the judging of one mutant.
type trial struct {
	*run
	gate.Mutant
	clean   [2]gate.Side[corpus.Request]
	suspect *watched
	side    int // the mutant's
}

// try builds a mutant and puts cases to it, until one catches it.
func (r *run) try(ctx context.Context, tree *builtin.Tree, m mutator.Mutant, reaches []bool) (gate.Mutant, error) {
	runtime, _, _ := strings.Cut(m.File, "/")
	t := &trial{run: r, Mutant: m.Describe(), side: slices.Index(builtin.Runtimes[:], runtime)}
	for i, binary := range r.bench.Clean {
		t.clean[i] = sideOf(tree, binary)
	}
	err := tree.With(worktree.Patch{m.File: m.Mutated()}, func() error {
		binary, err := tree.Build(ctx, runtime, "mutant")
		if errors.Is(err, worktree.ErrUnbuilt) {
			t.Fate, t.Detail = gate.Unbuilt, err.Error()
			return nil
		}
		if err != nil {
			return err
		}
		t.suspect = &watched{Side: sideOf(tree, binary)}
		return t.search(ctx, reaches)
	})
	t.Detail = printable.Clip(t.Detail, worktree.MaxDetail)
	return t.Mutant, err
}

// sideOf returns the side that a bare runtime serves.
func sideOf(tree *builtin.Tree, binary string) corpus.Side {
	return corpus.Side{Command: tree.Confined([]string{binary})}
}

func (t *trial) search(ctx context.Context, reaches []bool) error {
	sides := t.clean
	sides[t.side] = t.suspect
	pair, err := gate.NewPair(t.config(sides))
	if err != nil {
		return err
	}
	defer pair.Close()

	t.Fate, t.Detail = gate.Survived, "no case runs "+mutation.Code(t.Mutant)
	var likely, rest []*corpus.Case
	for _, i := range t.searchOrder(t.Mutant) {
		if reaches[i] {
			likely = append(likely, &t.Cases[i])
		} else if t.EveryCase {
			rest = append(rest, &t.Cases[i])
		}
	}
	if len(likely) > 0 {
		t.Detail = fmt.Sprintf("%d of %d cases run %s, such as %s", len(likely), len(t.Cases), mutation.Code(t.Mutant), likely[0].ID)
	}
	for _, c := range append(likely, rest...) {
		if err := t.put(ctx, pair, c); err != nil || t.Fate == gate.Caught || t.Fate == gate.TimedOut {
			return err
		}
	}
	return nil
}

// put judges one case, and sets the fate if that shows anything. A fate of
// Misjudged stands only until another case catches the mutant.
func (t *trial) put(ctx context.Context, pair *gate.Pair[corpus.Request], c *corpus.Case) error {
	t.suspect.hung, t.suspect.failedToStart = false, false
	first, err := pair.Probe(ctx, *c)
	if first == nil && err == nil {
		return nil
	}
	var confirmed []gate.Finding
	if err == nil && !t.suspect.hung { // a hang would take as long again
		confirmed, err = pair.Judge(ctx, *c)
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil && !t.suspect.failedToStart:
		return err
	case err != nil:
		t.Fate, t.Stage, t.Detail = gate.Caught, "", err.Error()
	case len(confirmed) > 0:
		t.Fate, t.Stage, t.Detail = gate.Caught, confirmed[0].Stage, confirmed[0].Summary
	default:
		t.Fate, t.Stage, t.Detail = gate.Misjudged, first.Stage, first.Summary+", but not a second time"
	}
	t.Case = c.ID
	if t.suspect.hung {
		t.Fate, t.Detail = gate.TimedOut, fmt.Sprintf("it gave no answer within %v", t.Timeout)
	}
	return t.control(ctx, c)
}

// control takes a catch back unless the unchanged runtimes pass the same case
// now, on this machine as busy as it is; and promptly, if the mutant hung.
func (t *trial) control(ctx context.Context, c *corpus.Case) error {
	pair, err := gate.NewPair(t.config(t.clean))
	if err != nil {
		return err
	}
	defer pair.Close()
	start := time.Now()
	switch f, err := pair.Probe(ctx, *c); {
	case err != nil:
		return err
	case f != nil:
		t.Fate, t.Detail = gate.Misjudged, "without the change too, "+f.Summary
	case t.suspect.hung && time.Since(start) > t.Timeout/margin:
		t.Fate, t.Detail = gate.Misjudged, "it timed out, but the case is slow without the change too"
	}
	return nil
}

// A watched side remembers how it has broken down.
type watched struct {
	gate.Side[corpus.Request]
	hung, failedToStart bool
}

func (w *watched) Start(ctx context.Context) (gate.Session[corpus.Request], error) {
	session, err := w.Side.Start(ctx)
	if err != nil {
		w.failedToStart = true
		w.hung = w.hung || ctx.Err() != nil
		return nil, err
	}
	return watchedSession{session, w}, nil
}

type watchedSession struct {
	gate.Session[corpus.Request]
	side *watched
}

func (s watchedSession) Observe(ctx context.Context, dir string, request corpus.Request) (gate.Observation, error) {
	seen, err := s.Session.Observe(ctx, dir, request)
	s.side.hung = s.side.hung || err != nil && ctx.Err() != nil
	return seen, err
}
