// Package reducer makes the cases of plain commands smaller, as text in a language
// that it does not know. Start with [New].
package reducer

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strings"

	"lockstep/gate"
	"lockstep/internal/workbench/lexical"
	"lockstep/internal/workbench/reduce"
	"lockstep/plain"
)

// Options say what a reduction may change.
type Options struct {
	// Valid, if set, reports whether a case is one on which the sides ought to agree.
	// No other takes the place of a case.
	Valid func(context.Context, plain.Case) (bool, error)
	// KeepInput leaves a case's input as it is.
	KeepInput bool
}

// New returns a Reducer for plain commands. It reduces a case's file and its
// input, and keeps what two sides wrote where they first differ.
//
// It offers no other differences: most of its tries are not programs at all, and
// two implementations seldom refuse those alike.
func New(cfg gate.Config[plain.Request], o Options) (*reduce.Reducer[plain.Request], error) {
	cfg = reduce.Searching(cfg)
	cfg.Context = []gate.Stage{plain.Status, plain.Stderr} // a symptom is read from them
	return reduce.New(cfg, dialect{cfg, o})
}

// dialect is that of cases that are a file and its input.
type dialect struct {
	cfg     gate.Config[plain.Request]
	options Options
}

type specimen = reduce.Specimen[plain.Request]

// fileOf returns the name of a case's file.
func fileOf(c plain.Case) string { return c.Trials[0].Request.File }

func (dialect) Close()                             {}
func (dialect) Needs(cause *gate.Cause) []string   { return cause.Features }
func (dialect) Extension(s specimen) string        { return path.Ext(fileOf(s.Case)) }
func (dialect) Save(path string, s specimen) error { return plain.Save(path, s.Case) }
func (dialect) Remove(path string) error           { return plain.Remove(path) }

// Bare drops the expected outputs, which would be true of no smaller case.
func (dialect) Bare(c plain.Case) (plain.Case, bool) {
	c = c.Made()
	return plain.Derive(c, c.ID, c.Program, c.Input), true
}

func (d dialect) Valid(ctx context.Context, c plain.Case) (bool, error) {
	if d.options.Valid == nil {
		return true, nil
	}
	return d.options.Valid(ctx, c)
}

func (d dialect) symptom(s specimen) symptom {
	policies := d.cfg.Policies
	if s.Case.Terms != nil {
		policies = s.Case.Terms.Policies
	}
	return symptomOf(s, policies[s.Finding.Stage] == gate.SortedLines)
}

func (d dialect) Place(s specimen) string {
	place, _ := d.place(s)
	return place
}

// place describes a finding in terms that other programs with the same fault will
// share. It is telling if other faults are unlikely to.
func (d dialect) place(s specimen) (place string, telling bool) {
	f := s.Finding
	if f.Kind == gate.Flaky {
		return "flaky: " + f.Summary, true
	}
	place, telling = d.symptom(s).place()
	if len(d.cfg.More) > 0 {
		place = f.Between[0] + " and " + f.Between[1] + ", " + place
	}
	return place, telling
}

func (d dialect) Features(s specimen) []string {
	said := d.symptom(s).said
	features := slices.Concat([]string{d.Place(s)}, said[0], said[1], lexical.Vocabulary(s.Case.Program))
	if len(topics(s.Case)) == 0 {
		features = append(features, noNames)
	}
	return features
}

func (d dialect) Shrink(ctx context.Context, s specimen, budget *reduce.Budget, adopt func(specimen) bool) (specimen, []specimen) {
	w, err := d.search(ctx, s, budget, adopt)
	if err != nil {
		return s, nil // the caller's next judgement meets the same error
	}
	defer w.close()
	if s.Finding.Kind != gate.Flaky || w.learnOdds() {
		w.shrink()
	}
	return w.best, nil
}

// The cause of a plain finding is its place, and the error that stopped a side.
// Where those say little, it is also what the program needs of its language.
func (d dialect) Cause(ctx context.Context, s specimen) *gate.Cause {
	place, telling := d.place(s)
	var needs []string
	if !telling {
		needs = d.neededWords(ctx, s)
	} else if s.Finding.Kind != gate.Flaky {
		needs = d.symptom(s).reason()
	}
	// With the place among its features, a cause is the same only as one that has
	// that place and all that it needs.
	cause := &gate.Cause{Place: place, Telling: true, Features: setOf(append([]string{place}, needs...))}
	if len(needs) > 0 {
		cause.Place += ", with " + strings.Join(needs, " ")
	}
	return cause
}

// noNames is what a program needs if it uses no name of its language's library. Without
// it, such a cause would pass for that of every finding at its place.
const noNames = "no library name"

// topics returns the library's names that a case uses. One that its input quotes is data.
func topics(c plain.Case) []string {
	return slices.DeleteFunc(lexical.Topics(c.Program), func(name string) bool { return bytes.Contains(c.Input, []byte(`"`+name+`"`)) })
}

// neededWords returns those of a program's topics that cannot be changed for others;
// or, if there are none, its operators.
func (d dialect) neededWords(ctx context.Context, s specimen) []string {
	words := topics(s.Case)
	if w, err := d.search(ctx, s, reduce.NewBudget(ctx), adoptAny); err == nil {
		defer w.close()
		words = slices.DeleteFunc(words, func(word string) bool {
			return w.try(lexical.Substitute(s.Case.Program, word, word+"q"), s.Case.Input)
		})
	}
	if len(words) > 0 {
		return words
	}
	return append(lexical.Operators(s.Case.Program), noNames)
}
