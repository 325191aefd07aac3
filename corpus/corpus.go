// Package corpus holds the built-in cases on which two Sabline runtimes are compared.
//
// [Builtin] gives them, and [Load] those in a user's files. Pass either to
// gate.Check with [Stages], [Masks] and two [Side]s. docs/sabline/cases.md describes case files.
package corpus

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"lockstep/gate"
	"lockstep/internal/sabline/casefile"
	"lockstep/internal/sabline/gen"
	"lockstep/internal/sabline/seeded"
	"lockstep/internal/sabline/side"
	"lockstep/internal/sabline/stage"
	"lockstep/protocol"
)

//go:embed cases/*.txtar bench/*.vel bench/*.tiny.out bench/sizes.tsv
//go:embed bench/*/*.vel bench/*/*.tiny.out bench/*/sizes.tsv
var embedded embed.FS

// The built-in corpus has the first cases of this fuzzing campaign, but for those that
// have scale: the scale cases reach the same sizes at less cost.
const (
	corpusSeed     = 0
	generatedCases = 1000
)

// Builtin returns the built-in corpus: the written cases, those built from
// tables, those derived from the written ones, then generated ones. It is the same every time.
func Builtin() ([]Case, error) {
	cases, err := Outline(stage.All())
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
		cases = append(cases, Case{ID: w.ID, Make: w.Whole})
	}
	cases = slices.Concat(cases, ceilingCases(), relayCases(), budgetCases(seeded.New("budgets")), lawCases(seeded.New("laws"), 200), alphabetCases(), scaleCases())
	cases = append(cases, derive(slices.Concat(small, benchmarks))...)
	for i := range uint64(generatedCases) {
		if gen.HasScale(gen.FromSeed(corpusSeed, i)) {
			continue
		}
		id := fmt.Sprint("generated/", i)
		cases = append(cases, Case{ID: id, Make: func() Case { return generated(id, corpusSeed, i, stages) }})
	}
	return cases, nil
}

// embeddedCases reads the embedded case files.
func embeddedCases() ([]*casefile.Written, error) {
	entries, err := fs.ReadDir(embedded, "cases")
	if err != nil {
		return nil, err
	}
	var all []*casefile.Written
	for _, entry := range entries {
		data, err := embedded.ReadFile("cases/" + entry.Name())
		if err != nil {
			return nil, err
		}
		cases, err := casefile.Parse(entry.Name(), data)
		if err != nil {
			return nil, fmt.Errorf("the built-in corpus: %w", err)
		}
		all = append(all, cases...)
	}
	return all, nil
}

// benchmarkCases gives each benchmark at its tiny size, expected to print what
// its Lua twin does, if it has one.
func benchmarkCases() (cases []*casefile.Written, err error) {
	for _, dir := range []string{"bench/", "bench/everyday/", "bench/growth/"} {
		suite, err := suiteCases(dir)
		if err != nil {
			return nil, err
		}
		cases = append(cases, suite...)
	}
	return cases, nil
}

func suiteCases(dir string) ([]*casefile.Written, error) {
	sizes, err := embedded.ReadFile(dir + "sizes.tsv")
	if err != nil {
		return nil, err
	}
	var cases []*casefile.Written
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
		w := casefile.New(dir+name, gate.File{Name: side.DefaultEntry, Data: source})
		w.Args = []string{tiny}
		w.Steps, w.Size = 1e6, 1e9
		w.Stdout = output
		cases = append(cases, w)
	}
	return cases, nil
}

func tablesCase() Case {
	return Case{ID: "tables", Trials: []side.Trial{{
		Name:    "tables",
		Request: side.Request{Request: protocol.Request{Op: protocol.OpTables}},
		Stages:  []gate.Stage{stage.Tables},
	}}}
}
