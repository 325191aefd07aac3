package mutator

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"lockstep/internal/testing/testenv"
)

func mutatedTexts(t testing.TB, name, source string) (texts []string) {
	t.Helper()
	mutants, err := Of(name, []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range mutants {
		texts = append(texts, string(m.Mutated()))
	}
	return texts
}

func TestEachKindOfTokenChange(t *testing.T) {
	for _, row := range []struct {
		name, source string
		want         []string
	}{
		{"a.c", "x = a<b && !c;", []string{"x = a<=b && !c;", "x = a<b || !c;", "x = a<b && c;"}},
		{"a.c", "x = -a * 9u;", []string{"x = a * 9u;", "x = -a / 9u;", "x = -a * 10u;"}},
		{"a.c", "x = i++ - 0xFF;", []string{"x = i-- - 0xFF;", "x = i++ + 0xFF;", "x = i++ - 0x100;"}},
		{"a.c", "{ if (f(a)) b; p->g(c); }", []string{"{ if (!(f(a))) b; p->g(c); }", "{ if (f(a)) b; ; }"}},
		{"a.c", "while (a == b) {}", []string{"while (a != b) {}"}},
		{"a.h", "#define MAX 1e-3", []string{"#define MAX 2e-3"}},
		{"a.cpp", "bool b = n < 1'000;", []string{"bool b = n <= 1'000;", "bool b = n < 2'000;"}},
		{"a.rs", "if f::<'a>(x) { t.0 }", []string{"if !(f::<'a>(x)) { t.0 }"}},
		{"a.rs", "#[cfg(test)] mod t { const A: u8 = 1; } const B: bool = true;", []string{"#[cfg(test)] mod t { const A: u8 = 1; } const B: bool = false;"}},
		{"A.java", "List<List<T>> a = b >> c;", []string{"List<List<T>> a = b << c;"}},
		{"a.js", "x = a / b / c === d", []string{"x = a * b / c === d", "x = a / b * c === d", "x = a / b / c !== d"}},
		{"a.py", "if a and b:\n  f(c)\n", []string{"if not (a and b):\n  f(c)\n", "if a or b:\n  f(c)\n", "if a and b:\n  pass\n"}},
		{"a.py", "x = a // b if c is not d else True", []string{"x = a * b if c is not d else True", "x = a // b if c is  d else True", "x = a // b if c is not d else False"}},
	} {
		if diff := cmp.Diff(row.want, mutatedTexts(t, row.name, row.source)); diff != "" {
			t.Errorf("%s, in %s:\n%s", row.source, row.name, diff)
		}
	}
}

func TestOnlyCodeIsChanged(t *testing.T) {
	for name, source := range map[string]string{
		"a.c":    "#include <a/b.h>\n#if A > 1 && \\\n B\n// 1 + 1\n/* 1 +\n1 */ char *s = \"\\\" + 1\", c = '+', q = '\"'; int* p = &x; f((char*)p, 017);",
		"a.cpp":  `std::map<A, std::set<B>> m = R"x(1 + )" 1)x"; void f(T&& a, T &b); bool operator<(T); bool operator!();`,
		"a.rs":   `/* /* */ 1 + 1 */ #[repr(align(8))] fn f<'a>(s: &'a mut T) -> ! { let (a, b, c) = (r#"" + 1"#, '"', '\''); if let A = |x| *x { vec![a] } }`,
		"A.java": "import a.*; class A<T> { Map<?, T> m; String s = \"\"\"\n\" + 1\n\"\"\"; }",
		"a.js":   "#!/bin/node -1\nimport * as a from 'a+1'; function* g() { yield* /[/]+1/g; return `1+${ {a: `}+1`, b: '`+1'} }+1` }",
		"a.py":   "from a import *\n# 1 + 1\ndef f(a, *b, **c) -> T:\n  '''it's 1 + 1'''\n  x = [\n    g(y)\n  ]\n  *a, b = r'\\'+1'\n",
	} {
		if got := mutatedTexts(t, name, source); len(got) > 0 {
			t.Errorf("%s has the mutants %q", name, got)
		}
		// What follows is still read as code.
		if got := mutatedTexts(t, name, source+"\nx = y + z"); len(got) != 1 {
			t.Errorf("with a sum after it, %s has the mutants %q", name, got)
		}
	}
}

func TestHowASourceIsSavedChangesNoID(t *testing.T) {
	for name, source := range map[string]string{"a.go": "package p\n\nvar x = a + 1\n", "a.c": "// a\nint x = a + 1;\n", "a.py": "import a\nif a:\n  f(1)\n"} {
		want, _ := Of(name, []byte(source))
		got, err := Of(name, []byte("\uFEFF"+strings.ReplaceAll(source, "\n", "\r\n\r\n")))
		if diff := cmp.Diff(ids(want), ids(got)); err != nil || diff != "" || len(want) == 0 {
			t.Errorf("%s (%v):\n%s", name, err, diff)
		}
	}
}

func TestAnyTextHasDistinctMutants(t *testing.T) {
	pieces := strings.Fields("( ) [ ] { } if while a . ; : + - ! not 1 ' \" ` ${ \\ /* */ // # #[cfg(test)] r#\" R\"( / \xff")
	testenv.Property(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOf(rapid.SampledFrom(append(pieces, " ", "\n"))).Draw(t, "pieces"), "")
		for _, lang := range languages {
			mutants, _ := Of(strings.Fields(lang.extensions)[0], []byte(source))
			seen := map[string]bool{}
			for _, m := range mutants {
				if seen[m.ID] || string(m.Mutated()) == source {
					t.Fatalf("in %s, %+v is a repeat or no change", lang.name, m)
				}
				seen[m.ID] = true
			}
		}
	})
}
