package builtin

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"lockstep/fastrt/internal/optimisation"
	"lockstep/fastrt/internal/vm"
	"lockstep/lang"
)

var texts = []*Builtin{
	{Name: "to_text", Params: []Role{Any}, Result: Text, run: toText},
	{Name: "format", Templated: true, Result: Text, run: format},
	{Name: "contains", Params: []Role{Text, Text}, Result: Bool, run: contains},
	{Name: "split", Params: []Role{Text, Text}, Result: TextList, run: split},
	{Name: "chars", Params: []Role{Text}, Result: TextList, run: chars},
	{Name: "code_at", Params: []Role{Text, Int}, Result: Int, Cheap: true, Op: vm.OpCodeAt},
	{Name: "upper", Params: []Role{Text}, Result: Text, run: recase(cases.Upper)},
	{Name: "lower", Params: []Role{Text}, Result: Text, run: recase(cases.Lower)},
}

func toText(c *call) (vm.Value, error) {
	if c.free = c.args[0].Kind() == vm.KindText; c.free {
		return c.args[0].Share(), nil
	}
	return c.Write(func(w *vm.Writer) { w.Value(c.args[0]) })
}

func format(c *call) (vm.Value, error) {
	values := c.args[1:]
	if holes := strings.Count(c.text(0), "{}"); holes != len(values) {
		if c.Redacting() {
			return vm.Value{}, vm.Fault(lang.SecretFormatCount(len(values)))
		}
		return vm.Value{}, vm.Fault(lang.FormatCount(holes, len(values)))
	}
	return c.Write(func(w *vm.Writer) {
		rest := c.text(0)
		for _, v := range values {
			var before string
			before, rest, _ = strings.Cut(rest, "{}")
			w.String(before)
			w.Value(v)
		}
		w.String(rest)
	})
}

func contains(c *call) (vm.Value, error) {
	return vm.Value{Num: vm.Bool(strings.Contains(c.text(0), c.text(1)))}, nil
}

func split(c *call) (vm.Value, error) {
	if c.text(1) == "" {
		return vm.Value{}, vm.Fault(lang.EmptySeparator())
	}
	items := make([]*vm.Object, 0, strings.Count(c.text(0), c.text(1))+1)
	for piece := range strings.SplitSeq(c.text(0), c.text(1)) {
		items = append(items, vm.NewText(piece).Ref)
	}
	return vm.NewList(items), nil
}

func textList(texts []string) vm.Value {
	items := make([]*vm.Object, len(texts))
	for i, text := range texts {
		items[i] = vm.NewText(text).Ref
	}
	return vm.NewList(items)
}

func chars(c *call) (vm.Value, error) {
	text := c.text(0)
	items := make([]*vm.Object, 0, utf8.RuneCountInString(text))
	for _, r := range text {
		items = append(items, c.char(r))
	}
	return vm.NewList(items), nil
}

// char returns the one text that this run's calls of chars use for r.
func (c *call) char(r rune) *vm.Object {
	if c.Off.Has(optimisation.Caches) {
		return vm.NewText(string(r)).Ref
	}
	page := int(r) / charPage
	if page >= len(c.chars) {
		c.chars = append(c.chars, make([]*[charPage]*vm.Object, page+1-len(c.chars))...)
	}
	if c.chars[page] == nil {
		c.chars[page] = new([charPage]*vm.Object)
	}
	char := &c.chars[page][r%charPage]
	if *char == nil {
		*char = vm.NewText(string(r)).Ref
	}
	return *char
}

const charPage = 128

func recase(caser func(language.Tag, ...cases.Option) cases.Caser) func(*call) (vm.Value, error) {
	return func(c *call) (vm.Value, error) {
		return c.bounded(caser(language.Und).String(c.text(0)))
	}
}
