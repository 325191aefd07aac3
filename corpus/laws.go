package corpus

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"strconv"
	"strings"

	"lockstep/gate"
	"lockstep/internal/sys/jsonspan"
	"lockstep/protocol"
)

// recordsTally is the law that a run's three records tell one story.
func recordsTally() gate.Law {
	return runLaw(laws, "the document, the receipt and the stream tally", func(r *run, seen gate.Observation) *gate.Breach {
		if r.Invalid != "" {
			return differ("the ending", "raised BudgetError", r.summary())
		}
		if r.receipt == nil {
			return &gate.Breach{At: "the receipt", Want: "a receipt", Got: "null"}
		}
		return cmp.Or(
			differ("document.raised", "null", orNull(r.Document.Raised)),
			exitTallies(r),
			streamTallies(r, seen),
		)
	})
}

// exitTallies holds the receipt's exit against the document.
func exitTallies(r *run) *gate.Breach {
	d, got := &r.Document, r.receipt.Predicate.Exit
	want := exit{Status: d.Exit, Outcome: outcomeFailed}
	switch problems := d.Problems(); {
	case orNull(d.StoppedBy) == "steps":
		want.Outcome, want.Code = outcomeTimeout, new("E610")
	case orNull(d.StoppedBy) == "size":
		want.Outcome, want.Code = outcomeOutOfMemory, new("E611")
	case d.Refused != nil && len(problems) > 0:
		want.Outcome, want.Code = outcomeDidNotCompile, &problems[0].Code
	case d.Error != nil && got.Outcome != outcomeOK:
		// The document does not say whether an error was a refusal or came from loading.
		want.Outcome, want.Code = got.Outcome, &d.Error.Code
	case d.Error == nil && orNull(d.Exit) == "0":
		want.Outcome = outcomeOK
	}
	return cmp.Or(
		differ("the receipt's exit.outcome", want.Outcome, got.Outcome),
		differ("the receipt's exit.code", orNull(want.Code), orNull(got.Code)),
		differ("the receipt's exit.status", orNull(want.Status), orNull(got.Status)),
	)
}

// streamTallies holds the stream against the receipt.
func streamTallies(r *run, seen gate.Observation) *gate.Breach {
	events, err := decodeEvents(seen)
	if err != nil || len(events) == 0 {
		return unreadable(cmp.Or(err, errors.New("there are no events")))
	}
	first, last := events[0], events[len(events)-1]
	// Each is a count for every distinct entry.
	heard, recorded := map[entry]int{}, map[entry]int{}
	for _, e := range events {
		switch e.Event {
		case "effect":
			heard[entry{Event: e.Event, Effect: e.Effect}]++
		case "grant", "refusal", "declassify":
			heard[e.entry]++
		}
	}
	p := &r.receipt.Predicate
	for effect, times := range p.EffectsUsed {
		recorded[entry{Event: "effect", Effect: effect}] = times
	}
	for kind, tallies := range map[string][]tally{"grant": p.GrantsUsed, "refusal": p.Refusals, "declassify": p.Declassifications} {
		for _, t := range tallies {
			// A tool's grant has no event of its own.
			if t.Event = kind; !strings.HasPrefix(t.Grant, "tool:") {
				recorded[t.entry] += t.Times
			}
		}
	}
	var counts *gate.Breach
	if !maps.Equal(recorded, heard) {
		counts = differ("the stream's counts", recorded, heard)
	}
	return cmp.Or(
		differ("the first event", "start", first.Event),
		differ("the last event", "end", last.Event),
		differText("the last event's receipt", bytes.TrimSpace(seen[receipts]), last.Receipt),
		counts,
	)
}

// withReruns makes a run go on to its [reruns], and to being [stopped].
func withReruns(t trial) trial {
	t.Then = func(seen gate.Observation) []trial { return append(reruns(t, seen), stopped(t, seen)...) }
	return t
}

// withStop makes a run go on to being [stopped].
func withStop(t trial) trial {
	t.Then = func(seen gate.Observation) []trial { return stopped(t, seen) }
	return t
}

// stopped returns what follows from a run that was long enough to look for a
// stop file: given one, it must end at its first look.
func stopped(t trial, seen gate.Observation) []trial {
	// Most runs are too short, and are not worth decoding.
	frames := bytes.TrimSpace(seen[stageOf[t.Request.Op]])
	end := frames[bytes.LastIndexByte(frames, '\n')+1:]
	if steps, _ := strconv.Atoi(string(jsonspan.Value(end, "end", "steps_used"))); steps < protocol.StopInterval {
		return nil
	}
	first, err := decodeRun(seen)
	if err != nil {
		return nil
	}
	req := t.Request
	req.StopFile = "." // which always exists
	law := runLaw(laws, "a stop file ends a run at its first look", func(r *run, _ gate.Observation) *gate.Breach {
		return cmp.Or(
			differ("the error's code", "E615", r.code()),
			differ("steps_used", strconv.Itoa(protocol.StopInterval), orNull(r.StepsUsed)),
			wroteStartOf(first, r),
		)
	})
	return []trial{{Name: t.Name + " with a stop file", Request: req, Stages: t.Stages, Laws: []gate.Law{law}}}
}

// reruns returns what follows from a run that stayed inside its limits. It
// must go the same way with the limits off, as users run it, and with limits of
// exactly what it spent. With either limit one lower, it must stop.
func reruns(t trial, seen gate.Observation) []trial {
	req := t.Request
	first, err := decodeRun(seen)
	if err != nil || first.Document.Stopped != nil || first.StepsUsed == nil || first.SizeUsed == nil || *first.StepsUsed == 0 {
		return nil
	}
	steps, size := *first.StepsUsed, *first.SizeUsed
	rerun := func(name string, steps, size *int64, law gate.Law) trial {
		req.Steps, req.Size = steps, size
		return trial{Name: name, Request: req, Stages: t.Stages, Laws: []gate.Law{law}}
	}
	exactSize := &size
	if mayHaveMeasured(first) {
		exactSize = req.Size
	}
	trials := []trial{
		rerun(t.Name+" with the limits off", nil, nil, sameRun(first)),
		rerun(t.Name+" at exactly its limits", &steps, exactSize, sameRun(first)),
		rerun(t.Name+" one step short", new(steps-1), nil, stoppedBy("steps", first)),
	}
	if size > 0 {
		trials = append(trials, rerun(t.Name+" one short of its size", nil, new(size-1), stoppedBy("size", first)))
	}
	return trials
}

// mayHaveMeasured reports whether r may have needed room under the size limit
// without spending it: for a file's text, a broken contract's values, or a value
// that turned out too deep, too long or impossible to write. Tests leave no
// receipt to say that they read no file.
func mayHaveMeasured(r *run) bool {
	return r.receipt == nil || r.receipt.Predicate.EffectsUsed["fs"] > 0 || r.met("E501", "E600", "E601", "E609", "E611", "E704")
}

func sameRun(first *run) gate.Law {
	return runLaw(laws, "limits that are not passed change nothing", func(r *run, _ gate.Observation) *gate.Breach {
		return cmp.Or(
			differ("the ending", first.summary(), r.summary()),
			differText("standard output", first.output(position), r.output(position)),
			differText("standard error", first.stderr, r.stderr),
		)
	})
}

func stoppedBy(limit string, first *run) gate.Law {
	return runLaw(laws, "a limit below what a run spends stops it", func(r *run, _ gate.Observation) *gate.Breach {
		return cmp.Or(differ("document.stopped_by", limit, orNull(r.Document.StoppedBy)), wroteStartOf(first, r))
	})
}

// wroteStartOf returns a breach unless the output of r is how that of first began.
func wroteStartOf(first, r *run) *gate.Breach {
	whole, part := first.output(position), r.output(position)
	return differText("standard output so far", whole[:min(len(part), len(whole))], part)
}
