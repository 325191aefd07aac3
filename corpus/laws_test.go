package corpus

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"lockstep/gate"
	"lockstep/internal/sabline/laws"
	"lockstep/internal/sabline/seeded"
)

// These properties draw other budgets than the corpus does.

func TestCanonicalTextParsesBack(t *testing.T) {
	expectGreen(t, mangledBudgets(seeded.New(t.Name()), 1000))
}

func TestTheMeetAndCoveringKeepTheirLaws(t *testing.T) {
	expectGreen(t, lawCases(seeded.New(t.Name()), 100))
}

func TestCeilingsOnlyEverRefuse(t *testing.T) {
	r := seeded.New(t.Name())
	var cases []Case
	for range 200 {
		f := seeded.Pick(r, families)
		in := f.probe(r)
		a, b := f.budget(r), f.budget(r)
		// The first ceiling always covers the budget, and the second does by chance.
		in.Allow, in.Ceilings = &a, []string{"a.json", "b.json"}
		in.AddSource("a.json", ceilingText(a+","+strings.Join(effects, ",")))
		in.AddSource("b.json", ceilingText(b))
		cases = append(cases, in.Case(a+" under "+b, laws.OfCeilings(in)...))
	}
	expectGreen(t, cases)
}

func TestTheCorpusHoldsEnoughPolicy(t *testing.T) {
	budgets, ceilings, relayed := map[string]bool{}, 0, 0
	for _, c := range must(Builtin()) {
		first := c.Trials[0]
		if slices.Contains(first.Stages, "budgets") && first.Request.Allow != nil {
			budgets[*first.Request.Allow] = true
		}
		if strings.HasPrefix(c.ID, "ceiling/") {
			ceilings++
		}
	}
	for _, w := range must(embeddedCases()) {
		relayed += min(len(w.Calls), 1)
	}
	for _, row := range relayRows {
		relayed += min(len(row.reaches), 1) * len(netCalls)
	}
	t.Log(len(budgets), ceilings, relayed)
	if len(budgets) < 3000 || ceilings < 200 || relayed < 200 {
		t.Error("want at least 3,000 distinct budgets, 200 ceiling rows and 200 runs that are expected to relay a call")
	}
}

// Every program that is written to run is run again as other editors would save it.
func TestHowASourceIsSavedDoesNotMatter(t *testing.T) {
	ways := []func([]byte) []byte{
		func(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")) },
		func(text []byte) []byte { return append([]byte("\uFEFF"), text...) },
		func(text []byte) []byte { return bytes.TrimSuffix(text, []byte("\n")) },
	}
	var cases []Case
	for i, w := range must(embeddedCases()) {
		// Digests are of the bytes, and the end of a file is on a line of its own.
		if w.IsBudget() || w.Refused != "" || w.Invalid || bytes.Contains(w.Receipt, []byte("sha256")) || strings.HasPrefix(w.ID, "tokens/") {
			continue
		}
		w.Files = slices.Clone(w.Files)
		for j, f := range w.Files {
			if f.Type == 0 && isPlain(f) && (f.Name == w.Entry || f.Name == w.Manifest || f.Name == w.ProfileFile) {
				w.Files[j].Data = ways[(i+j)%len(ways)](f.Data)
			}
		}
		run := w.RunOnly().Trials[0]
		run.Then = nil
		cases = append(cases, w.Case(w.ID, run))
	}
	expectGreen(t, cases)
}

func isPlain(f gate.File) bool { return !bytes.ContainsAny(f.Data, "\r\uFEFF") }
