package corpus

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"lockstep/gate"
	"lockstep/internal/sabline/gen"
	"lockstep/protocol"
)

// A written case is one with expectations. Its exported fields are the
// settings of a case file, which docs/sabline/cases.md describes.
type written struct {
	id string
	Input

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
	Events      *[]string      `toml:"events"`
	Hidden      []string       `toml:"hidden"`
	Tests       *int           `toml:"tests"`
	Messages    *[]string      `toml:"messages"`

	stdout, stderr       []byte
	tree, receipt, audit []byte
	wrote                []gate.File
}

func newWritten(id string, files ...gate.File) *written {
	w := &written{Input: defaults(), id: id}
	w.Files = files
	return w
}

// isBudget reports whether w is a budget request, and not a program.
func (w *written) isBudget() bool {
	isSource := func(f gate.File) bool { return strings.HasSuffix(f.Name, ".vel") }
	return w.Canonical != nil || w.Invalid && w.Sources == nil && !slices.ContainsFunc(w.Files, isSource)
}

// asCase returns w's trials, each with what w expects of it.
func (w *written) asCase() Case {
	if w.Agree {
		return w.Case(w.id)
	}
	if w.isBudget() {
		budget := w.expectedBudgetTrial()
		budget.Laws = append(budget.Laws, replyLaw(budget.Stages[0], "the budget reads as the case expects", w.expectBudget))
		return w.gateCase(w.id, budget, roundTrip(w.Input))
	}
	isBuilt := w.Sources != nil
	w = w.offDisk()
	parse, check := w.parseTrial(), w.checkTrial()
	if w.tree != nil {
		parse.Laws = append(parse.Laws, replyLaw(parsers, "the tree is as the case expects", w.expectTree))
	}
	check.Laws = append(check.Laws, replyLaw(checks, "the check finds what the case expects", w.expectCheck))
	if w.audit != nil {
		check.Laws = append(check.Laws, gate.Law{Stage: expectations, Name: "the audit is as the case expects", Check: w.expectAudit})
	}
	run := w.runTrials()
	if !isBuilt { // those are too large to rewrite
		run[0] = w.withRewrites(run[0], pick(seeded(w.id), gen.Rewrites()))
	}
	return w.gateCase(w.id, append([]trial{parse, check}, run...)...)
}

// asRun is asCase for a program that other cases have too, so it is only run.
func (w *written) asRun() Case { return w.gateCase(w.id, w.runTrials()...) }

// offDisk returns w with its files in the request, if that is only a program
// which cannot tell. Laying a file out costs more than a small run does.
func (w *written) offDisk() *written {
	if len(w.Files) != 1 || w.Files[0].Name != w.Entry || w.Files[0].Type != 0 || w.StopFile != "" || bytes.Contains(w.program(), []byte("file")) {
		return w
	}
	moved := *w
	moved.Files, moved.Sources = nil, []protocol.File{{Path: w.Entry, Data: w.program()}}
	return &moved
}

// runTrials are the trials that w's program shares with no other case.
func (w *written) runTrials() []trial {
	run := withReruns(w.runTrial())
	run.Laws = append(run.Laws, runLaw(expectations, "the run goes as the case expects", w.expectRun))
	budget := w.budgetTrials()
	if w.policy != nil || w.ProfileName != nil {
		budget = []trial{w.expectedBudgetTrial()}
	}
	return slices.Concat([]trial{run}, ceilingLaws(w.Input), budget)
}

// expectedBudgetTrial is the budget request, with what any kind of case may expect of it.
func (w *written) expectedBudgetTrial() trial {
	t := w.budgetTrial()
	if w.policy != nil {
		t.Laws = append(t.Laws, gate.Law{Stage: expectations, Name: "the OS policy is as the case expects", Check: w.expectPolicy})
	}
	if w.ProfileName != nil {
		t.Laws = append(t.Laws, replyLaw(t.Stages[0], "the profile is named as the case expects", w.expectProfile))
	}
	return t
}

// summary is the ending that w expects, as run.summary would put it.
func (w *written) summary() string {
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
