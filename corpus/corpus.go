// Package corpus is what the gate needs to know of Sabline: the cases, the
// stages and masks, the laws, and the side that speaks the exec protocol.
//
// [Builtin] gives the cases that are embedded here, and [Load] those in a
// user's files. Pass either to gate.Check with [Stages], [Masks] and two
// [Side]s. docs/sabline/cases.md describes case files.
package corpus

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"lockstep/gate"
	"lockstep/protocol"
)

// A Case is a case for sides that speak the exec protocol.
type Case = gate.Case[Request]

type trial = gate.Trial[Request]

// The stages. The last two count what is held against one side at a time.
const (
	parsers      gate.Stage = "parsers"
	checks       gate.Stage = "checks"
	audits       gate.Stage = "audits"
	budgets      gate.Stage = "budgets"
	ceilings     gate.Stage = "ceilings"
	policies     gate.Stage = "policies"
	tables       gate.Stage = "tables"
	runs         gate.Stage = "runs"
	tests        gate.Stage = "tests"
	calls        gate.Stage = "calls"
	files        gate.Stage = "files"
	receipts     gate.Stage = "receipts"
	streams      gate.Stage = "streams"
	expectations gate.Stage = "expectations"
	laws         gate.Stage = "laws"
)

// Stages returns every stage, in the order of a report.
func Stages() []gate.Stage {
	return []gate.Stage{parsers, checks, audits, budgets, ceilings, policies, tables, runs, tests, calls, files, receipts, streams, expectations, laws}
}

// maskedFields are the only fields that two runtimes may write differently.
var maskedFields = []string{"producer.name", "producer.version", "startedAt", "wall_time_ms"}

// Masks returns a mask for each place where a masked field belongs: in a
// receipt, in the stream's copy of it, and in the stream's first event.
func Masks() []gate.Mask {
	var masks []gate.Mask
	mask := func(stage gate.Stage, within, field string) {
		masks = append(masks, gate.Mask{Name: field, Stage: stage, Path: strings.Split(within+"."+field, ".")})
	}
	for _, field := range maskedFields {
		mask(receipts, "predicate", field)
		mask(streams, "event.receipt.predicate", field)
		if field != "wall_time_ms" {
			mask(streams, "event", field)
		}
	}
	return masks
}

//go:embed cases/*.txtar bench/*.vel bench/*.tiny.out bench/sizes.tsv
//go:embed bench/*/*.vel bench/*/*.tiny.out bench/*/sizes.tsv
var embedded embed.FS

// The built-in corpus has the first cases of this fuzzing campaign.
const (
	corpusSeed     = 0
	generatedCases = 5900
)

// Builtin returns the built-in corpus: the written cases, those built from
// tables, those derived from the written ones, then generated ones. It is the same every time.
func Builtin() ([]Case, error) {
	cases, err := Outline(Stages())
	for i, c := range cases {
		cases[i] = c.Made()
	}
	return cases, err
}

// Outline is [Builtin] for a check of some stages, ready ten times as soon. A
// case is made only when the check reaches it, and a generated one is left empty
// if it could have no trial in those stages.
func Outline(stages []gate.Stage) ([]Case, error) {
	small, err := embeddedCases()
	if err != nil {
		return nil, err
	}
	benchmarks, err := benchmarkCases()
	if err != nil {
		return nil, err
	}
	cases := []Case{tablesCase()}
	for _, w := range slices.Concat(small, benchmarks, boundCases()) {
		cases = append(cases, Case{ID: w.id, Make: w.asCase})
	}
	cases = slices.Concat(cases, ceilingCases(), relayCases(), budgetCases(seeded("budgets")), lawCases(seeded("laws"), 200), alphabetCases())
	cases = append(cases, derive(slices.Concat(small, benchmarks))...)
	for i := range uint64(generatedCases) {
		id := fmt.Sprint("generated/", i)
		cases = append(cases, Case{ID: id, Make: func() Case { return generated(id, corpusSeed, i, stages) }})
	}
	return cases, nil
}

// embeddedCases reads the embedded case files.
func embeddedCases() ([]*written, error) {
	entries, err := fs.ReadDir(embedded, "cases")
	if err != nil {
		return nil, err
	}
	var all []*written
	for _, entry := range entries {
		data, err := embedded.ReadFile("cases/" + entry.Name())
		if err != nil {
			return nil, err
		}
		cases, err := parseCaseFile(entry.Name(), data)
		if err != nil {
			return nil, fmt.Errorf("the built-in corpus: %w", err)
		}
		all = append(all, cases...)
	}
	return all, nil
}

// benchmarkCases gives each benchmark at its tiny size, expected to print what
// its Lua twin does, if it has one.
func benchmarkCases() (cases []*written, err error) {
	for _, dir := range []string{"bench/", "bench/everyday/", "bench/growth/"} {
		suite, err := suiteCases(dir)
		if err != nil {
			return nil, err
		}
		cases = append(cases, suite...)
	}
	return cases, nil
}

func suiteCases(dir string) ([]*written, error) {
	sizes, err := embedded.ReadFile(dir + "sizes.tsv")
	if err != nil {
		return nil, err
	}
	var cases []*written
	for row := range strings.Lines(string(sizes)) {
		var name, tiny string
		if _, err := fmt.Sscan(row, &name, &tiny); err != nil {
			return nil, fmt.Errorf("%ssizes.tsv: %w", dir, err)
		}
		source, err := embedded.ReadFile(dir + name + ".vel")
		if err != nil {
			return nil, err
		}
		output, err := embedded.ReadFile(dir + name + ".tiny.out")
		if err != nil {
			return nil, err
		}
		w := newWritten(dir+name, gate.File{Name: defaultEntry, Data: source})
		w.Args, w.Steps, w.Size = []string{tiny}, 1e6, 1e9
		w.stdout = output
		cases = append(cases, w)
	}
	return cases, nil
}

func tablesCase() Case {
	return Case{ID: "tables", Trials: []trial{{
		Name:    "tables",
		Request: Request{Request: protocol.Request{Op: protocol.OpTables}},
		Stages:  []gate.Stage{tables},
	}}}
}
