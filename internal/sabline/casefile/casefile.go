// Package casefile reads and writes Sabline's case files, and holds a runtime to
// what they expect. docs/sabline/cases.md describes the format.
//
// [Load] gives the cases in a user's files, [Parse] those in one file's text, and
// [Format] the text that saves an input as a case.
package casefile

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"lockstep/gate"
	"lockstep/internal/sabline/gen"
	"lockstep/internal/sabline/laws"
	"lockstep/internal/sabline/seeded"
	"lockstep/internal/sabline/side"
	"lockstep/internal/sabline/stage"
	"lockstep/protocol"
)

// A Written case is one with expectations. Its fields are the settings and the
// sections of a case file.
type Written struct {
	ID string `toml:"-"`
	side.Input

	// How it ends.
	Refused string    `toml:"refused"`
	Error   string    `toml:"error"`
	Stopped string    `toml:"stopped"`
	Exit    int       `toml:"exit"`
	Invalid bool      `toml:"invalid"`
	Message *string   `toml:"message"`
	Fixes   *[]string `toml:"fixes"`
	// Agree says that it expects nothing at all, but agreement and the laws.
	Agree bool `toml:"agree"`

	// Of a budget.
	Canonical *string `toml:"canonical"`
	Outside   string  `toml:"outside"`

	// Of a budget, or of a program's.
	ProfileName *string `toml:"profile_name"`
	policy      []byte

	ofProgram
}

// ofProgram holds the expectations that only a case with a program can have.
type ofProgram struct {
	Check       *[]string      `toml:"check"`
	Loops       *[]string      `toml:"loops"`
	StepsUsed   *int64         `toml:"steps_used"`
	SizeUsed    *int64         `toml:"size_used"`
	EffectsUsed map[string]int `toml:"effects_used"`
	Subjects    []string       `toml:"subjects"`
	Calls       []string       `toml:"calls"`
	Chain       *[]string      `toml:"chain"`
	Events      *[]string      `toml:"events"`
	Hidden      []string       `toml:"hidden"`
	Tests       *int           `toml:"tests"`
	Messages    *[]string      `toml:"messages"`

	Stdout, Stderr, Receipt []byte      `toml:"-"`
	Wrote                   []gate.File `toml:"-"`
	tree, audit             []byte
}

// New returns a case that has the default settings and expects a silent success.
func New(id string, files ...gate.File) *Written {
	w := &Written{Input: side.Defaults(), ID: id}
	w.Files = files
	return w
}

// IsBudget reports whether w is a budget request, and not a program.
func (w *Written) IsBudget() bool {
	isSource := func(f gate.File) bool { return strings.HasSuffix(f.Name, ".vel") }
	return w.Canonical != nil || w.Invalid && w.Sources == nil && !slices.ContainsFunc(w.Files, isSource)
}

// Whole returns w's trials, each with what w expects of it.
func (w *Written) Whole() side.Case {
	if w.Agree {
		return laws.Case(&w.Input, w.ID)
	}
	if w.IsBudget() {
		budget := w.expectedBudgetTrial()
		budget.Laws = append(budget.Laws, replyLaw(budget.Stages[0], "the budget reads as the case expects", w.expectBudget))
		return w.Case(w.ID, budget, laws.RoundTrip(w.Input))
	}
	isBuilt := w.Sources != nil
	w = w.OffDisk()
	parse := laws.ParseTrial(&w.Input)
	if w.tree != nil {
		parse.Laws = append(parse.Laws, replyLaw(stage.Parsers, "the tree is as the case expects", w.expectTree))
	}
	run := w.runTrials()
	if !isBuilt { // those are too large to rewrite
		run[0] = laws.WithRewrites(&w.Input, run[0], seeded.Pick(seeded.New(w.ID), gen.Rewrites()))
	}
	return w.Case(w.ID, append([]side.Trial{parse, w.ExpectedCheck()}, run...)...)
}

// RunOnly is [Written.Whole] for a program that other cases have too, so it is only run.
func (w *Written) RunOnly() side.Case { return w.Case(w.ID, w.runTrials()...) }

// OffDisk returns w with its files in the request, if that is only a program
// which cannot tell. Laying a file out costs more than a small run does.
func (w *Written) OffDisk() *Written {
	if len(w.Files) != 1 || w.Files[0].Name != w.Entry || w.Files[0].Type != 0 || w.StopFile != "" || bytes.Contains(w.Program(), []byte("file")) {
		return w
	}
	moved := *w
	moved.Files, moved.Sources = nil, []protocol.File{{Path: w.Entry, Data: w.Program()}}
	return &moved
}

// ExpectedCheck returns the check of w's file, with what w expects of it.
func (w *Written) ExpectedCheck() side.Trial {
	check := laws.CheckTrial(&w.Input)
	check.Laws = append(check.Laws, replyLaw(stage.Checks, "the check finds what the case expects", w.expectCheck))
	if w.audit != nil {
		check.Laws = append(check.Laws, gate.Law{Stage: stage.Expectations, Name: "the audit is as the case expects", Check: w.expectAudit})
	}
	return check
}

// RunLaw returns the law that a run goes as w expects.
func (w *Written) RunLaw() gate.Law {
	return laws.OfRun(stage.Expectations, "the run goes as the case expects", w.expectRun)
}

// runTrials are the trials that w's program shares with no other case.
func (w *Written) runTrials() []side.Trial {
	run := laws.WithReruns(laws.RunTrial(&w.Input))
	run.Laws = append(run.Laws, w.RunLaw())
	budget := laws.BudgetTrials(&w.Input)
	if w.policy != nil || w.ProfileName != nil {
		budget = []side.Trial{w.expectedBudgetTrial()}
	}
	trials := []side.Trial{run}
	if w.Chain != nil {
		chain := laws.ChainTrial(run)
		chain.Name = "chain of calls"
		chain.Laws = []gate.Law{laws.OfRun(stage.Expectations, "the chain of calls is as the case expects", w.expectChain)}
		trials = append(trials, chain)
	}
	return slices.Concat(trials, laws.OfCeilings(w.Input), budget)
}

// expectedBudgetTrial is the budget request, with what any kind of case may expect of it.
func (w *Written) expectedBudgetTrial() side.Trial {
	t := laws.BudgetTrial(&w.Input)
	if w.policy != nil {
		t.Laws = append(t.Laws, gate.Law{Stage: stage.Expectations, Name: "the OS policy is as the case expects", Check: w.expectPolicy})
	}
	if w.ProfileName != nil {
		t.Laws = append(t.Laws, replyLaw(t.Stages[0], "the profile is named as the case expects", w.expectProfile))
	}
	return t
}

// summary is the ending that w expects, as [observed.Run.Summary] would put it.
func (w *Written) summary() string {
	switch {
	case w.Invalid:
		return "raised BudgetError"
	case w.Refused != "":
		return "refused " + w.Refused
	case w.Error != "":
		return "error " + w.Error
	case w.Stopped != "":
		return "stopped " + w.Stopped
	}
	return fmt.Sprintf("exit %d", w.Exit)
}
