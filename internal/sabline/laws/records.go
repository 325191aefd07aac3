package laws

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"lockstep/gate"
	"lockstep/internal/sabline/observed"
	"lockstep/internal/sabline/stage"
)

// recordsTally is the law that a run's three records tell one story.
func recordsTally() gate.Law {
	return OfRun(stage.Laws, "the document, the receipt and the stream tally", func(r *observed.Run, seen gate.Observation) *gate.Breach {
		if r.Invalid != "" {
			return Differ("the ending", "raised BudgetError", r.Summary())
		}
		if r.Recorded == nil {
			return &gate.Breach{At: "the receipt", Want: "a receipt", Got: "null"}
		}
		return cmp.Or(
			Differ("document.raised", "null", orNull(r.Document.Raised)),
			Differ("the masked times that have a wrong form", "none", cmp.Or(strings.TrimSpace(string(seen[stage.Misformed])), "none")),
			exitTallies(r),
			streamTallies(r, seen),
		)
	})
}

// exitTallies holds the receipt's exit against the document.
func exitTallies(r *observed.Run) *gate.Breach {
	d, got := &r.Document, r.Recorded.Predicate.Exit
	want := observed.Exit{Status: d.Exit, Outcome: observed.OutcomeFailed}
	switch problems := d.Problems(); {
	case orNull(d.StoppedBy) == "steps":
		want.Outcome, want.Code = observed.OutcomeTimeout, new("E610")
	case orNull(d.StoppedBy) == "size":
		want.Outcome, want.Code = observed.OutcomeOutOfMemory, new("E611")
	case d.Refused != nil && len(problems) > 0:
		want.Outcome, want.Code = observed.OutcomeDidNotCompile, &problems[0].Code
	case d.Error != nil && got.Outcome != observed.OutcomeOK:
		// The document does not say whether an error was a refusal or came from loading.
		want.Outcome, want.Code = got.Outcome, &d.Error.Code
	case d.Error == nil && orNull(d.Exit) == "0":
		want.Outcome = observed.OutcomeOK
	}
	return cmp.Or(
		Differ("the receipt's exit.outcome", want.Outcome, got.Outcome),
		Differ("the receipt's exit.code", orNull(want.Code), orNull(got.Code)),
		Differ("the receipt's exit.status", orNull(want.Status), orNull(got.Status)),
	)
}

// streamTallies holds the stream against the receipt.
func streamTallies(r *observed.Run, seen gate.Observation) *gate.Breach {
	events, err := observed.DecodeEvents(seen)
	if err != nil || len(events) == 0 {
		return Unreadable(cmp.Or(err, errors.New("there are no events")))
	}
	first, last := events[0], events[len(events)-1]
	// Each is a count for every distinct entry.
	heard, recorded := map[observed.Entry]int{}, map[observed.Entry]int{}
	for _, e := range events {
		switch e.Event {
		case "effect":
			heard[observed.Entry{Event: e.Event, Effect: e.Effect}]++
		case "grant", "refusal", "declassify":
			heard[e.Entry]++
		}
	}
	p := &r.Recorded.Predicate
	for effect, times := range p.EffectsUsed {
		recorded[observed.Entry{Event: "effect", Effect: effect}] = times
	}
	for kind, tallies := range map[string][]observed.Tally{"grant": p.GrantsUsed, "refusal": p.Refusals, "declassify": p.Declassifications} {
		for _, t := range tallies {
			// A tool's grant has no event of its own.
			t.Event = kind
			if !strings.HasPrefix(t.Grant, "tool:") {
				recorded[t.Entry] += t.Times
			}
		}
	}
	var counts *gate.Breach
	if !maps.Equal(recorded, heard) {
		counts = Differ("the stream's counts", recorded, heard)
	}
	return cmp.Or(
		Differ("the first event", "start", first.Event),
		Differ("the last event", "end", last.Event),
		DifferText("the last event's receipt", bytes.TrimSpace(seen[stage.Receipts]), last.Receipt),
		counts,
	)
}

// verdictsTally is the law that the end of a test request follows from its verdicts.
func verdictsTally() gate.Law {
	return OfRun(stage.Laws, "the verdicts and the document tally", func(r *observed.Run, _ gate.Observation) *gate.Breach {
		if r.Tests == nil {
			return &gate.Breach{At: "the end frame", Want: "a number of tests", Got: "none"}
		}
		status := 1
		if *r.Tests > 0 && !slices.ContainsFunc(r.Verdicts, func(v observed.Verdict) bool { return !v.Passed }) {
			status = 0
		}
		var breach *gate.Breach
		switch {
		case r.Invalid != "":
			breach = cmp.Or(Differ("the ending", "raised BudgetError", r.Summary()), Differ("the number of tests", 0, *r.Tests))
		case len(r.Verdicts) > *r.Tests:
			breach = Differ("the number of verdicts", *r.Tests, len(r.Verdicts))
		case len(r.Verdicts) == *r.Tests && (*r.Tests > 0 || r.Code() == "none"):
			breach = Differ("the ending", fmt.Sprint("exit ", status), r.Summary())
		case *r.Tests > 0 && r.Code() != "none" && r.Code() != "E326":
			breach = Differ("the error that ended the tests", "E615", r.Code())
		}
		for _, v := range r.Verdicts {
			breach = cmp.Or(breach, Differ("the results of "+v.Name, 1, CountTrue(v.Passed, v.Returned != "", v.Error != nil, v.Failed != nil)))
		}
		return cmp.Or(breach, Differ("the receipts and events", 0, r.Events+len(r.Receipt)))
	})
}
