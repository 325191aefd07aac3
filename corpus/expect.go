package corpus

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lockstep/gate"
	"lockstep/internal/sys/jsonspan"
	"lockstep/protocol"
)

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

// differIfSet is differ for an expectation that a case may leave out.
func differIfSet[T any](at string, want *T, got T) *gate.Breach {
	if want == nil {
		return nil
	}
	return differ(at, *want, got)
}

func (w *written) expectBudget(reply *protocol.BudgetReply) *gate.Breach {
	describe := func(canonical *string) string {
		if canonical == nil {
			return "invalid"
		}
		return fmt.Sprintf("%q", *canonical)
	}
	return cmp.Or(
		differ("the canonical text", describe(w.Canonical), describe(reply.Canonical)),
		differIfSet("the message", w.Message, reply.Invalid),
		differ("outside", cmp.Or(w.Outside, "(within)"), cmp.Or(reply.Outside, "(within)")),
	)
}

func (w *written) expectPolicy(seen gate.Observation) *gate.Breach {
	return includes("the policy", w.policy, seen[policies])
}

func (w *written) expectProfile(reply *protocol.BudgetReply) *gate.Breach {
	return differ("the profile", *w.ProfileName, *cmp.Or(reply.Profile, new("")))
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

func (w *written) expectCheck(reply *protocol.CheckReply) *gate.Breach {
	var want, got, loops []string
	for _, p := range reply.Problems {
		got = append(got, position(p))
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
	return cmp.Or(differ("the problems", want, got), differIfSet("the loops", w.Loops, loops))
}

func (w *written) expectAudit(seen gate.Observation) *gate.Breach {
	return includes("the audit", w.audit, seen[audits])
}

func (w *written) expectRun(r *run, seen gate.Observation) *gate.Breach {
	problem := protocol.Problem{Message: r.Invalid}
	if problems := r.Document.Problems(); len(problems) > 0 {
		problem = problems[0]
	}
	return cmp.Or(
		differ("the ending", w.summary(), r.summary()),
		differText("standard output", w.stdout, r.output(position)),
		differText("standard error", w.stderr, r.stderr),
		differIfSet("the message", w.Message, problem.Message),
		differIfSet("the advice", w.Fixes, problem.Fixes),
		differ("the calls", strings.Join(w.Calls, "; "), strings.Join(r.calls, "; ")),
		differText("the files", listing(slices.Concat(w.Files, w.wrote)), seen[files]),
		differIfSet("steps_used", w.StepsUsed, *cmp.Or(r.StepsUsed, new(int64(-1)))),
		differIfSet("size_used", w.SizeUsed, *cmp.Or(r.SizeUsed, new(int64(-1)))),
		w.expectReceipt(cmp.Or(r.receipt, &receipt{}), seen[receipts]),
		w.expectEvents(seen),
		w.expectTests(r),
		w.expectHidden(r, seen),
	)
}

func (w *written) expectTests(r *run) *gate.Breach {
	if !w.Test {
		return nil
	}
	var messages []string
	for _, v := range r.verdicts {
		if v.Error != nil {
			messages = append(messages, v.Error.Message)
		}
	}
	return cmp.Or(
		differ("the number of tests", *cmp.Or(w.Tests, new(len(r.verdicts))), *cmp.Or(r.tests, new(-1))),
		differIfSet("the messages", w.Messages, messages),
	)
}

func (w *written) expectReceipt(r *receipt, text []byte) (breach *gate.Breach) {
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
	if w.receipt != nil {
		breach = cmp.Or(breach, includes("the receipt", w.receipt, jsonspan.Value(text, "predicate")))
	}
	return breach
}

func (w *written) expectEvents(seen gate.Observation) *gate.Breach {
	if w.Events == nil {
		return nil
	}
	events, err := decodeEvents(seen)
	if err != nil {
		return unreadable(err)
	}
	var kinds []string
	for _, e := range events {
		if e.Event != "start" && e.Event != "subjects" && e.Event != "end" {
			kinds = append(kinds, e.Event)
		}
	}
	return differ("the events", *w.Events, kinds)
}

// expectHidden looks for planted texts everywhere but in the program's own output.
func (w *written) expectHidden(r *run, seen gate.Observation) *gate.Breach {
	for _, text := range w.Hidden {
		encoded, _ := protocol.Marshal(text) // a string always can be
		for _, record := range [][]byte{r.accounts, seen[receipts], seen[streams]} {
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
	return differ(at, string(bytes.TrimSpace(want)), string(bytes.TrimSpace(got)))
}
