package reducer

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"lockstep/gate"
	"lockstep/internal/workbench/lexical"
	"lockstep/internal/workbench/reduce"
	"lockstep/plain"
)

// A search is the work on one specimen.
type search struct {
	*reduce.Budget
	dialect dialect
	ctx     context.Context
	prober  *gate.Pair[plain.Request]

	best    specimen
	symptom symptom // that best must keep
	exact   bool    // as in [symptom.shownBy]
	odds    *odds   // nil unless the finding is flaky

	gains int
	adopt func(specimen) bool
}

// search begins the work on s. Close it.
func (d dialect) search(ctx context.Context, s specimen, budget *reduce.Budget, adopt func(specimen) bool) (*search, error) {
	w := &search{Budget: budget, dialect: d, ctx: ctx, best: s, symptom: d.symptom(s), adopt: adopt}
	pace, err := d.pace(ctx, s)
	if err != nil {
		return nil, err
	}
	cfg := d.cfg
	if s.Case.Terms != nil && s.Case.Terms.Timeout > 0 {
		cfg.Timeout = s.Case.Terms.Timeout
	}
	cfg.Timeout = min(cfg.Timeout, max(min(reduce.TryTimeout, cfg.Timeout/5), 3*pace))
	if s.Finding.Kind == gate.Difference && len(cfg.More) == 0 {
		cfg.Left = screen{cfg.Left, w}
	}
	w.prober, err = gate.NewPair(cfg)
	return w, err
}

// adoptAny is for a search whose gains nobody need hear of.
func adoptAny(specimen) bool { return true }

func (w *search) close() { w.prober.Close() }

// pace returns how long the sides take to start, and to finish a case. Some take
// seconds just to start, or to compile.
func (d dialect) pace(ctx context.Context, s specimen) (time.Duration, error) {
	c := s.Case
	if s.Finding.Failure == gate.Hung {
		c = plain.Derive(c, c.ID, nil, nil)
	}
	pair, err := gate.NewPair(d.cfg)
	if err != nil {
		return 0, err
	}
	defer pair.Close()
	start := time.Now()
	if f, err := pair.Probe(ctx, c); err != nil || f != nil && f.Failure == gate.Hung {
		return 0, err
	}
	return time.Since(start), nil
}

// shrink finds the lines that matter first. What they write is then held exactly.
func (w *search) shrink() {
	keepProgram := func(program []byte) bool { return w.try(program, w.best.Case.Input) }
	keepInput := func(input []byte) bool { return w.try(w.best.Case.Program, input) }
	reducesInput := !w.dialect.options.KeepInput

	if reducesInput && len(w.best.Case.Input) > 0 {
		keepInput(nil)
	}
	lexical.Prune(w.best.Case.Program, keepProgram, w.Exhausted)
	w.symptom = w.dialect.symptom(w.best)
	w.exact = true
	for before := -1; w.gains > before; {
		before = w.gains
		if reducesInput {
			lexical.ThinText(w.best.Case.Input, keepInput, w.Exhausted)
		}
		lexical.Shrink(w.best.Case.Program, keepProgram, w.Exhausted)
	}
}

// try makes a program and its input the best so far, if they keep the symptom and
// are valid. Few keep the symptom, so that is asked first.
func (w *search) try(program, input []byte) bool {
	if !w.Spend(sha256.Sum256(fmt.Appendf(nil, "%d %s%s", len(program), program, input))) {
		return false
	}
	c := plain.Derive(w.best.Case, w.best.Case.ID, program, input)
	var shown *specimen
	if w.odds != nil {
		shown = w.showSometimes(c)
	} else if s := w.probe(c); s != nil && w.symptom.shownBy(w.dialect.symptom(*s), w.exact) {
		shown = s
	}
	if shown == nil {
		return false
	}
	if valid, _ := w.dialect.Valid(w.ctx, c); !valid || !w.adopt(*shown) {
		return false
	}
	w.best = *shown
	w.gains++
	return true
}

// probe puts a case to the sides once. It returns nil if there is no finding.
func (w *search) probe(c plain.Case) *specimen {
	hurried := c
	if c.Terms != nil {
		hurried.Terms = new(*c.Terms)
		hurried.Terms.Timeout = 0 // which leaves that of a try
	}
	f, err := w.prober.Probe(w.ctx, hurried)
	if err != nil || f == nil {
		return nil
	}
	if f.Failure == gate.Hung {
		w.ChargeHang()
	}
	return &specimen{Case: c, Finding: *f}
}
