package fuzz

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
	"lockstep/plain"
)

// NewPlainReducer returns a Reducer for plain commands. It reduces a case's file
// and its input, and keeps what each side wrote where they first differ.
//
// It offers no other differences: most of its tries are not programs at all, and
// two implementations seldom refuse those alike.
func NewPlainReducer(cfg gate.Config[plain.Request]) (*Reducer[plain.Request], error) {
	cfg = searching(cfg)
	cfg.Context = []gate.Stage{plain.Status, plain.Stderr} // a symptom is read from them
	judge, err := gate.NewPair(cfg)
	return &Reducer[plain.Request]{files{cfg}, judge}, err
}

// files is the dialect of cases that are a file and its input.
type files struct {
	cfg gate.Config[plain.Request]
}

type plainSpecimen = Specimen[plain.Request]

func (files) close()                                  {}
func (files) bare(c plain.Case) (plain.Case, bool)    { return c, true }
func (files) extension(s plainSpecimen) string        { return path.Ext(s.Case.ID) }
func (files) save(path string, s plainSpecimen) error { return plain.Save(path, s.Case) }
func (files) remove(path string) error                { return plain.Remove(path) }

func (d files) symptom(s plainSpecimen) symptom {
	return symptomOf(s, d.cfg.Policies[s.Finding.Stage] == gate.SortedLines)
}

func (d files) place(s plainSpecimen) string {
	place, _ := d.symptom(s).place()
	return place
}

func (d files) features(s plainSpecimen) []string {
	said := d.symptom(s).said
	return slices.Concat([]string{d.place(s)}, said[0], said[1], lexical.Vocabulary(s.Case.Program))
}

func (d files) shrink(ctx context.Context, s plainSpecimen) (plainSpecimen, []plainSpecimen) {
	w, err := d.search(ctx, s)
	if err != nil {
		return s, nil // the caller's next judgement meets the same error
	}
	defer w.prober.Close()
	keepProgram := func(program []byte) bool { return w.try(program, plain.Stdin(w.best.Case)) }
	keepInput := func(stdin []byte) bool { return w.try(w.best.Case.Program, stdin) }

	// The lines that matter are found first. What they write is then held exactly.
	keepInput(nil)
	lexical.Prune(s.Case.Program, keepProgram, w.exhausted)
	w.symptom, w.exact = d.symptom(w.best), true
	for before := -1; w.gains > before; {
		before = w.gains
		lexical.ThinText(plain.Stdin(w.best.Case), keepInput, w.exhausted)
		lexical.Shrink(w.best.Case.Program, keepProgram, w.exhausted)
	}
	return w.best, nil
}

// The cause of a plain finding is its place, and the error that stopped a side.
// Where those say little, it is also what the program uses of its language: the
// operators, and the words that cannot be changed for others.
func (d files) cause(ctx context.Context, s plainSpecimen) *gate.Cause {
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
	dialect files
	ctx     context.Context
	prober  *gate.Pair[plain.Request]
	best    plainSpecimen
	symptom symptom // that best must keep
	exact   bool
	tried   map[[sha256.Size]byte]bool
	spent   int
	gains   int
}

func (d files) search(ctx context.Context, s plainSpecimen) (w *search, err error) {
	w = &search{dialect: d, ctx: ctx, best: s, symptom: d.symptom(s), tried: map[[sha256.Size]byte]bool{}}
	cfg := d.cfg
	cfg.Timeout = min(cfg.Timeout, max(probeTimeout, 3*d.pace(ctx, s)))
	if s.Finding.Kind == gate.Difference {
		cfg.Left = screen{Side: cfg.Left, search: w}
	}
	w.prober, err = gate.NewPair(cfg)
	return w, err
}

// pace returns how long the sides take over a case that they finish. Some take
// seconds just to start.
func (d files) pace(ctx context.Context, s plainSpecimen) time.Duration {
	if timedOut(s.Finding) {
		return 0
	}
	start := time.Now()
	gate.Check(ctx, d.cfg, []plain.Case{s.Case})
	return time.Since(start) / 2 // a finding is run twice
}

func (w *search) exhausted() bool { return w.spent >= maxTries || w.ctx.Err() != nil }

// try makes a program and its input the best so far, if they keep the symptom.
func (w *search) try(program, stdin []byte) bool {
	key := sha256.Sum256(fmt.Appendf(nil, "%d %s%s", len(program), program, stdin))
	if w.tried[key] || w.exhausted() {
		return false
	}
	w.tried[key] = true
	w.spent++
	c := plain.NewCase(w.best.Case.ID, program, stdin)
	f, err := w.prober.Probe(w.ctx, c)
	if err != nil || f == nil {
		return false
	}
	if timedOut(*f) {
		w.spent += hangCost
	}
	s := plainSpecimen{c, *f}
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
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		s.search.spent += hangCost
	}
	want := s.search.symptom
	if status := string(bytes.TrimSpace(seen[plain.Status])); err != nil || status != want.status[0] && (want.stopped || status != "0") {
		return nil, gate.ErrWaived
	}
	return seen, nil
}
