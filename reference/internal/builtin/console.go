package builtin

import (
	"fmt"
	"strings"

	"lockstep/lang"
	"lockstep/reference/internal/problem"
	"lockstep/reference/internal/types"
	"lockstep/reference/internal/value"
)

var console = []*Builtin{
	{Name: "print", Effect: "io", Forms: []Form{takes(anyT)}, Run: printLine},
	{Name: "log", Effect: "io", Forms: []Form{takes(anyT)}, Run: logLine},
	{Name: "read_line", Effect: "io", Forms: []Form{takes().gives(types.Text)}, Run: readLine},
	{Name: "ask", Effect: "io", Forms: []Form{takes(types.Text).gives(types.Text)}, Run: ask},
	{Name: "args", Effect: "io", Forms: []Form{takes().gives(types.List(types.Text))}, Run: programArgs},
	{Name: "exit_with", Effect: "io", Forms: []Form{takes(types.Int)}, Run: exitWith},
}

func printLine(c Call, args Args) (value.Value, error) {
	return nil, c.writeLine(c.Host.Out, nil, args[0])
}

func logLine(c Call, args Args) (value.Value, error) {
	return nil, c.writeLine(c.Host.Err, oneLine, args[0])
}

// writeLine sends the written form of v, which it pays for, and a line feed.
func (c Call) writeLine(send func(string) error, escape func(string) string, v value.Value) error {
	line, err := c.Meter.WriteEscaped(escape, v)
	if err != nil {
		return err
	}
	if err := c.Meter.Spend(len(line)); err != nil {
		return err
	}
	return send(line + "\n")
}

// oneLine escapes whatever could break a line of the log or steer a terminal.
func oneLine(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '\n':
			b.WriteString(`\n`)
		case r == '\r':
			b.WriteString(`\r`)
		case r < 0x20 && r != '\t', 0x7F <= r && r <= 0x9F:
			fmt.Fprintf(&b, `\x%02x`, r)
		case r == '\u2028', r == '\u2029':
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

func readLine(c Call, _ Args) (value.Value, error) {
	line, err := c.Host.ReadLine()
	return value.NewText(strings.TrimSuffix(line, "\n")), err
}

func ask(c Call, args Args) (value.Value, error) {
	prompt := args.text(0)
	if err := c.Meter.Spend(len(prompt) + len(" ")); err != nil {
		return nil, err
	}
	answer, ok, err := c.Host.Ask(prompt)
	if err == nil && !ok {
		err = problem.New(lang.NoAnswer())
	}
	return value.NewText(answer), err
}

func programArgs(c Call, _ Args) (value.Value, error) { return textList(c.Request.Args), nil }

func exitWith(_ Call, args Args) (value.Value, error) {
	status := args.int(0)
	if status < 0 || status > 255 {
		return nil, problem.New(lang.BadExitStatus(status))
	}
	return nil, Exit(status)
}
