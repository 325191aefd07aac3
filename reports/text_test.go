package reports

import (
	"bytes"
	"encoding/xml"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	rendering "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"lockstep/gate"
)

// awkward is text that each format has some reason to obey. visible is how
// people should see its last line.
const (
	awkward = "1. </script></pre><img src=x> ]]> <!-- &amp; \"' `a` *b* [c](d) | e \\| www.f.test http://g.test\n```\n# h\n" +
		"<u>\x00\x1b[2J\r\u0085\u202e\u2028\ufffe\xffé"
	visible = `<u>\x00\x1b[2J\r\u0085\u202e\u2028\ufffe\xffé`
)

// filled returns a result with every field set, those yet to be added too: each
// text to text, and each list to n items.
func filled(text string, n int) *gate.Result {
	var fill func(v reflect.Value, inStep bool)
	fill = func(v reflect.Value, inStep bool) {
		switch p := v.Addr().Interface().(type) {
		case *gate.Verdict:
			*p = gate.Red
		case *gate.Kind:
			*p = gate.Flaky
		case *gate.Fate:
			*p = gate.Survived
		case *gate.Mutation: // whose Sizes has none of its own
			p.Sizes = new(gate.Mutation)
			for _, m := range []*gate.Mutation{p, p.Sizes} {
				m.Population, m.Least = 2, 2
				fill(reflect.ValueOf(&m.Mutants).Elem(), inStep)
			}
		}
		if !v.IsZero() || inStep && v.Type() == reflect.TypeFor[*gate.Release]() {
			return
		}
		switch v.Kind() {
		case reflect.String:
			v.SetString(text)
		case reflect.Bool:
			v.SetBool(true)
		case reflect.Pointer:
			v.Set(reflect.New(v.Type().Elem()))
			fill(v.Elem(), inStep)
		case reflect.Slice:
			v.Set(reflect.MakeSlice(v.Type(), n, n))
			for i := range n {
				fill(v.Index(i), inStep)
			}
		case reflect.Array:
			for i := range v.Len() {
				fill(v.Index(i), inStep)
			}
		case reflect.Struct:
			for i := range v.NumField() {
				if v.Field(i).CanSet() {
					fill(v.Field(i), inStep || v.Type() == reflect.TypeFor[gate.Step]())
				}
			}
		default:
			v.Set(reflect.ValueOf(2).Convert(v.Type()))
		}
	}
	var r gate.Result
	fill(reflect.ValueOf(&r).Elem(), false)
	return &r
}

func written(t testing.TB, format func(io.Writer, *gate.Result) error, r *gate.Result) string {
	t.Helper()
	var b strings.Builder
	if err := format(&b, r); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

// parsed returns the elements of a page, and its text.
func parsed(t *testing.T, page string) (elements []string, text string) {
	t.Helper()
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	for node := range root.Descendants() {
		switch node.Type {
		case html.TextNode:
			text += node.Data
		default:
			elements = append(elements, node.Data)
		}
	}
	return elements, text
}

// rendered returns Markdown as HTML, in GitHub's dialect and with its own HTML let through.
func rendered(t *testing.T, markdown string) string {
	t.Helper()
	var page bytes.Buffer
	if err := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(rendering.WithUnsafe())).Convert([]byte(markdown), &page); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func TestNoFormatForPeopleHasAHiddenCharacter(t *testing.T) {
	for name, format := range map[string]func(io.Writer, *gate.Result) error{"terminal": Terminal, "JUnit": JUnit, "Markdown": Markdown, "HTML": HTML} {
		got := written(t, format, filled(awkward, 2))
		if i := strings.IndexFunc(got, func(r rune) bool { return r == utf8.RuneError || r != '\n' && !unicode.IsGraphic(r) }); i >= 0 {
			t.Errorf("%s has %q", name, got[max(0, i-200):i+3])
		}
	}
}

func TestTextCannotPassForALineOfTheTerminalReport(t *testing.T) {
	got := written(t, Terminal, filled("x\ngreen\n"+awkward, 2))
	if strings.Contains(got, "\ngreen") || !strings.Contains(got, visible) {
		t.Errorf("got\n%s", got)
	}
}

func TestTextIsNotMarkup(t *testing.T) {
	for name, page := range map[string]func(*gate.Result) string{
		"HTML":     func(r *gate.Result) string { return written(t, HTML, r) },
		"Markdown": func(r *gate.Result) string { return rendered(t, written(t, Markdown, r)) },
	} {
		got, text := parsed(t, page(filled(awkward, 2)))
		want, _ := parsed(t, page(filled("as\nmany\nharmless\nlines", 2)))
		if !slices.Equal(got, want) {
			t.Errorf("%s has the elements\n%v\nand with harmless text\n%v", name, got, want)
		}
		if firstLine, _, _ := strings.Cut(awkward, "\n"); !strings.Contains(text, firstLine) || !strings.Contains(text, visible) {
			t.Errorf("%s has lost the text:\n%s", name, text)
		}
	}
}

func TestProseRendersAsItself(t *testing.T) {
	for _, text := range []string{
		"- a", "+ a", "12) a", "1.", "# a", "> a", "---", "a_b_ *c*", "~~a~~", "`a`", "![a](b)", "[^1]", "[ ] a", "<br>", "&lt;", `a\`, `\*`,
		"http://a.test", "WWW.a.test", "a@b.test", "$a$", ":smile:", "a::b", "a | b",
	} {
		elements, got := parsed(t, rendered(t, "- "+prose("    "+text)))
		if strings.TrimSpace(got) != text || strings.Join(elements, " ") != "html head body ul li" {
			t.Errorf("%q renders as %q, in %v", text, got, elements)
		}
	}
}

func TestJUnitIsWellFormed(t *testing.T) {
	var doc struct {
		Failures []string `xml:"testsuite>testcase>failure"`
	}
	err := xml.Unmarshal([]byte(written(t, JUnit, filled(awkward, 2))), &doc)
	if text := strings.Join(doc.Failures, ""); err != nil || !strings.Contains(text, visible) || !strings.Contains(text, "]]> <!-- &amp;") {
		t.Errorf("got %v and %q", err, doc.Failures)
	}
}

func TestJSONKeepsTextAndTellsBadBytesApart(t *testing.T) {
	got, err := Read([]byte(written(t, JSON, filled(awkward, 2))))
	if want := strings.ReplaceAll(awkward, "\xff", `\xff`); err != nil || got.Findings[0].Left != want {
		t.Errorf("got %v and %+v", err, got)
	}
}
