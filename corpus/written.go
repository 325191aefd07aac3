package corpus

import (
	"cmp"
	"fmt"
	"strings"

	"lockstep/gate"
	"lockstep/protocol"
)

// A written case is one with expectations. Its exported fields are the
// settings of a case file, which docs/cases.md describes.
type written struct {
	given

	Refused     string         `toml:"refused"`
	Error       string         `toml:"error"`
	Stopped     string         `toml:"stopped"`
	Exit        int            `toml:"exit"`
	Check       *[]string      `toml:"check"`
	Message     *string        `toml:"message"`
	StepsUsed   *int64         `toml:"steps_used"`
	SizeUsed    *int64         `toml:"size_used"`
	EffectsUsed map[string]int `toml:"effects_used"`
	Subjects    []string       `toml:"subjects"`
	Canonical   *string        `toml:"canonical"`
	Invalid     bool           `toml:"invalid"`

	id             string
	files          []gate.File
	stdout, stderr []byte
	tree           []byte
}

func newWritten(id string, files ...gate.File) *written {
	return &written{given: defaults(), id: id, files: files}
}

// isBudget reports whether w has no program.
func (w *written) isBudget() bool { return len(w.files)+len(w.sources) == 0 }

// program returns the entry file's text.
func (w *written) program() []byte {
	for _, f := range w.sources {
		if f.Path == w.Entry {
			return f.Data
		}
	}
	for _, f := range w.files {
		if f.Name == w.Entry {
			return f.Data
		}
	}
	return nil
}

func (w *written) gateCase() Case {
	if w.isBudget() {
		budget := w.budgetTrial()
		budget.Laws = []gate.Law{replyLaw(budgets, "the budget reads as the case expects", w.expectBudget)}
		return Case{ID: w.id, Trials: []trial{budget}}
	}
	parse, check, run := w.parseTrial(), w.checkTrial(), withReruns(w.runTrial())
	if w.tree != nil {
		parse.Laws = append(parse.Laws, replyLaw(parsers, "the tree is as the case expects", w.expectTree))
	}
	check.Laws = append(check.Laws, replyLaw(checks, "the check finds what the case expects", w.expectProblems))
	run.Laws = append(run.Laws, runLaw(expectations, "the run goes as the case expects", w.expectRun))
	return Case{
		ID: w.id, Program: w.program(), Files: w.files, OwnBudget: w.ownBudget(),
		Trials: []trial{parse, check, run},
	}
}

// replyLaw makes an expectation of a test on the reply in one stage.
func replyLaw[Reply any](stage gate.Stage, name string, test func(*Reply) *gate.Breach) gate.Law {
	return gate.Law{Stage: expectations, Name: name, Check: func(seen gate.Observation) *gate.Breach {
		reply, err := decodeReply[Reply](seen[stage])
		if err != nil {
			return unreadable(err)
		}
		return test(reply)
	}}
}

func (w *written) expectBudget(reply *protocol.BudgetReply) *gate.Breach {
	describe := func(canonical *string) string {
		if canonical == nil {
			return "invalid"
		}
		return fmt.Sprintf("%q", *canonical)
	}
	if breach := differ("the canonical text", describe(w.Canonical), describe(reply.Canonical)); breach != nil || w.Message == nil {
		return breach
	}
	return differ("the message", *w.Message, reply.Invalid)
}

func (w *written) expectTree(reply *protocol.ParseReply) *gate.Breach {
	var tree []byte
	for _, n := range reply.Tree {
		tree = append(tree, strings.Repeat("  ", min(max(n.Depth, 0), len(w.tree)))+n.Kind...)
		if n.Line != 0 {
			tree = fmt.Appendf(tree, " @%d", n.Line)
		}
		if n.Text != "" {
			tree = fmt.Appendf(tree, " %q", n.Text)
		}
		tree = append(tree, '\n')
	}
	return differText("the tree", w.tree, tree)
}

func (w *written) expectProblems(reply *protocol.CheckReply) *gate.Breach {
	var want, got []string
	for _, p := range reply.Problems {
		got = append(got, position(p))
	}
	switch {
	case w.Check != nil:
		want = *w.Check
	case w.Refused != "":
		want, got = []string{w.Refused}, got[:min(1, len(got))]
	}
	return differ("the problems", want, got)
}

func (w *written) expectRun(r *run, _ gate.Observation) *gate.Breach {
	breach := cmp.Or(
		differ("the ending", w.summary(), r.summary()),
		differText("standard output", w.stdout, r.stdout),
		differText("standard error", w.stderr, r.stderr),
	)
	if breach != nil {
		return breach
	}
	if problems := r.Document.Problems(); w.Message != nil && len(problems) > 0 {
		breach = differ("the message", *w.Message, problems[0].Message)
	}
	if w.StepsUsed != nil {
		breach = cmp.Or(breach, differ("steps_used", orNull(w.StepsUsed), orNull(r.StepsUsed)))
	}
	if w.SizeUsed != nil {
		breach = cmp.Or(breach, differ("size_used", orNull(w.SizeUsed), orNull(r.SizeUsed)))
	}
	return cmp.Or(breach, w.expectReceipt(cmp.Or(r.receipt, &receipt{})))
}

func (w *written) expectReceipt(r *receipt) (breach *gate.Breach) {
	if w.EffectsUsed != nil {
		breach = differ("effects_used", w.EffectsUsed, r.Predicate.EffectsUsed)
	}
	if w.Subjects != nil {
		var names []string
		for _, subject := range r.Subject {
			names = append(names, subject.Name)
		}
		breach = cmp.Or(breach, differ("the subjects", w.Subjects, names))
	}
	return breach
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
