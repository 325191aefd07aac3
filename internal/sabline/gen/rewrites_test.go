package gen

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// checkRewrites tests that no rewrite shows in a run of s. It returns the rewritten sources.
func checkRewrites(o *oracle, c *Choices, s *Sample, want outcome) []string {
	o.Helper()
	file := o.parse(s.Sources[0].Text)
	before := Print(file)
	var sources []string
	for _, rewrite := range Rewrites() {
		changed := *s
		changed.Sources = slices.Clone(s.Sources)
		changed.Sources[0].Text = rewrite.Apply(c, file)
		sources = append(sources, changed.Sources[0].Text)
		if got := o.run(&changed); got.ending != want.ending || got.stdout != want.stdout {
			o.Fatalf("%s turned %+v into %+v:\n%s\n%s", rewrite.Name, want, got, before, changed.Sources[0].Text)
		}
		if Print(file) != before {
			o.Fatalf("%s changed the tree that it was given", rewrite.Name)
		}
	}
	return sources
}

func TestRewritesHoldOnGeneratedPrograms(t *testing.T) {
	o := startOracle(t)
	property(t, func(_ *rapid.T, c *Choices) {
		s := Generate(c)
		if want := o.run(s); want.steps < 1000 && want.ending != "size" && !strings.HasPrefix(want.ending, "refused") {
			checkRewrites(o, c, s, want)
		}
	})
}

func TestRewritesHoldWhereNamesMislead(t *testing.T) {
	const library = `
		record Login { pass: Secret of Text }
		fn helper() -> Int { return 3 }
		fn login() -> Login uses env { return Login(pass: env("A", "b")) }
		fn text_of(n: Int) -> Secret of Text uses env { return env("A", "b") }`
	o := startOracle(t)
	for _, source := range []string{
		`fn one() -> Int { return 1 }
		fn main() uses io {
			print(one)  let one = 2  print(one + one())
			let length = 5  print(length("ab") + length)
			let upper = fn(s: Text) -> Text { return s }  print(upper("a"))
		}`,
		`fn k() -> Int { return 1 }
		fn main() uses io {
			let k = 7
			let f = fn() -> Text { let k = to_text(k)  return k }
			let g = fn() -> Int { let h = fn() -> Text { return to_text(k) }  return length(h()) }
			print(f() + g() + k)
		}`,
		`fn f(n: Int) -> Int ensures all_of([n], fn(x: Int) -> Bool { return x < result }) { let result = n + 1  return result }
		fn fine(m: Money of C) -> Bool for any C { return true }
		fn main() uses io { let ms = [money(1, "USD")]  print(all_of(ms, fine))  print(f(1))  if false { let q = 1 }  print(q) }`,
		`fn half(n: Int) -> Int { return n / 2 }
		fn quiet() -> Int { let f = half  let print = f  return print(4) }
		fn main() uses io { print(quiet()) }`,
		`record Vault { keys: List of Secret of Text }
		fn give(s: Secret of Text) -> Secret of Text { return s }
		fn main() uses io, env, declassify {
			let s = env("A", "b")  let v = Vault(keys: [s])  let g = give  let n = length(g(s))
			for key in v.keys { print(declassify(key + n, "shown")) }
		}`,
		`import "lib.vel"
		fn main() uses io, env, declassify {
			print(helper)  let helper = 1  print(helper() + helper)
			let l = login()  let t = text_of(1)  print(declassify(l.pass + t, "shown"))
			return
		}`,
	} {
		s := &Sample{Sources: []File{{Name: Entry, Text: source}, {Name: "lib.vel", Text: library}}, Allow: new("io,env,declassify")}
		want := o.run(s)
		if want.stdout == "" {
			t.Fatalf("%+v from\n%s", want, source)
		}
		for i := range uint64(20) {
			checkRewrites(o, FromSeed(10, i), s, want)
		}
	}
}

func TestRewritesChangeSomething(t *testing.T) {
	o := startOracle(t)
	s := &Sample{Sources: []File{{Name: Entry, Text: `import "std.vel" fn main() uses io { let total = 1  print(total) }`}}}
	always := FromBytes(slices.Repeat([]byte{255}, 100))
	for i, source := range checkRewrites(o, always, s, o.run(s)) {
		if want := []string{"print(rewritten_0)", "print(total) //", "total = total", "print(rewritten_same(total))"}[i]; !strings.Contains(source, want) {
			t.Errorf("%s lacks %q:\n%s", Rewrites()[i].Name, want, source)
		}
	}
}
