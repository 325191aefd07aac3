// Package reducer makes the cases of plain commands smaller, as text in a language
// that it does not know. Start with [New].
package reducer

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"lockstep/gate"
	"lockstep/internal/workbench/lexical"
	"lockstep/internal/workbench/reduce"
	"lockstep/plain"
)

// New returns a Reducer for plain commands. It reduces a case's file and its
// input, and keeps what each side wrote where they first differ.
//
// It offers no other differences: most of its tries are not programs at all, and
// two implementations seldom refuse those alike.
func New(cfg gate.Config[plain.Request]) (*reduce.Reducer[plain.Request], error) {
	cfg = reduce.Searching(cfg)
	cfg.Context = []gate.Stage{plain.Status, plain.Stderr} // a symptom is read from them
	return reduce.New(cfg, dialect{cfg})
}

// dialect is that of cases that are a file and its input.
type dialect struct {
	cfg gate.Config[plain.Request]
}

type specimen = reduce.Specimen[plain.Request]

func (dialect) Close()                               {}
func (dialect) Bare(c plain.Case) (plain.Case, bool) { return c, true }
func (dialect) Needs(cause *gate.Cause) []string     { return cause.Features }
func (dialect) Extension(s specimen) string          { return path.Ext(s.Case.ID) }
func (dialect) Save(path string, s specimen) error   { return plain.Save(path, s.Case) }
func (dialect) Remove(path string) error             { return plain.Remove(path) }

func (d dialect) symptom(s specimen) symptom {
	return symptomOf(s, d.cfg.Policies[s.Finding.Stage] == gate.SortedLines)
}

func (d dialect) Place(s specimen) string {
	place, _ := d.symptom(s).place()
	return place
}

func (d dialect) Features(s specimen) []string {
	said := d.symptom(s).said
	return slices.Concat([]string{d.Place(s)}, said[0], said[1], lexical.Vocabulary(s.Case.Program))
}

func (d dialect) Shrink(ctx context.Context, s specimen) (specimen, []specimen) {
	w, err := d.search(ctx, s)
	if err != nil {
		return s, nil // the caller's next judgement meets the same error
	}
	defer w.prober.Close()
	keepProgram := func(program []byte) bool { return w.try(program, plain.Stdin(w.best.Case)) }
	keepInput := func(stdin []byte) bool { return w.try(w.best.Case.Program, stdin) }

	// The lines that matter are found first. What they write is then held exactly.
	keepInput(nil)
	lexical.Prune(s.Case.Program, keepProgram, w.Exhausted)
	w.symptom = d.symptom(w.best)
	w.exact = true
	for before := -1; w.gains > before; {
		before = w.gains
		lexical.ThinText(plain.Stdin(w.best.Case), keepInput, w.Exhausted)
		lexical.Shrink(w.best.Case.Program, keepProgram, w.Exhausted)
	}
	return w.best, nil
}

// The cause of a plain finding is its place, and the error that stopped a side.
// Where those say little, it is also what the program uses of its language: the
// operators, and the words that cannot be changed for others.
func (d dialect) Cause(ctx context.Context, s specimen) *gate.Cause {
	sy := d.symptom(s)
	place, telling := sy.place()
	needs := sy.reason()
	if !telling {
		needs = lexical.Vocabulary(s.Case.Program)
		if w, err := d.search(ctx, s); err == nil {
			defer w.prober.Close()
			needs = slices.DeleteFunc(needs, func(word string) bool {
				renamed := lexical.Substitute(s.Case.Program, word, word+"q")
				return !bytes.Equal(renamed, s.Case.Program) && w.try(renamed, plain.Stdin(s.Case))
			})
		}
	}
	// With the place among its features, a cause is the same only as one that has
	// that place and all that it needs.
	cause := &gate.Cause{Place: place, Telling: true, Features: setOf(append([]string{place}, needs...))}
	if len(needs) > 0 {
		cause.Place += ", with " + strings.Join(needs, " ")
	}
	return cause
}

// A search is the work on one plain specimen.
type search struct {
	*reduce.Budget
	dialect dialect
	ctx     context.Context
	prober  *gate.Pair[plain.Request]
	best    specimen
	symptom symptom // that best must keep
	exact   bool
	gains   int
}

func (d dialect) search(ctx context.Context, s specimen) (w *search, err error) {
	w = &search{Budget: reduce.NewBudget(ctx), dialect: d, ctx: ctx, best: s, symptom: d.symptom(s)}
	cfg := d.cfg
	cfg.Timeout = min(cfg.Timeout, max(reduce.TryTimeout, 3*d.pace(ctx, s)))
	if s.Finding.Kind == gate.Difference {
		cfg.Left = screen{Side: cfg.Left, search: w}
	}
	w.prober, err = gate.NewPair(cfg)
	return w, err
}

// pace returns how long the sides take over a case that they finish. Some take
// seconds just to start.
func (d dialect) pace(ctx context.Context, s specimen) time.Duration {
	if s.Finding.Failure == gate.Hung {
		return 0
	}
	start := time.Now()
	gate.Check(ctx, d.cfg, []plain.Case{s.Case})
	return time.Since(start) / 2 // a finding is run twice
}

// try makes a program and its input the best so far, if they keep the symptom.
func (w *search) try(program, stdin []byte) bool {
	if !w.Spend(sha256.Sum256(fmt.Appendf(nil, "%d %s%s", len(program), program, stdin))) {
		return false
	}
	c := plain.NewCase(w.best.Case.ID, program, stdin)
	f, err := w.prober.Probe(w.ctx, c)
	if err != nil || f == nil {
		return false
	}
	if f.Failure == gate.Hung {
		w.ChargeHang()
	}
	s := specimen{Case: c, Finding: *f}
	if !w.symptom.shownBy(w.dialect.symptom(s), w.exact) {
		return false
	}
	w.best = s
	w.gains++
	return true
}

// A screen is the left side in a search. Most tries fail there already, and it
// spares the right side those.
type screen struct {
	gate.Side[plain.Request]
	gate.Session[plain.Request]
	search *search
}

func (s screen) Start(ctx context.Context) (_ gate.Session[plain.Request], err error) {
	s.Session, err = s.Side.Start(ctx)
	return s, err
}

func (s screen) Observe(ctx context.Context, dir string, request plain.Request) (gate.Observation, error) {
	seen, err := s.Session.Observe(ctx, dir, request)
	if errors.Is(context.Cause(ctx), gate.ErrTimedOut) { // the search sees only that it was waived
		s.search.ChargeHang()
	}
	want := s.search.symptom
	status := string(bytes.TrimSpace(seen[plain.Status]))
	if err != nil || status != want.status[0] && (want.stopped || status != "0") {
		return nil, gate.ErrWaived
	}
	return seen, nil
}
