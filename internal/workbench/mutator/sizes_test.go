package mutator

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// declarations is a second file of the package, which shows the field n to be a size.
const declarations = `package p
type T struct { n, other int; all []int; few [4]int }
var table = []int{1, 2}
func (t T) last() int { return t.all[t.n-1] }
func use(int) {}
`

// sizeChanges has the body of a function, and what each of its size mutants for 256 makes of it.
var sizeChanges = map[string][]string{
	`use(len(s))`: {
		`skipped: if len(s) < 256 { use(len(s)) }`,
		`narrowed: use((len(s)) % 256)`,
		`capped: use(func(n int) int { if n > 256 { return 256 }; return n }(len(s)))`,
	},
	`var _ = uint32(t.n + 1)`: {`narrowed: var _ = (uint32(t.n + 1)) % 256`},
	`s = s[i:]`:               {`skipped: if len(s) < 256 { s = s[i:] }`, `narrowed: s = s[(i) % 256:]`},
	`s = append(s, 0)`:        {`skipped: if len(s) < 256 { s = append(s, 0) }`},
	`m["k"]++`:                {`narrowed: m["k"]++; m["k"] %= 256`},
	`t.n += 2`:                {`narrowed: t.n += 2; t.n %= 256`, `skipped: if t.n < 256 { t.n += 2 }`},
	`for range m {}`:          {`capped: loopRounds := 0; for range m { if loopRounds++; loopRounds > 256 { break };}`},

	// Nothing here can grow, or its size is of no account.
	`use(t.other + t.few[i] + table[i] + len(table) + len("a"))`: nil,
	`for range table {}; for range t.few {}; for i < 3 {}`:       nil,
	`if len(s)-1 > 0 {}`:            nil,
	`var _ = make([]int, 0, t.n+1)`: nil,
	`var n int64; var _ = s[n]`:     nil,
	// The size may not be there to be read.
	`_ = t != nil && t.n > i`: nil,
}

const header = "package p\nfunc f(t *T, s []int, m map[string]int, i int) { "

func sizeMutantsIn(t *testing.T, body string) (mutants []Mutant) {
	t.Helper()
	all, err := SizesOf(map[string][]byte{"p/f.go": []byte(header + body + " }"), "p/t.go": []byte(declarations), "p/c.c": nil})
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range all {
		if m.File == "p/f.go" {
			mutants = append(mutants, m)
		}
	}
	return mutants
}

func TestEachKindOfSizeChange(t *testing.T) {
	for body, want := range sizeChanges {
		var got []string
		mutants := sizeMutantsIn(t, body)
		for _, m := range mutants {
			if text := string(m.Mutated()); strings.Contains(text, " 256") {
				got = append(got, m.Kind+": "+strings.TrimSuffix(strings.TrimPrefix(text, header), " }"))
			}
		}
		if diff := cmp.Diff(want, got); diff != "" || len(mutants) != len(thresholds)*len(want) {
			t.Errorf("%s has %d mutants:\n%s", body, len(mutants), diff)
		}
	}
}

func TestSizeMutantsAndTheirProbesCompile(t *testing.T) {
	body := `for j := range s { for j < len(s) { t.n += len(s)-j; j++ } }`
	for more := range sizeChanges {
		body += "\n" + more
	}
	places := map[int]Place{}
	for i, m := range sizeMutantsIn(t, body) {
		typeCheck(t, m.Mutated())
		places[i] = m.Place()
	}
	probed, placed, err := InsertProbes("f.go", []byte(header+body+" }"), places, "", func(int) string { return "use(0)" })
	if err != nil || len(placed) != len(places) || strings.Count(string(probed), "use(0)") != len(places) {
		t.Fatalf("%d of %d probes were placed: %v", len(placed), len(places), err)
	}
	typeCheck(t, probed)
}

func typeCheck(t *testing.T, source []byte) {
	t.Helper()
	fset := token.NewFileSet()
	var files []*ast.File
	for _, text := range []string{string(source), declarations} {
		file, err := parser.ParseFile(fset, "", text, 0)
		if err != nil {
			t.Fatalf("%v, in\n%s", err, text)
		}
		files = append(files, file)
	}
	old := types.Config{GoVersion: "go1.4"}
	if _, err := old.Check("p", fset, files, nil); err != nil {
		t.Errorf("%v, in\n%s", err, source)
	}
}
