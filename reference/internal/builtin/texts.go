package builtin

import (
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"lockstep/lang"
	"lockstep/reference/internal/problem"
	"lockstep/reference/internal/types"
	"lockstep/reference/internal/value"
)

var texts = []*Builtin{
	{Name: "to_text", Forms: []Form{takes(anyT).gives(types.Text)}, Unmetered: true, Run: toText},
	{Name: "format", Rule: Template, Forms: []Form{takes(types.Text).gives(types.Text)}, Run: format},
	{Name: "contains", Forms: []Form{takes(types.Text, types.Text).gives(types.Bool)}, Run: contains},
	{Name: "split", Forms: []Form{takes(types.Text, types.Text).gives(types.List(types.Text))}, Run: split},
	{Name: "chars", Forms: []Form{takes(types.Text).gives(types.List(types.Text))}, Run: chars},
	{Name: "code_at", Forms: []Form{takes(types.Text, types.Int).gives(types.Int)}, Run: codeAt},
	caseMapping("upper", cases.Upper),
	caseMapping("lower", cases.Lower),
}

// toText costs nothing for a Text, since it makes nothing.
func toText(c Call, args Args) (value.Value, error) {
	if _, ok := args[0].(value.Text); ok {
		return args[0], nil
	}
	text, err := c.Meter.Write(args[0])
	if err != nil {
		return nil, err
	}
	return c.Meter.Keep(value.NewText(text))
}

// Hole is what stands for a value in the template of format.
const Hole = "{}"

func format(c Call, args Args) (value.Value, error) {
	template, values := args.text(0), args[1:]
	if holes := strings.Count(template, Hole); holes != len(values) {
		if c.Secret {
			return nil, problem.New(lang.SecretFormatCount(len(values)))
		}
		return nil, problem.New(lang.FormatCount(holes, len(values)))
	}
	parts := make([]value.Value, 0, 2*len(values)+1)
	for _, v := range values {
		var before string
		before, template, _ = strings.Cut(template, Hole)
		parts = append(parts, value.NewText(before), v)
	}
	text, err := c.Meter.Write(append(parts, value.NewText(template))...)
	return value.NewText(text), err
}

func contains(_ Call, args Args) (value.Value, error) {
	return value.Bool(strings.Contains(args.text(0), args.text(1))), nil
}

func split(_ Call, args Args) (value.Value, error) {
	if args.text(1) == "" {
		return nil, problem.New(lang.EmptySeparator())
	}
	return textList(strings.Split(args.text(0), args.text(1))), nil
}

func chars(_ Call, args Args) (value.Value, error) {
	return textList(strings.Split(args.text(0), "")), nil
}

func textList(pieces []string) *value.List {
	items := make([]value.Value, len(pieces))
	for i, piece := range pieces {
		items[i] = value.NewText(piece)
	}
	return &value.List{Items: items}
}

func codeAt(c Call, args Args) (value.Value, error) {
	text, position := args[0].(value.Text), args.int(1)
	if length := int64(text.Len()); position < 0 || position >= length {
		return nil, c.outOfRange(position, length)
	}
	return value.Int(text.At(int(position))), nil
}

// caseMapping returns a builtin that changes case by the rules for no language.
func caseMapping(name string, caser func(language.Tag, ...cases.Option) cases.Caser) *Builtin {
	run := func(c Call, args Args) (value.Value, error) {
		mapped := value.NewText(caser(language.Und).String(args.text(0)))
		return mapped, c.Meter.Fits(value.Size(mapped))
	}
	return &Builtin{Name: name, Forms: []Form{takes(types.Text).gives(types.Text)}, Run: run}
}
