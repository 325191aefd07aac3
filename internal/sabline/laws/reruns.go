package laws

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"

	"lockstep/gate"
	"lockstep/internal/sabline/observed"
	"lockstep/internal/sabline/side"
	"lockstep/internal/sabline/stage"
	"lockstep/internal/sys/jsonspan"
	"lockstep/protocol"
)

// WithReruns makes a run go on to runs under other limits, to one without
// optimisations, to one with a stop file, and to one that gives its chain of calls.
func WithReruns(t side.Trial) side.Trial {
	t.Then = func(seen gate.Observation) []side.Trial {
		first, err := observed.DecodeRun(seen)
		if err != nil {
			return nil
		}
		return slices.Concat(reruns(t, first), unoptimisedTrials(t, first), stopTrials(t, seen), chainTrials(t, first))
	}
	return t
}

// WithFewReruns is [WithReruns] for a long run. It goes on only to those that a
// compiler makes other code for: with the limits off, and without optimisations.
func WithFewReruns(t side.Trial) side.Trial {
	t.Then = func(seen gate.Observation) []side.Trial {
		first, err := observed.DecodeRun(seen)
		if err != nil {
			return nil
		}
		trials := reruns(t, first)
		limitsOff := trials[:min(1, len(trials))]
		return append(limitsOff, unoptimisedTrials(t, first)...)
	}
	return t
}

// WithStop makes a run go on to one with a stop file.
func WithStop(t side.Trial) side.Trial {
	t.Then = func(seen gate.Observation) []side.Trial { return stopTrials(t, seen) }
	return t
}

// stopTrials returns what follows from a run that was long enough to look for a
// stop file: given one, it must end at its first look.
func stopTrials(t side.Trial, seen gate.Observation) []side.Trial {
	// Most runs are too short, and are not worth decoding.
	frames := bytes.TrimSpace(seen[stage.OfOp(t.Request.Op)])
	end := frames[bytes.LastIndexByte(frames, '\n')+1:]
	if steps, _ := strconv.Atoi(string(jsonspan.Value(end, "end", "steps_used"))); steps < protocol.StopInterval {
		return nil
	}
	first, err := observed.DecodeRun(seen)
	if err != nil {
		return nil
	}
	req := t.Request
	req.StopFile = "." // which always exists
	law := OfRun(stage.Laws, "a stop file ends a run at its first look", func(r *observed.Run, _ gate.Observation) *gate.Breach {
		return cmp.Or(
			Differ("the error's code", "E615", r.Code()),
			Differ("steps_used", strconv.Itoa(protocol.StopInterval), orNull(r.StepsUsed)),
			wroteStartOf(first, r),
		)
	})
	return []side.Trial{{Name: t.Name + " with a stop file", Request: req, Stages: t.Stages, Laws: []gate.Law{law}}}
}

// reruns returns what follows from a run that stayed inside its limits. It
// must go the same way with the limits off, as users run it, and with limits of
// exactly what it spent. With either limit one lower, it must stop.
func reruns(t side.Trial, first *observed.Run) []side.Trial {
	req := t.Request
	if first.Document.Stopped != nil || first.StepsUsed == nil || first.SizeUsed == nil || *first.StepsUsed == 0 {
		return nil
	}
	steps, size := *first.StepsUsed, *first.SizeUsed
	rerun := func(name string, steps, size *int64, law gate.Law) side.Trial {
		req.Steps, req.Size = steps, size
		return side.Trial{Name: name, Request: req, Stages: t.Stages, Laws: []gate.Law{law}}
	}
	exactSize := &size
	if mayHaveMeasured(first) {
		exactSize = req.Size
	}
	trials := []side.Trial{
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
func mayHaveMeasured(r *observed.Run) bool {
	return r.Recorded == nil || r.Recorded.Predicate.EffectsUsed["fs"] > 0 || r.Met("E501", "E600", "E601", "E609", "E611", "E704")
}

func sameRun(first *observed.Run) gate.Law {
	return OfRun(stage.Laws, "limits that are not passed change nothing", func(r *observed.Run, _ gate.Observation) *gate.Breach {
		return wentAs(first, r)
	})
}

// wentAs returns a breach unless r wrote what first did, and ended in the same way.
func wentAs(first, r *observed.Run) *gate.Breach {
	return cmp.Or(
		Differ("the ending", first.Summary(), r.Summary()),
		DifferText("standard output", first.Output(observed.Position), r.Output(observed.Position)),
		DifferText("standard error", first.Stderr, r.Stderr),
	)
}

func stoppedBy(limit string, first *observed.Run) gate.Law {
	return OfRun(stage.Laws, "a limit below what a run spends stops it", func(r *observed.Run, _ gate.Observation) *gate.Breach {
		return cmp.Or(Differ("document.stopped_by", limit, orNull(r.Document.StoppedBy)), wroteStartOf(first, r))
	})
}

// wroteStartOf returns a breach unless the output of r is how that of first began.
func wroteStartOf(first, r *observed.Run) *gate.Breach {
	whole, part := first.Output(observed.Position), r.Output(observed.Position)
	return DifferText("standard output so far", whole[:min(len(part), len(whole))], part)
}
