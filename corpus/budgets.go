package corpus

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"lockstep/internal/sabline/casefile"
	"lockstep/internal/sabline/laws"
	"lockstep/internal/sabline/seeded"
	"lockstep/internal/sabline/side"
)

// effects are the nine effects, in canonical order.
var effects = []string{"clock", "declassify", "env", "ffi", "fs", "io", "net", "rand", "tool"}

// spellings are budgets of one effect each, with their canonical text.
var spellings = []struct{ written, canonical string }{
	{"clock", "clock"}, {" declassify\t", "declassify"}, {"env,env", "env"}, {"io,''", "io"}, {",rand", "rand"},

	{"ffi", "ffi"}, {"ffi:re", "ffi:re"}, {"ffi: xml.dom", "ffi:xml"}, {"ffi:re,csv", "ffi:csv,ffi:re"},
	{"ffi:re,all", "ffi:all,ffi:re"}, {"ffi:re,ffi", "ffi"},

	{"fs", "fs"}, {"fs@007", "fs@7"}, {"fs:read", "fs:read"}, {"fs:write@0", "fs:write@0"},
	{"fs:read:/no/where/../else/", "fs:read:/no/else"}, {"fs:write:out", "fs:write:{ROOT}/out"},
	{"fs:read:a%2cb%2540", "fs:read:{ROOT}/a%2Cb%2540"}, {"fs:read:/no/a:b,fs:write@2", "fs:read:/no/a:b@2,fs:write@2"},
	{"fs:read:/no@1,fs", "fs@1"}, {"fs:read:/", "fs:read:/"},

	{"net", "net"}, {"net@3,net:a.test@9", "net@3"}, {"net:A.Test.", "net:a.test"}, {"net: a.test:080", "net:a.test:80"},
	{"net:*.shop.test:443", "net:*.shop.test:443"}, {"net:[::1]:8080@1", "net:[::1]:8080@1"}, {"net:[a.test]", "net:a.test"},
	{"net:b.test,net:a.test,net:b.test", "net:b.test,net:a.test,net:b.test"},

	{"tool", "tool"}, {"tool@5", "tool@5"}, {"tool:b,tool:a", "tool:a,tool:b"}, {"tool:a,tool@2", "tool@2,tool:a"},
	{"tool:a@3,tool:a:k=x*", "tool:a:k=x*,tool:a@3"}, {"tool:a:k=x,tool:a", "tool:a"}, {"tool:a:to=*%40b.test", "tool:a:to=*@b.test"},
	{"tool:a:k=v%401", "tool:a:k=v%401"}, {"tool:a@2,tool@5,tool", "tool,tool@5,tool:a@2"},
}

// budgetCases gives the budgets that are built and not written out.
func budgetCases(r *rand.Rand) []Case {
	var cases []Case
	add := func(id, allow, deny string, canonical ...string) {
		w := casefile.New("budget/" + id)
		w.Allow, w.Deny = &allow, deny
		w.Canonical = new(strings.Join(canonical, ","))
		cases = append(cases, Case{ID: w.ID, Make: w.Whole})
	}
	for i, effect := range effects {
		add("all-but-"+effect, "all", effect, slices.Concat(effects[:i], effects[i+1:])...)
	}
	// Grants of two effects have nothing to do with each other, so what their
	// union must come to follows from the table.
	effectOf := func(canonical string) string {
		return strings.FieldsFunc(canonical, func(r rune) bool { return strings.ContainsRune(":@,", r) })[0]
	}
	for i, a := range spellings {
		for j, b := range spellings {
			if effectOf(a.canonical) != effectOf(b.canonical) {
				add(fmt.Sprintf("union-%d-%d", i+1, j+1), a.written+","+b.written, "", min(a.canonical, b.canonical), max(a.canonical, b.canonical))
			}
		}
	}
	return append(cases, mangledBudgets(r, 2000)...)
}

// mangledBudgets gives n distinct budgets, each some spellings with a slip or
// two. They expect only agreement, and the round trip.
func mangledBudgets(r *rand.Rand, n int) []Case {
	slips := []string{"", "", ":", "@", "@1", ",", "*", "*.", ".", "..", "/", "[", "]", "%", "%2C", "%5b", "=", " ", "\x1c", "\x00", "0", "65536", "É", "٣"}
	var cases []Case
	for seen := map[string]bool{}; len(cases) < n; {
		text := []rune(seeded.Pick(r, spellings).written)
		for range r.IntN(3) {
			text = append(text, []rune(","+seeded.Pick(r, spellings).written)...)
		}
		for range 1 + r.IntN(2) {
			at := r.IntN(len(text) + 1)
			text = slices.Replace(text, at, min(at+r.IntN(2), len(text)), []rune(seeded.Pick(r, slips))...)
		}
		if allow := string(text); !seen[allow] {
			seen[allow] = true
			id := fmt.Sprint("budget/mangled-", len(cases)+1)
			cases = append(cases, Case{ID: id, Make: func() Case { return laws.Case(side.Budget(allow, nil, nil), id) }})
		}
	}
	return cases
}
