package fuzz

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"

	"lockstep/corpus"
	"lockstep/gate"
	"lockstep/internal/sabline/gen"
	"lockstep/internal/sys/atomicfile"
	"lockstep/internal/workbench/lexical"
)

// Generated is the [Maker] of well-typed Sabline programs.
func Generated(_ context.Context, seed, index uint64) (corpus.Case, error) {
	return corpus.Generated(idOf(seed, index), seed, index), nil
}

// NewReducer returns a Reducer for sides that speak the exec protocol.
func NewReducer(cfg gate.Config[corpus.Request]) (*Reducer[corpus.Request], error) {
	cfg = searching(cfg)
	judge, err := gate.NewPair(cfg)
	if err != nil {
		return nil, err
	}
	cfg.Timeout = min(cfg.Timeout, probeTimeout)
	prober, err := gate.NewPair(cfg)
	if err != nil {
		judge.Close()
		return nil, err
	}
	return &Reducer[corpus.Request]{sabline{prober}, judge}, nil
}

// sabline is the dialect of cases that have a [corpus.Input].
type sabline struct {
	prober *gate.Pair[corpus.Request]
}

type sablineSpecimen = Specimen[corpus.Request]

func (d sabline) close() { d.prober.Close() }

func (sabline) place(s sablineSpecimen) string      { return place(s.Finding) }
func (sabline) features(s sablineSpecimen) []string { return features(corpus.InputOf(&s.Case)) }
func (sabline) extension(sablineSpecimen) string    { return ".txtar" }
func (sabline) remove(path string) error            { return os.Remove(path) }

func (sabline) bare(c corpus.Case) (corpus.Case, bool) {
	if in := corpus.InputOf(&c); in != nil {
		return in.Case(c.ID), true
	}
	return c, false
}

// CaseFile returns s as a case that is ready for the corpus.
func CaseFile(s Specimen[corpus.Request]) ([]byte, error) {
	f := s.Finding
	return corpus.InputOf(&s.Case).CaseFile("reduced", fmt.Sprintf("From %s, in the %s: %s.", f.Case, f.Stage, f.Summary))
}

func (sabline) save(path string, s sablineSpecimen) error {
	text, err := CaseFile(s)
	if err != nil {
		return fmt.Errorf("saving %s: %w", s.Finding.Case, err)
	}
	return atomicfile.Write(path, text)
}

func (d sabline) shrink(ctx context.Context, s sablineSpecimen) (sablineSpecimen, []sablineSpecimen) {
	w := d.reduce(ctx, s, place(s.Finding))
	return w.best, w.others
}

// One fault shows as many differences, so cause reduces the case further, keeping
// any difference at all: that leads most of them to the same few lines.
func (d sabline) cause(ctx context.Context, s sablineSpecimen) *gate.Cause {
	if s.Finding.Kind == gate.Difference || s.Finding.Kind == gate.Breached {
		s = d.reduce(ctx, s, anywhere).best
	}
	return causeOf(s)
}

// maxOthers is how many different differences a reduction keeps.
const maxOthers = 8

// anywhere is the place of a reduction that keeps any finding.
const anywhere = ""

func (d sabline) reduce(ctx context.Context, s sablineSpecimen, place string) *reduction {
	w := &reduction{sabline: d, ctx: ctx, best: s, input: corpus.InputOf(&s.Case), place: place, tried: map[[sha256.Size]byte]bool{}}
	w.run()
	return w
}

// parse returns the tree of source, or nil if the sides do not agree on one.
func (d sabline) parse(ctx context.Context, source []byte) (file *gen.Node) {
	d.prober.Probe(ctx, corpus.Parsing(source, func(parsed *gen.Node) { file = parsed }))
	return file
}

// A reduction is the work on one specimen.
type reduction struct {
	sabline
	ctx    context.Context
	best   sablineSpecimen
	input  *corpus.Input // of best
	place  string
	others []sablineSpecimen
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
	in := w.input.Clone()
	change(in)
	key := fingerprint(in)
	if w.tried[key] {
		return false
	}
	w.tried[key] = true
	w.spent++
	c := in.Case(w.best.Case.ID)
	f, err := w.prober.Probe(w.ctx, w.focus(c))
	if err != nil || f == nil {
		return false
	}
	if timedOut(*f) {
		w.spent += hangCost
	}
	if at := place(*f); at != w.place && w.place != anywhere {
		if len(w.others) < maxOthers && !slices.ContainsFunc(w.others, func(s sablineSpecimen) bool { return place(s.Finding) == at }) {
			w.others = append(w.others, sablineSpecimen{c, *f})
		}
		return false
	}
	w.best, w.input = sablineSpecimen{c, *f}, in
	w.gains++
	return true
}

// focus drops the trials that the finding does not need, if it is of one that
// follows from no other.
func (w *reduction) focus(c corpus.Case) corpus.Case {
	for _, t := range c.Trials {
		if t.Name == w.best.Finding.Trial && w.place != anywhere {
			t.Then = nil
			c.Trials = []gate.Trial[corpus.Request]{t}
			break
		}
	}
	return c
}

// run goes round every way of shrinking until none gains anything.
func (w *reduction) run() {
	w.tried[fingerprint(w.input)] = true
	for before := -1; w.gains > before && !w.exhausted(); {
		before = w.gains
		w.shrinkSettings()
		w.leaveTests()
		for _, t := range texts(w.input) {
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

func (w *reduction) shrinkText(name string) {
	lexical.ThinText(*dataOf(w.input, name), func(rest []byte) bool { return w.tryText(name, rest) }, w.exhausted)
}
