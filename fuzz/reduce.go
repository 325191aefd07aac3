package fuzz

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"slices"
	"strings"
	"time"

	"lockstep/corpus"
	"lockstep/fuzz/gen"
	"lockstep/gate"
)

// What one reduction may spend. They are counts and not times, so that it is
// repeatable.
const (
	maxTries = 30_000
	// maxOthers is how many different differences it keeps.
	maxOthers = 8
	// hangCost is how many tries a timeout stands for.
	hangCost = 600
	// probeTimeout is how long a side has for a try. A longer wait confirms the end result.
	probeTimeout = time.Second
)

// A Reducer makes cases smaller. It keeps a pair of sides waiting.
type Reducer struct {
	judge, prober *gate.Pair[corpus.Request]
}

// NewReducer returns a Reducer for cfg's sides.
func NewReducer(cfg Config) (*Reducer, error) {
	judge, err := gate.NewPair(cfg)
	if err != nil {
		return nil, err
	}
	cfg.Timeout = min(cmp.Or(cfg.Timeout, probeTimeout), probeTimeout)
	prober, err := gate.NewPair(cfg)
	if err != nil {
		judge.Close()
		return nil, err
	}
	return &Reducer{judge, prober}, nil
}

// Close ends the sides. What they do as they exit is for a check to report.
func (r *Reducer) Close() {
	r.judge.Close()
	r.prober.Close()
}

// Judge returns the first finding of an input, confirmed, or nil if it has none.
func (r *Reducer) Judge(ctx context.Context, in *corpus.Input, id string) (*gate.Finding, error) {
	findings, err := r.judge.Judge(ctx, in.Case(id))
	if len(findings) == 0 {
		return nil, err
	}
	return &findings[0], err
}

// Confirm judges a specimen again, and reports whether it still has a finding.
func (r *Reducer) Confirm(ctx context.Context, s Specimen) (Specimen, bool) {
	f, _ := r.Judge(ctx, s.Input, s.Finding.Case)
	if f == nil {
		return s, false
	}
	return Specimen{s.Input, *f}, true
}

// Reduce returns the smallest specimen that it can find with the same difference
// as s. others has one for each different difference that it met on the way,
// unconfirmed. If ctx ends, it returns what it has so far.
//
// A flaky finding is not reduced, nor one that the input does not give again.
func (r *Reducer) Reduce(ctx context.Context, s Specimen) (small Specimen, others []Specimen) {
	first, ok := r.Confirm(ctx, s)
	if !ok || first.Finding.Kind == gate.Flaky {
		return first, nil
	}
	w := r.reduce(ctx, first, place(first.Finding))
	if last, ok := r.Confirm(ctx, w.best); ok || ctx.Err() != nil {
		return last, w.others
	}
	return first, w.others // it was only slower than a try may be
}

// cause guesses at the cause of a reduced finding. One fault shows as many
// differences, so it reduces the case further, keeping any difference at all:
// that leads most of them to the same few lines.
func (r *Reducer) cause(ctx context.Context, s Specimen) *gate.Cause {
	if s.Finding.Kind == gate.Difference || s.Finding.Kind == gate.Breached {
		s = r.reduce(ctx, s, anywhere).best
	}
	return causeOf(s)
}

// anywhere is the place of a reduction that keeps any finding.
const anywhere = ""

func (r *Reducer) reduce(ctx context.Context, s Specimen, place string) *reduction {
	w := &reduction{Reducer: r, ctx: ctx, best: s, place: place, tried: map[[sha256.Size]byte]bool{}}
	w.run()
	return w
}

// parse returns the tree of source, or nil if the sides do not agree on one.
func (r *Reducer) parse(ctx context.Context, source []byte) (file *gen.Node) {
	r.prober.Probe(ctx, corpus.Parsing(source, func(parsed *gen.Node) { file = parsed }))
	return file
}

// A reduction is the work on one specimen.
type reduction struct {
	*Reducer
	ctx    context.Context
	best   Specimen
	place  string
	others []Specimen
	tried  map[[sha256.Size]byte]bool
	spent  int
	gains  int
}

func (w *reduction) exhausted() bool { return w.spent >= maxTries || w.ctx.Err() != nil }

// try makes a change to the best input, and keeps it if the difference stays.
func (w *reduction) try(change func(*corpus.Input)) bool {
	if w.exhausted() {
		return false
	}
	in := w.best.Input.Clone()
	change(in)
	key := fingerprint(in)
	if w.tried[key] {
		return false
	}
	w.tried[key] = true
	w.spent++
	f, err := w.prober.Probe(w.ctx, w.focus(in.Case(w.best.Finding.Case)))
	if err != nil || f == nil {
		return false
	}
	if strings.Contains(f.Left+f.Right, "timed out") {
		w.spent += hangCost
	}
	if at := place(*f); at != w.place && w.place != anywhere {
		if len(w.others) < maxOthers && !slices.ContainsFunc(w.others, func(s Specimen) bool { return place(s.Finding) == at }) {
			w.others = append(w.others, Specimen{in, *f})
		}
		return false
	}
	w.best = Specimen{in, *f}
	w.gains++
	return true
}

// focus drops the trials that the finding does not need, if it is of one that
// follows from no other.
func (w *reduction) focus(c corpus.Case) corpus.Case {
	for _, t := range c.Trials {
		if t.Name == w.best.Finding.Trial && w.place != anywhere {
			t.Then = nil
			c.Trials = append(c.Trials[:0], t)
			break
		}
	}
	return c
}

// run goes round every way of shrinking until none gains anything.
func (w *reduction) run() {
	w.tried[fingerprint(w.best.Input)] = true
	for before := -1; w.gains > before && !w.exhausted(); {
		before = w.gains
		w.shrinkSettings()
		for _, t := range texts(w.best.Input) {
			if !t.isSource() || !w.shrinkProgram(t.name) {
				w.shrinkText(t.name)
			}
		}
	}
}

// A text is one file of an input.
type text struct {
	name string
	data *[]byte
}

func (t text) isSource() bool { return strings.HasSuffix(t.name, ".vel") }

func texts(in *corpus.Input) []text {
	var all []text
	for i, f := range in.Sources {
		all = append(all, text{f.Path, &in.Sources[i].Data})
	}
	for i, f := range in.Files {
		if f.Type == 0 {
			all = append(all, text{f.Name, &in.Files[i].Data})
		}
	}
	return all
}

// dataOf returns where an input keeps the named file, or a place of no account
// if it has none.
func dataOf(in *corpus.Input, name string) *[]byte {
	for _, t := range texts(in) {
		if t.name == name {
			return t.data
		}
	}
	return new([]byte)
}

func (w *reduction) tryText(name string, data []byte) bool {
	return w.try(func(in *corpus.Input) { *dataOf(in, name) = data })
}

// shrinkText takes out lines, and then tokens.
func (w *reduction) shrinkText(name string) {
	for _, split := range []func([]byte) [][]byte{lines, tokens} {
		thin(split(*dataOf(w.best.Input, name)), func(rest [][]byte) bool { return w.tryText(name, bytes.Join(rest, nil)) }, w.exhausted)
	}
}
