package laws

import (
	"bytes"
	"cmp"
	"slices"

	"lockstep/gate"
	"lockstep/internal/sabline/observed"
	"lockstep/internal/sabline/side"
	"lockstep/internal/sabline/stage"
	"lockstep/internal/sys/jsonspan"
	"lockstep/protocol"
)

// RoundTrip is the law that in's budget, if valid, is its canonical text's too.
func RoundTrip(in side.Input) side.Trial {
	return converse("canonical text parses back to the same budget", func(d *dialogue) *gate.Breach {
		first := d.settle(in)
		if first.Canonical == nil {
			return nil
		}
		canonical, second := d.valid(side.Input{Allow: first.Canonical})
		want, _ := protocol.Marshal(first.Grants) // they were decoded from JSON
		got, _ := protocol.Marshal(second.Grants)
		return cmp.Or(Differ("the canonical text", *first.Canonical, canonical), DifferText("the grants", want, got))
	})
}

// OfMeet returns the trials that hold the meet to being the widest budget that two others cover.
func OfMeet(a, b, c string) []side.Trial {
	return []side.Trial{
		converse("the meet is commutative", func(d *dialogue) *gate.Breach {
			return d.unlike(d.meet(a, b), d.meet(b, a))
		}),
		converse("the meet is associative", func(d *dialogue) *gate.Breach {
			return d.unlike(d.meet(d.meet(a, b), c), d.meet(a, d.meet(b, c)))
		}),
		converse("the meet is idempotent", func(d *dialogue) *gate.Breach {
			return d.unlike(a, d.meet(a, a))
		}),
		converse("both budgets cover their meet", func(d *dialogue) *gate.Breach {
			both := d.meet(a, b)
			return cmp.Or(d.uncovered(a, both), d.uncovered(b, both))
		}),
		converse("the meet covers whatever both budgets cover", func(d *dialogue) *gate.Breach {
			narrow := d.meet(c, a) // which a covers; c alone seldom would be
			if d.uncovered(b, narrow) != nil {
				return nil
			}
			return d.uncovered(d.meet(a, b), narrow)
		}),
	}
}

// CoveringPermits is the law that wide permits the operations of in's program
// if a budget that it covers does. Credentials are the exception.
func CoveringPermits(in side.Input, wide, other string) side.Trial {
	return converse("a budget permits whatever one that it covers permits", func(d *dialogue) *gate.Breach {
		in := in
		in.Allow = new(d.meet(wide, other))
		narrow, _ := d.run(in)
		in.Allow = &wide
		d.valid(in)
		// The program prints a line for each operation that was permitted.
		if r, _ := d.run(in); len(r.Stdout) < len(narrow.Stdout) && r.Code() != "E318" {
			return DifferText("the operations permitted", narrow.Stdout, r.Stdout)
		}
		return nil
	})
}

// OfCeilings returns the trials that hold a run with ceilings against the same run
// with them in the other order, and with none. A run that has none has no such laws.
func OfCeilings(in side.Input) []side.Trial {
	if len(in.Ceilings) == 0 {
		return nil
	}
	reversed, free := in, in
	reversed.Ceilings = slices.Clone(in.Ceilings)
	slices.Reverse(reversed.Ceilings)
	free.Ceilings = nil
	refused := func(r *observed.Run) bool { return r.Code() == "E325" }

	trials := []side.Trial{converse("a budget inside every ceiling runs as with none", func(d *dialogue) *gate.Breach {
		// write_file will not write to a ceiling, which only a run that has one can know.
		r, under := d.run(in)
		if refused(r) || r.Invalid != "" || r.Met("E608") {
			return nil
		}
		_, without := d.run(free)
		listed := jsonspan.Value(under[stage.Receipts], "predicate", "run_parameters", "ceilings")
		var breach *gate.Breach
		for _, s := range []gate.Stage{stage.Runs, stage.Tests, stage.Calls, stage.Files, stage.Receipts, stage.Streams} {
			aside := bytes.ReplaceAll(under[s], slices.Concat([]byte(`"ceilings":`), listed), []byte(`"ceilings":[]`))
			breach = cmp.Or(breach, DifferText("the "+string(s), without[s], aside))
		}
		return breach
	})}
	if len(in.Ceilings) > 1 {
		trials = append(trials, converse("the order of ceilings does not decide whether a run is refused", func(d *dialogue) *gate.Breach {
			forward, _ := d.run(in)
			backward, _ := d.run(reversed)
			return Differ("being refused", refused(forward), refused(backward))
		}))
	}
	return trials
}
