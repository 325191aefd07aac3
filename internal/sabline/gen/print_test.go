package gen

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"lockstep/internal/testing/testenv"
)

// sameTree compares trees, but for the texts that a parser works out.
func sameTree(a, b *Node) bool {
	derived := a.isClause() || a.Kind == "lambda" || a.Kind == "counter"
	return a.Kind == b.Kind && (a.Text == b.Text || derived) && slices.EqualFunc(a.Children, b.Children, sameTree)
}

func TestPrintIsTidy(t *testing.T) {
	const tidy = `import "std.vel"
import "lib/é.vel" as lib

record Empty { }

record Point {
    x: Int
    f: fn(Int) -> List of Text
}

fn pick(xs: List of T, n: Int) -> T uses io, env for any T or fail
    requires n >= 0
    ensures not (n < 0 or false)
{
    if n == 0 { return try lib.first(xs) }
    for i in 0 to (n + 1) * 2 - (n - 1)
        invariant i >= 0
    { }
    if n > 1 {
        fail "a\n\t\"\\"
    } else if (-n).x == -(1 + 2) {
        let m: Map of Int to Float = {-9223372036854775808: 10000000000000000.0, 1: 0.00001}
    } else {
        return (try lib.f(fn(x: Int) -> Int { return x })).x
    }
    check pop(xs) {
        ok { }
        fail why { print(Point(x: 1)) }
    }
}
`
	if got := Print(startOracle(t).parse(tidy)); got != tidy {
		t.Errorf("got\n%s\nwant\n%s", got, tidy)
	}
}

func TestPrintKeepsStatementsApart(t *testing.T) {
	o := startOracle(t)
	// Each of these is one statement, whatever is on the lines around it.
	var statements []*Node
	for _, source := range []string{
		"a", "a.b", "-a", "-9223372036854775808", "(a + b) * c", "(-a).b", "not a", "not (a or b)", "a - -b", "a * (b + c)", "[a]", "{a: b}", "f()",
		"try f()", "let x = a", "x = -a.b", "return a", "fail 1", "if a { return }", "fn() -> Int { return a }", "1", "-a * b",
	} {
		statements = append(statements, o.parse("fn f() { "+source+" }").last().last().last())
	}
	testenv.Property(t, func(t *rapid.T) {
		body := rapid.SliceOfN(rapid.SampledFrom(statements), 4, 160).Draw(t, "statements")
		file := node("file", "", node("fn", "f", block(body...)))
		if back := o.parse(Print(file)); back == nil || !sameTree(file, back) {
			t.Fatalf("this is not its tree:\n%s", Print(file))
		}
	})
}

func TestPrintKeepsWithinTheLimits(t *testing.T) {
	o := startOracle(t)
	for _, source := range []string{
		"a\n(1) (" + strings.Repeat("1 + ", 1000) + "1)" + strings.Repeat(" + 1", 1000),
		"(a) (a" + strings.Repeat(".b", 1000) + ").b",
		strings.Repeat("if a { ", 3999) + strings.Repeat("}", 3999),
		"1" + strings.Repeat("0", 400) + ".0",
	} {
		file := o.parse("fn f() { " + source + " }")
		if back := o.parse(Print(file)); back == nil || !sameTree(file, back) {
			t.Errorf("%.60s... does not print as its tree", source)
		}
	}
}

func TestGeneratedSourceParsesToItsTree(t *testing.T) {
	o := startOracle(t)
	property(t, func(t *rapid.T, c *Choices) {
		s := Generate(c)
		for i, f := range s.Sources {
			back := o.parse(f.Text)
			if back == nil || !sameTree(s.trees[i], back) || Print(back) != f.Text {
				t.Fatalf("this is not its tree:\n%s", f.Text)
			}
		}
	})
}

func TestPrintTakesAnyTree(t *testing.T) {
	property(t, func(t *rapid.T, c *Choices) {
		file := Generate(c).trees[0].Clone()
		for range 10 {
			nodes := slices.Collect(file.All())
			if n := pick(c, nodes); len(n.Children) > 0 {
				at := c.below(len(n.Children))
				if c.chance(50) {
					n.Children[at] = pick(c, nodes).Clone()
				} else {
					n.Children = slices.Delete(n.Children, at, at+1)
				}
			}
		}
		if Print(file) == "" && len(file.Children) > 0 {
			t.Fatal("the tree printed as nothing")
		}
	})
}

func TestTreeRefusesBadShapes(t *testing.T) {
	inMain := func(rows ...Row) []Row { return append([]Row{{0, "fn", "main"}, {1, "block", ""}}, rows...) }
	for want, rows := range map[string][]Row{
		"at depth 1":          {{1, "fn", "f"}},
		"at depth -1":         {{-1, "fn", "f"}},
		`kind "file"`:         {{0, "file", ""}},
		"lacks its block":     {{0, "fn", "f"}},
		`kind "goto"`:         inMain(Row{2, "goto", ""}),
		"lacks its expr":      inMain(Row{2, "binary", "+"}, Row{3, "int", "1"}),
		"lacks its call":      inMain(Row{2, "try", ""}, Row{3, "name", "f"}),
		"a key with no value": inMain(Row{2, "map", ""}, Row{3, "int", "1"}),
		`the text "1x"`:       inMain(Row{2, "int", "1x"}),
	} {
		if _, err := Tree(rows); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Tree(%v) gave %v, want an error with %q", rows, err, want)
		}
	}
}
