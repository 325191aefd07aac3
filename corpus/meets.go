package corpus

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"strings"

	"lockstep/gate"
	"lockstep/internal/sabline/laws"
	"lockstep/internal/sabline/seeded"
	"lockstep/internal/sabline/side"
)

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
		grants = append(grants, seeded.Pick(r, strings.Fields(f.grants)))
	}
	if r.IntN(3) == 0 {
		grants = append(grants, seeded.Pick(r, strings.Fields(seeded.Pick(r, families).grants)))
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
func (f family) probe(r *rand.Rand) side.Input {
	in := side.Defaults()
	in.AddSource(side.DefaultEntry, probeSource)
	in.AddSource("tools.json", probeManifest)
	in.Files = []gate.File{{Name: "d/e/a"}, {Name: "link", Data: []byte("d/e"), Type: fs.ModeSymlink}}
	in.Manifest = "tools.json"
	in.Args = nil
	for range 3 {
		in.Args = append(in.Args, seeded.Pick(r, strings.Fields(f.operations)))
	}
	return in
}

// lawCases holds n random sets of budgets to the laws of the meet and of covering.
func lawCases(r *rand.Rand, n int) []Case {
	var cases []Case
	for i := range n {
		f := families[i%len(families)]
		a, b, c := f.budget(r), f.budget(r), f.budget(r)
		in := f.probe(r)
		meet, covering := fmt.Sprint("laws/meet-", i+1), fmt.Sprint("laws/covering-", i+1)
		cases = append(cases,
			Case{ID: meet, Make: func() Case { return Case{ID: meet, Trials: laws.OfMeet(a, b, c)} }},
			Case{ID: covering, Make: func() Case { return in.Case(covering, laws.CoveringPermits(in, a, b)) }})
	}
	return cases
}
