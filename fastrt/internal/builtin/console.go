package builtin

import (
	"strconv"
	"strings"

	"lockstep/fastrt/internal/vm"
	"lockstep/lang"
)

var console = []*Builtin{
	{Name: "print", Effect: "io", Params: []Role{Any}, run: printLine},
	{Name: "log", Effect: "io", Params: []Role{Any}, run: logLine},
	{Name: "read_line", Effect: "io", Result: Text, run: readLine},
	{Name: "ask", Effect: "io", Params: []Role{Text}, Result: Text, run: ask},
	{Name: "args", Effect: "io", Result: TextList, run: arguments},
	{Name: "exit_with", Effect: "io", Params: []Role{Int}, run: exitWith},
}

// An Exit is the error with which exit_with ends a run.
type Exit int

func (e Exit) Error() string { return "exit status " + strconv.Itoa(int(e)) }

func printLine(c *call) (vm.Value, error) { return vm.Value{}, c.writeLine(c.Host.Out, vm.Plain) }
func logLine(c *call) (vm.Value, error)   { return vm.Value{}, c.writeLine(c.Host.Err, vm.OneLine) }

func (c *call) writeLine(send func(string) error, form vm.Form) error {
	return c.WriteLine(func(w *vm.Writer) {
		w.Form = form
		w.Value(c.args[0])
	}, send)
}

func readLine(c *call) (vm.Value, error) {
	line, err := c.Host.ReadLine()
	return vm.NewText(strings.TrimSuffix(line, "\n")), err
}

func ask(c *call) (vm.Value, error) {
	if err := c.Charge(len(c.text(0)) + 1); err != nil {
		return vm.Value{}, err
	}
	answer, ok, err := c.Host.Ask(c.text(0))
	if err == nil && !ok {
		err = vm.Fault(lang.NoAnswer())
	}
	return vm.NewText(answer), err
}

func arguments(c *call) (vm.Value, error) { return textList(c.Request.Args), nil }

func exitWith(c *call) (vm.Value, error) {
	if status := c.int(0); status < 0 || status > 255 {
		return vm.Value{}, vm.Fault(lang.BadExitStatus(status))
	}
	return vm.Value{}, Exit(c.int(0))
}
