// Package reducer makes Sabline cases smaller: their programs by syntax, and their
// settings, files and budgets by thinning. Start with [New].
package reducer

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"lockstep/gate"
	"lockstep/internal/sabline/casefile"
	"lockstep/internal/sabline/gen"
	"lockstep/internal/sabline/laws"
	"lockstep/internal/sabline/side"
	"lockstep/internal/sys/atomicfile"
	"lockstep/internal/workbench/lexical"
	"lockstep/internal/workbench/reduce"
)

// New returns a Reducer for sides that speak the exec protocol.
func New(cfg gate.Config[side.Request]) (*reduce.Reducer[side.Request], error) {
	probing := reduce.Searching(cfg)
	patient := &gate.Terms{Policies: cfg.Policies, Tolerance: cfg.Tolerance, Filters: cfg.Filters, Timeout: probing.Timeout}
	probing.Timeout = min(probing.Timeout, reduce.TryTimeout)
	prober, err := gate.NewPair(probing)
	if err != nil {
		return nil, err
	}
	return reduce.New(cfg, dialect{prober, patient})
}

// dialect is that of cases that have a [side.Input].
type dialect struct {
	prober *gate.Pair[side.Request]
	// patient are the terms of a try that has the whole of a check's timeout.
	patient *gate.Terms
}

// probe returns the first finding of a try. One with a long program, or limits far above
// the usual, may rightly take longer than [reduce.TryTimeout].
func (d dialect) probe(ctx context.Context, c side.Case) (*gate.Finding, error) {
	in, usual := side.InputOf(&c), side.Defaults()
	if len(c.Program) > longProgram || in != nil && (in.Steps > 2*usual.Steps || in.Size > 2*usual.Size) {
		c.Terms = d.patient
	}
	return d.prober.Probe(ctx, c)
}

type specimen = reduce.Specimen[side.Request]

func (d dialect) Close() { d.prober.Close() }

func (dialect) Place(s specimen) string      { return place(s.Finding) }
func (dialect) Features(s specimen) []string { return features(side.InputOf(&s.Case)) }
func (dialect) Extension(specimen) string    { return ".txtar" }
func (dialect) Remove(path string) error     { return atomicfile.Remove(path) }

// Needs leaves out error codes, which no input has until it is run.
func (dialect) Needs(cause *gate.Cause) []string {
	return slices.DeleteFunc(slices.Clone(cause.Features), errorCode.MatchString)
}

func (dialect) Bare(c side.Case) (side.Case, bool) {
	if in := side.InputOf(&c); in != nil {
		return laws.Case(in, c.ID), true
	}
	return c, false
}

// CaseFile returns s as a case that is ready for the corpus.
func CaseFile(s reduce.Specimen[side.Request]) ([]byte, error) {
	f := s.Finding
	return casefile.Format(side.InputOf(&s.Case), "reduced", fmt.Sprintf("From %s, in the %s: %s.", f.Case, f.Stage, f.Summary))
}

func (dialect) Save(path string, s specimen) error {
	text, err := CaseFile(s)
	if err != nil {
		return fmt.Errorf("saving %s: %w", s.Finding.Case, err)
	}
	return atomicfile.Write(path, text)
}

// Valid is true of any case: the runtimes must agree even on how they refuse one.
func (dialect) Valid(context.Context, side.Case) (bool, error) { return true, nil }

// Trace leaves that to Cause.
func (dialect) Trace(_ context.Context, s specimen) specimen { return s }

func (d dialect) Shrink(ctx context.Context, s specimen, budget *reduce.Budget, adopt func(specimen) bool) (specimen, []specimen) {
	if s.Finding.Kind == gate.Flaky {
		return s, nil
	}
	w := &reduction{dialect: d, Budget: budget, ctx: ctx, place: place(s.Finding), adopt: adopt}
	small := w.run(s)
	return small, w.others
}

// One fault shows as many differences, so Cause reduces the case further, keeping
// any difference at all: that leads most of them to the same few lines.
func (d dialect) Cause(ctx context.Context, s specimen) *gate.Cause {
	differs := s.Finding.Kind == gate.Difference || s.Finding.Kind == gate.Breached
	if differs && len(s.Case.Program) <= longProgram {
		w := &reduction{dialect: d, Budget: reduce.NewBudget(ctx), ctx: ctx, place: anywhere, adopt: func(specimen) bool { return true }}
		s = w.run(s)
	}
	return causeOf(s)
}

// longProgram is how many bytes make a program slow to try. One that is still longer once
// it has been reduced needs its length, and is not reduced again for its cause.
const longProgram = 16 << 10

// maxOthers is how many different differences a reduction keeps.
const maxOthers = 8

// anywhere is the place of a reduction that keeps any finding.
const anywhere = ""

// parse returns the tree of source, or nil if the sides do not agree on one.
func (d dialect) parse(ctx context.Context, source []byte) (file *gen.Node) {
	d.probe(ctx, laws.Parsing(source, func(parsed *gen.Node) { file = parsed }))
	return file
}

// A reduction is the work on one specimen.
type reduction struct {
	dialect
	*reduce.Budget
	ctx    context.Context
	best   specimen
	input  *side.Input // of best
	place  string
	others []specimen
	gains  int
	adopt  func(specimen) bool
}

// try makes a change to the best input, and keeps it if the difference stays.
func (w *reduction) try(change func(*side.Input)) bool {
	if w.Exhausted() {
		return false
	}
	in := w.input.Clone()
	change(in)
	if !w.Spend(fingerprint(in)) {
		return false
	}
	c := laws.Case(in, w.best.Case.ID)
	f, err := w.probe(w.ctx, w.focus(c))
	if err != nil || f == nil {
		return false
	}
	if f.Failure == gate.Hung {
		w.ChargeHang()
	}
	if at := place(*f); at != w.place && w.place != anywhere {
		if len(w.others) < maxOthers && !slices.ContainsFunc(w.others, func(s specimen) bool { return place(s.Finding) == at }) {
			w.others = append(w.others, specimen{Case: c, Finding: *f})
		}
		return false
	}
	smaller := specimen{Case: c, Finding: *f}
	if !w.adopt(smaller) {
		return false
	}
	w.best = smaller
	w.input = in
	w.gains++
	return true
}

// focus drops the trials that the finding does not need, if it is of one that
// follows from no other.
func (w *reduction) focus(c side.Case) side.Case {
	for _, t := range c.Trials {
		if t.Name == w.best.Finding.Trial && w.place != anywhere {
			t.Then = nil
			c.Trials = []gate.Trial[side.Request]{t}
			break
		}
	}
	return c
}

// run goes round every way of shrinking until none gains anything, and returns the best.
func (w *reduction) run(s specimen) specimen {
	w.best = s
	w.input = side.InputOf(&s.Case)
	w.Exclude(fingerprint(w.input))
	for before := -1; w.gains > before && !w.Exhausted(); {
		before = w.gains
		w.shrinkSettings()
		w.leaveTests()
		for _, t := range texts(w.input) {
			if !t.isSource() || !w.shrinkProgram(t.name) {
				w.shrinkText(t.name)
			}
		}
	}
	return w.best
}

// A text is one file of an input.
type text struct {
	name string
	data *[]byte
}

func (t text) isSource() bool { return strings.HasSuffix(t.name, ".vel") }

func texts(in *side.Input) []text {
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
func dataOf(in *side.Input, name string) *[]byte {
	for _, t := range texts(in) {
		if t.name == name {
			return t.data
		}
	}
	return new([]byte)
}

func (w *reduction) tryText(name string, data []byte) bool {
	return w.try(func(in *side.Input) { *dataOf(in, name) = data })
}

func (w *reduction) shrinkText(name string) {
	lexical.ThinText(*dataOf(w.input, name), func(rest []byte) bool { return w.tryText(name, rest) }, w.Exhausted)
}
