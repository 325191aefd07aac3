package corpus

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"lockstep/gate"
	"lockstep/internal/sabline/casefile"
	"lockstep/internal/sabline/side"
	"lockstep/internal/sabline/stage"
	"lockstep/internal/testing/testenv"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestTheCorpusIsTheSameEveryTime(t *testing.T) {
	first, second := must(Builtin()), must(Builtin())
	if !slices.EqualFunc(first, second, func(a, b Case) bool { return a.ID == b.ID && bytes.Equal(a.Program, b.Program) }) {
		t.Error("two calls of Builtin gave different cases")
	}
	seen := map[string]bool{}
	for _, c := range first {
		if seen[c.ID] {
			t.Errorf("two cases have the id %s", c.ID)
		}
		seen[c.ID] = true
	}
}

func TestAnOutlineLeavesOutNothingOfItsStage(t *testing.T) {
	const sample = 200
	for _, s := range stage.All() {
		has := func(t side.Trial) bool {
			return slices.Contains(t.Stages, s) || slices.ContainsFunc(t.Laws, func(law gate.Law) bool { return law.Stage == s })
		}
		for i := range uint64(sample) {
			if generated("", corpusSeed, i, []gate.Stage{s}).Trials == nil && slices.ContainsFunc(Generated("", corpusSeed, i).Trials, has) {
				t.Errorf("generated case %d is left out of the %s, where it has a trial", i, s)
			}
		}
	}
}

func TestRoughTokensAreThoseOfThePattern(t *testing.T) {
	anywhere := regexp.MustCompile(strings.TrimPrefix(roughToken.String(), "^"))
	for _, w := range must(embeddedCases()) {
		if source := string(w.Program()); !slices.Equal(appendTokens(nil, source), anywhere.FindAllString(source, -1)) {
			t.Errorf("%s is cut into %q", w.ID, appendTokens(nil, source))
		}
	}
}

// catalogueCodes returns the error codes that package lang can word.
func catalogueCodes() []string {
	var codes []string
	for _, file := range must(filepath.Glob("../lang/*.go")) {
		for _, match := range regexp.MustCompile(`\("(E\d{3})"`).FindAllSubmatch(must(os.ReadFile(file)), -1) {
			codes = append(codes, string(match[1]))
		}
	}
	slices.Sort(codes)
	return slices.Compact(codes)
}

func TestEveryErrorCodeHasAWrittenCase(t *testing.T) {
	cases, codes := append(must(embeddedCases()), boundCases()...), catalogueCodes()
	if len(cases) < 300 || len(codes) < 40 {
		t.Fatalf("found only %d cases and %d codes", len(cases), len(codes))
	}
	// A receipt records a stop at a limit by these codes.
	stops := strings.NewReplacer("steps", "E610", "size", "E611")
	hosts := []string{"E613", "E614"} // no runtime gives these
	for _, code := range codes {
		if !slices.Contains(hosts, code) && !slices.ContainsFunc(cases, func(w *casefile.Written) bool {
			return strings.Contains(fmt.Sprint(w.Refused, w.Error, stops.Replace(w.Stopped), w.Check), code)
		}) {
			t.Errorf("no written case expects %s", code)
		}
	}
}

func TestEveryErrorCodeIsInTheManual(t *testing.T) {
	var listed []string
	for _, row := range regexp.MustCompile(`(?m)^\| (E\d{3}) `).FindAllSubmatch(must(os.ReadFile("../docs/sabline/errors.md")), -1) {
		listed = append(listed, string(row[1]))
	}
	if want := catalogueCodes(); !slices.Equal(listed, want) {
		t.Errorf("docs/sabline/errors.md lists\n%v\nand the catalogue has\n%v", listed, want)
	}
}

func TestTheMasksAreThoseOfTheManual(t *testing.T) {
	var listed, masked []string
	_, section, _ := strings.Cut(string(must(os.ReadFile("../GATE.md"))), "## What is masked")
	section, _, _ = strings.Cut(section, "\n## ")
	for _, row := range regexp.MustCompile("(?m)^\\| `(.+?)` \\|").FindAllStringSubmatch(section, -1) {
		listed = append(listed, row[1])
	}
	for _, mask := range stage.Masks() {
		field := strings.Join(mask.Path, ".")
		for _, place := range []string{"event.", "receipt.", "predicate."} {
			field = strings.TrimPrefix(field, place)
		}
		masked = append(masked, field)
	}
	want := []string{"producer.name", "producer.version", "startedAt", "wall_time_ms"}
	if masked = slices.Compact(masked); !slices.Equal(listed, want) || !slices.Equal(masked, want) {
		t.Errorf("GATE.md lists %v and the gate masks %v; both should be %v", listed, masked, want)
	}
}

func TestBenchmarksExpectWhatLuaPrints(t *testing.T) {
	lua := testenv.Program(t, "lua5.4")
	for _, w := range must(benchmarkCases()) {
		if strings.HasPrefix(w.ID, "bench/growth/") || w.ID == "bench/everyday/json" {
			continue // these have no twin
		}
		if got, err := exec.Command(lua, w.ID+".lua", w.Args[0]).Output(); err != nil || !bytes.Equal(got, w.Stdout) {
			t.Errorf("%s expects %q, but Lua prints %q (%v)", w.ID, w.Stdout, got, err)
		}
	}
}

func TestBenchmarksAreUnchanged(t *testing.T) {
	shared := testenv.Shared(t, "bench")
	for _, w := range must(suiteCases("bench/")) {
		for _, ext := range []string{".vel", ".lua", ".out"} {
			original := filepath.Join(shared, filepath.Base(w.ID)+ext)
			if !bytes.Equal(must(os.ReadFile(w.ID+ext)), must(os.ReadFile(original))) {
				t.Errorf("%s differs from %s", w.ID+ext, original)
			}
		}
	}
}

func ExampleBuiltin() {
	cases, _ := Builtin()
	i := slices.IndexFunc(cases, func(c Case) bool { return c.ID == "bench/fib" })
	for _, trial := range cases[i].Trials {
		fmt.Println(trial.Name, trial.Stages)
	}
	// Output:
	// parse [parsers]
	// check [checks audits]
	// run [runs calls files receipts streams]
}
