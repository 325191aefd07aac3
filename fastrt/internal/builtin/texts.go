package builtin

import (
	"strings"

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
	{Name: "upper", Params: []Role{Text}, Result: Text, run: recase(cases.Upper, strings.ToUpper)},
	{Name: "lower", Params: []Role{Text}, Result: Text, run: recase(cases.Lower, strings.ToLower)},
}

func toText(c *call) (vm.Value, error) {
	if c.free = c.args[0].Kind() == vm.KindText; c.free {
		return c.args[0].Share(), nil
	}
	return c.Write(func(w *vm.Writer) { w.Value(c.args[0]) })
}

func format(c *call) (vm.Value, error) {
	template, values := c.text(0), c.args[1:]
	c.holes = appendHoles(c.holes[:0], template, len(values)+1)
	if len(c.holes) != len(values) {
		if c.Redacting() {
			return vm.Value{}, vm.Fault(lang.SecretFormatCount(len(values)))
		}
		return vm.Value{}, vm.Fault(lang.FormatCount(strings.Count(template, "{}"), len(values)))
	}
	return c.Write(func(w *vm.Writer) {
		start := 0
		for i, hole := range c.holes {
			w.String(template[start:hole])
			w.Value(values[i])
			start = hole + len("{}")
		}
		w.String(template[start:])
	})
}

// appendHoles appends the offset of each "{}" in template, until there are most.
func appendHoles(holes []int, template string, most int) []int {
	for i := 0; i < len(template)-1 && len(holes) < most; i++ {
		if template[i] == '{' && template[i+1] == '}' {
			holes = append(holes, i)
		}
	}
	return holes
}

func contains(c *call) (vm.Value, error) {
	return vm.Value{Num: vm.Bool(strings.Contains(c.text(0), c.text(1)))}, nil
}

func split(c *call) (vm.Value, error) {
	if c.text(1) == "" {
		return vm.Value{}, vm.Fault(lang.EmptySeparator())
	}
	rest, separator := c.text(0), c.text(1)
	list, items := vm.NewList(strings.Count(rest, separator) + 1)
	for i := range items {
		var piece string
		piece, rest, _ = strings.Cut(rest, separator)
		items[i] = c.NewText(piece).Ref
	}
	return list, nil
}

func textList(texts []string) vm.Value {
	list, items := vm.NewList(len(texts))
	for i, text := range texts {
		items[i] = vm.NewText(text).Ref
	}
	return list
}

func chars(c *call) (vm.Value, error) {
	list, items := vm.NewList(c.args[0].Text().Length())
	for _, r := range c.text(0) {
		items[0] = c.char(r)
		items = items[1:]
	}
	return list, nil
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
		*char = vm.NewText(string(r)).Share().Ref
	}
	return *char
}

const charPage = 128

func recase(caser func(language.Tag, ...cases.Option) cases.Caser, ofASCII func(string) string) func(*call) (vm.Value, error) {
	return func(c *call) (vm.Value, error) {
		if c.args[0].Text().Length() == len(c.text(0)) {
			return c.bounded(ofASCII(c.text(0)))
		}
		return c.bounded(caser(language.Und).String(c.text(0)))
	}
}
