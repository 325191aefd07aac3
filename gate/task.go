package gate

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
)

// A task is a trial of a case, with all that is needed to judge it.
type task[R any] struct {
	Trial[R]
	rules
	c *Case[R]

	unfiltered Stage // in which a filter has refused what a side wrote
	// The filter's last work. Sides mostly write the same, and a filter may be a process.
	lastFiltered struct {
		stage   Stage
		in, out []byte
	}
}

// rules are the parts of a trial that a check has been asked to judge, and how.
type rules struct {
	judged   []Stage
	laws     []Law
	observed []Stage // the trial's own stages, judged or not
	terms    Terms
	roster   roster

	sparse       bool
	compileStage Stage
	complaint    func(Observation) string // may be nil
}

// termsOf returns what a case is judged by.
func (cfg *Config[R]) termsOf(c *Case[R]) Terms {
	if c.Terms == nil {
		return Terms{Policies: cfg.Policies, Tolerance: cfg.Tolerance, Filters: cfg.Filters, Timeout: cfg.Timeout}
	}
	terms := *c.Terms
	terms.Timeout = cmp.Or(terms.Timeout, cfg.Timeout)
	return terms
}

func (cfg *Config[R]) judges(terms Terms, stage Stage) bool {
	return slices.Contains(cfg.Stages, stage) && terms.Policies[stage] != Ignored
}

func (p *Pair[R]) newTask(c *Case[R], trial Trial[R]) *task[R] {
	cfg := &p.cfg
	t := &task[R]{Trial: trial, c: c, rules: rules{
		observed:     trial.Stages,
		terms:        cfg.termsOf(c),
		roster:       p.roster,
		sparse:       cfg.Sparse,
		compileStage: cfg.CompileStage,
		complaint:    cfg.Complaint,
	}}
	add := func(stage Stage) {
		if cfg.judges(t.terms, stage) {
			t.judged = append(t.judged, stage)
		}
	}
	add(cfg.CompileStage)
	for _, stage := range trial.Stages {
		add(stage)
	}
	add(cfg.FilesStage)
	for _, law := range trial.Laws {
		if cfg.judges(t.terms, law.Stage) {
			t.laws = append(t.laws, law)
		}
	}
	if request, ok := any(&t.Request).(Preparer); ok && !t.empty() {
		request.Prepare(p.dir)
	}
	return t
}

func (r *rules) empty() bool { return len(r.judged)+len(r.laws) == 0 }

// all gives every comparison the same outcome: first the stages', then the laws'.
func (r *rules) all(o outcome) []comparison {
	comparisons := make([]comparison, 0, len(r.judged)+len(r.laws))
	for _, stage := range r.judged {
		comparisons = append(comparisons, comparison{stage, o})
	}
	for _, law := range r.laws {
		comparisons = append(comparisons, comparison{law.Stage, o})
	}
	return comparisons
}

func (t *task[R]) filter(ctx context.Context, filter Filter, stage Stage, text []byte) ([]byte, error) {
	last := &t.lastFiltered
	if last.stage == stage && bytes.Equal(last.in, text) {
		return last.out, nil
	}
	out, err := filter(ctx, text)
	if errors.Is(err, ErrUnfiltered) {
		t.unfiltered = stage
		out = text
	} else if err != nil {
		return nil, fmt.Errorf("filtering the %s of %s: %w", stage, t.c.ID, err)
	}
	last.stage = stage
	last.in = text
	last.out = out
	return out, nil
}
