package casefile

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lockstep/gate"
	"lockstep/internal/sabline/laws"
	"lockstep/internal/sabline/observed"
	"lockstep/internal/sabline/stage"
	"lockstep/internal/sys/jsonspan"
	"lockstep/protocol"
)

// replyLaw makes an expectation of a test on the reply in one stage.
func replyLaw[Reply any](s gate.Stage, name string, test func(*Reply) *gate.Breach) gate.Law {
	return gate.Law{Stage: stage.Expectations, Name: name, Check: func(seen gate.Observation) *gate.Breach {
		reply, err := observed.DecodeReply[Reply](seen[s])
		if err != nil {
			return laws.Unreadable(err)
		}
		return test(reply)
	}}
}

// differIfSet is differ for an expectation that a case may leave out.
func differIfSet[T any](at string, want *T, got T) *gate.Breach {
	if want == nil {
		return nil
	}
	return laws.Differ(at, *want, got)
}

func (w *Written) expectBudget(reply *protocol.BudgetReply) *gate.Breach {
	describe := func(canonical *string) string {
		if canonical == nil {
			return "invalid"
		}
		return fmt.Sprintf("%q", *canonical)
	}
	return cmp.Or(
		laws.Differ("the canonical text", describe(w.Canonical), describe(reply.Canonical)),
		differIfSet("the message", w.Message, reply.Invalid),
		laws.Differ("outside", cmp.Or(w.Outside, "(within)"), cmp.Or(reply.Outside, "(within)")),
	)
}

func (w *Written) expectPolicy(seen gate.Observation) *gate.Breach {
	return includes("the policy", w.policy, seen[stage.Policies])
}

func (w *Written) expectProfile(reply *protocol.BudgetReply) *gate.Breach {
	return laws.Differ("the profile", *w.ProfileName, *cmp.Or(reply.Profile, new("")))
}

func (w *Written) expectTree(reply *protocol.ParseReply) *gate.Breach {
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
	return laws.DifferText("the tree", w.tree, tree)
}

func (w *Written) expectCheck(reply *protocol.CheckReply) *gate.Breach {
	var want, got, loops []string
	for _, p := range reply.Problems {
		got = append(got, observed.Position(p))
	}
	switch {
	case w.Check != nil:
		want = *w.Check
	case w.Refused != "":
		want, got = []string{w.Refused}, got[:min(1, len(got))]
	}
	for _, loop := range reply.Loops {
		loops = append(loops, fmt.Sprint(loop.Line, " ", loop.Verdict))
	}
	return cmp.Or(laws.Differ("the problems", want, got), differIfSet("the loops", w.Loops, loops))
}

func (w *Written) expectAudit(seen gate.Observation) *gate.Breach {
	return includes("the audit", w.audit, seen[stage.Audits])
}

func (w *Written) expectRun(r *observed.Run, seen gate.Observation) *gate.Breach {
	problem := protocol.Problem{Message: r.Invalid}
	if problems := r.Document.Problems(); len(problems) > 0 {
		problem = problems[0]
	}
	return cmp.Or(
		laws.Differ("the ending", w.summary(), r.Summary()),
		laws.DifferText("standard output", w.Stdout, r.Output(observed.Position)),
		laws.DifferText("standard error", w.Stderr, r.Stderr),
		differIfSet("the message", w.Message, problem.Message),
		differIfSet("the advice", w.Fixes, problem.Fixes),
		laws.Differ("the calls", strings.Join(w.Calls, "; "), strings.Join(r.Calls, "; ")),
		laws.DifferText("the files", stage.Listing(slices.Concat(w.Files, w.Wrote)), seen[stage.Files]),
		differIfSet("steps_used", w.StepsUsed, *cmp.Or(r.StepsUsed, new(int64(-1)))),
		differIfSet("size_used", w.SizeUsed, *cmp.Or(r.SizeUsed, new(int64(-1)))),
		w.expectReceipt(cmp.Or(r.Recorded, &observed.Receipt{}), seen[stage.Receipts]),
		w.expectEvents(seen),
		w.expectTests(r),
		w.expectHidden(r, seen),
	)
}

// expectChain takes the chains of all a test request's verdicts as one.
func (w *Written) expectChain(r *observed.Run, _ gate.Observation) *gate.Breach {
	chain := r.RunReply.Calls
	for _, v := range r.Verdicts {
		if v.Calls != nil {
			chain = append(chain, *v.Calls...)
		}
	}
	var got []string
	for _, call := range chain {
		got = append(got, fmt.Sprintf("%s:%d", call.File, call.Line))
	}
	return laws.Differ("the chain of calls", *w.Chain, got)
}

func (w *Written) expectTests(r *observed.Run) *gate.Breach {
	if !w.Test {
		return nil
	}
	var messages []string
	for _, v := range r.Verdicts {
		if v.Error != nil {
			messages = append(messages, v.Error.Message)
		}
	}
	return cmp.Or(
		laws.Differ("the number of tests", *cmp.Or(w.Tests, new(len(r.Verdicts))), *cmp.Or(r.Tests, new(-1))),
		differIfSet("the messages", w.Messages, messages),
	)
}

func (w *Written) expectReceipt(r *observed.Receipt, text []byte) (breach *gate.Breach) {
	if w.EffectsUsed != nil {
		breach = laws.Differ("effects_used", w.EffectsUsed, r.Predicate.EffectsUsed)
	}
	if w.Subjects != nil {
		var names []string
		for _, subject := range r.Subject {
			names = append(names, subject.Name)
		}
		breach = cmp.Or(breach, laws.Differ("the subjects", w.Subjects, names))
	}
	if w.Receipt != nil {
		breach = cmp.Or(breach, includes("the receipt", w.Receipt, jsonspan.Value(text, "predicate")))
	}
	return breach
}

func (w *Written) expectEvents(seen gate.Observation) *gate.Breach {
	if w.Events == nil {
		return nil
	}
	events, err := observed.DecodeEvents(seen)
	if err != nil {
		return laws.Unreadable(err)
	}
	var kinds []string
	for _, e := range events {
		if e.Event != "start" && e.Event != "subjects" && e.Event != "end" {
			kinds = append(kinds, e.Event)
		}
	}
	return laws.Differ("the events", *w.Events, kinds)
}

// expectHidden looks for planted texts everywhere but in the program's own output.
func (w *Written) expectHidden(r *observed.Run, seen gate.Observation) *gate.Breach {
	for _, text := range w.Hidden {
		encoded, _ := protocol.Marshal(text) // a string always can be
		for _, record := range [][]byte{r.EndFrames, seen[stage.Receipts], seen[stage.Streams]} {
			if i := bytes.Index(record, encoded[1:len(encoded)-1]); i >= 0 {
				return &gate.Breach{At: "the records", Want: "no " + text, Got: string(record[max(0, i-60) : i+len(encoded)-2])}
			}
		}
	}
	return nil
}

// includes returns a breach unless the JSON got includes want: an object that
// is not empty may have more keys, and all else is equal.
func includes(at string, want, got []byte) *gate.Breach {
	wantKeys, wantParts := jsonspan.Parts(want)
	gotKeys, gotParts := jsonspan.Parts(got)
	switch {
	case len(wantKeys) > 0 && len(gotKeys) > 0:
		for i, key := range wantKeys {
			part := []byte("(nothing)")
			if j := slices.Index(gotKeys, key); j >= 0 {
				part = gotParts[j]
			}
			if breach := includes(at+"."+key, wantParts[i], part); breach != nil {
				return breach
			}
		}
		return nil
	case len(wantKeys)+len(gotKeys) == 0 && len(wantParts) > 0 && len(wantParts) == len(gotParts):
		for i := range wantParts {
			if breach := includes(fmt.Sprintf("%s[%d]", at, i), wantParts[i], gotParts[i]); breach != nil {
				return breach
			}
		}
		return nil
	}
	return laws.Differ(at, string(bytes.TrimSpace(want)), string(bytes.TrimSpace(got)))
}
