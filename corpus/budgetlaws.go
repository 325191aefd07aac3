package corpus

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"

	"lockstep/gate"
	"lockstep/internal/sys/jsonspan"
	"lockstep/protocol"
)

// roundTrip is the law that g's budget, if valid, is its canonical text's too.
func roundTrip(g Input) trial {
	return converse("canonical text parses back to the same budget", func(d *dialogue) *gate.Breach {
		first := d.settle(g)
		if first.Canonical == nil {
			return nil
		}
		canonical, second := d.valid(Input{Allow: first.Canonical})
		want, _ := protocol.Marshal(first.Grants) // they were decoded from JSON
		got, _ := protocol.Marshal(second.Grants)
		return cmp.Or(differ("the canonical text", *first.Canonical, canonical), differText("the grants", want, got))
	})
}

// meetLaws hold the meet to being the widest budget that two others cover.
func meetLaws(a, b, c string) []trial {
	return []trial{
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

// coveringPermits is the law that wide permits the operations of g's program
// if a budget that it covers does. Credentials are the exception.
func coveringPermits(g Input, wide, other string) trial {
	return converse("a budget permits whatever one that it covers permits", func(d *dialogue) *gate.Breach {
		g := g
		g.Allow = new(d.meet(wide, other))
		narrow, _ := d.run(g)
		g.Allow = &wide
		d.valid(g)
		// The program prints a line for each operation that was permitted.
		if r, _ := d.run(g); len(r.stdout) < len(narrow.stdout) && r.code() != "E318" {
			return differText("the operations permitted", narrow.stdout, r.stdout)
		}
		return nil
	})
}

// ceilingLaws hold a run that has ceilings against the same run with them in
// the other order, and with none. A run that has none has no such laws.
func ceilingLaws(g Input) []trial {
	if len(g.Ceilings) == 0 {
		return nil
	}
	reversed, free := g, g
	reversed.Ceilings, free.Ceilings = slices.Clone(g.Ceilings), nil
	slices.Reverse(reversed.Ceilings)
	refused := func(r *run) bool { return r.code() == "E325" }

	trials := []trial{converse("a budget inside every ceiling runs as with none", func(d *dialogue) *gate.Breach {
		// write_file will not write to a ceiling, which only a run that has one can know.
		r, under := d.run(g)
		if refused(r) || r.Invalid != "" || r.met("E608") {
			return nil
		}
		_, without := d.run(free)
		listed := jsonspan.Value(under[receipts], "predicate", "run_parameters", "ceilings")
		var breach *gate.Breach
		for _, stage := range []gate.Stage{runs, tests, calls, files, receipts, streams} {
			aside := bytes.ReplaceAll(under[stage], slices.Concat([]byte(`"ceilings":`), listed), []byte(`"ceilings":[]`))
			breach = cmp.Or(breach, differText("the "+string(stage), without[stage], aside))
		}
		return breach
	})}
	if len(g.Ceilings) > 1 {
		trials = append(trials, converse("the order of ceilings does not decide whether a run is refused", func(d *dialogue) *gate.Breach {
			forward, _ := d.run(g)
			backward, _ := d.run(reversed)
			return differ("being refused", refused(forward), refused(backward))
		}))
	}
	return trials
}

// A family is the grants of one effect, chosen to overlap in every way, and
// operations for the probe that they permit or refuse.
type family struct{ grants, operations string }

var families = []family{
	{"fs fs@2 fs:read fs:write fs:read@1 fs:read:. fs:read:d fs:read:d/e fs:read:de fs:read:d@3 fs:read:link fs:read:d/.env fs:write:d fs:write:d/e@2",
		"read=d/a read=d/e/a read=de/a read=link/a read=d/../de/a exists=d/a exists=d/.env write=d/new write=d/e/new"},
	{"net net@2 net:a.test net:a.test:80 net:a.test:443@1 net:*.b.test net:*.b.test:443 net:x.b.test net:x.b.test:80@3 net:*.x.b.test",
		"fetch=a.test fetch=http://a.test fetch=x.b.test fetch=http://x.b.test fetch=y.b.test fetch=y.x.b.test"},
	{"tool tool@2 tool:send tool:send@1 tool:send@2 tool:send:to=a* tool:send:to=ab tool:send:to=b tool:send:cc=* tool:look tool:look@1",
		`send={"to":"ab"} send={"to":"b","cc":"c"} send={"cc":"c"} look={}`},
	{"ffi ffi:math ffi:json ffi:os.path env clock", "py=math py=json py=os"},
}

// budget returns a few of the family's grants, and perhaps one of another's.
func (f family) budget(r *rand.Rand) string {
	grants := []string{"io"}
	for range 1 + r.IntN(3) {
		grants = append(grants, pick(r, strings.Fields(f.grants)))
	}
	if r.IntN(3) == 0 {
		grants = append(grants, pick(r, strings.Fields(pick(r, families).grants)))
	}
	return strings.Join(grants, ",")
}

// probeSource does the operations in its arguments, each written KIND=WHAT.
const probeSource = `fn attempt(kind: Text, what: Text) uses fs, net, ffi, tool or fail {
    if kind == "read" { try read_file(what) }
    else if kind == "exists" { file_exists(what) }
    else if kind == "write" { write_file(what, "new") }
    else if kind == "fetch" { try fetch(what) }
    else if kind == "py" { try py_json(what, "f", "[]") }
    else { try tool(kind, what) }
}
fn main() uses io, fs, net, ffi, tool {
    for operation in args() {
        let parts = split(operation, "=")
        check attempt(get(parts, 0), get(parts, 1)) { ok { } fail why { } }
        print(operation)
    }
}
`

const probeManifest = `{"schema": "sabline.tools/1", "tools": {"look": {},
 "send": {"arguments": {"properties": {"to": {}, "cc": {}}}}}}`

// probe returns a program that tries three of the family's operations.
func (f family) probe(r *rand.Rand) Input {
	g := defaults()
	g.addSource(defaultEntry, probeSource)
	g.addSource("tools.json", probeManifest)
	g.Files = []gate.File{{Name: "d/e/a"}, {Name: "link", Data: []byte("d/e"), Type: fs.ModeSymlink}}
	g.Manifest, g.Args = "tools.json", nil
	for range 3 {
		g.Args = append(g.Args, pick(r, strings.Fields(f.operations)))
	}
	return g
}

// lawCases holds n random sets of budgets to the laws of the meet and of covering.
func lawCases(r *rand.Rand, n int) []Case {
	var cases []Case
	for i := range n {
		f := families[i%len(families)]
		a, b, c := f.budget(r), f.budget(r), f.budget(r)
		g := f.probe(r)
		meet, covering := fmt.Sprint("laws/meet-", i+1), fmt.Sprint("laws/covering-", i+1)
		cases = append(cases,
			Case{ID: meet, Make: func() Case { return Case{ID: meet, Trials: meetLaws(a, b, c)} }},
			Case{ID: covering, Make: func() Case { return g.gateCase(covering, coveringPermits(g, a, b)) }})
	}
	return cases
}
