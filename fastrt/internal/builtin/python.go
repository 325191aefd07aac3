package builtin

import (
	"slices"
	"strings"

	"lockstep/fastrt/internal/scalar"
	"lockstep/fastrt/internal/vm"
	"lockstep/lang"
	"lockstep/protocol"
)

var python = []*Builtin{
	pythonCall("py", Text, Text, Text, TextList),
	pythonCall("py_int", Int, Text, Text, TextList),
	pythonCall("py_float", Float, Text, Text, TextList),
	pythonCall("py_json", Text, Text, Text, Text),
	pythonCall("py_new", Handle, Text, Text, Text),
	pythonCall("py_do", Text, Handle, Text, Text),
	pythonCall("py_field", Text, Handle, Text),
	{Name: "py_close", Effect: "ffi", Params: []Role{Handle}, run: closeHandle},
}

// pythonCall returns a builtin whose parameters are a module or a handle, a
// name, and perhaps the arguments.
func pythonCall(name string, result Role, params ...Role) *Builtin {
	return &Builtin{Name: name, Effect: "ffi", Params: params, Result: result, Fallible: true, run: callPython}
}

func callPython(c *call) (vm.Value, error) {
	work := c.pythonWork()
	if err := c.permitPython(work); err != nil {
		return vm.Value{}, err
	}
	switch answer, err := c.Host.Call(protocol.Call{Python: work}); {
	case err != nil:
		return vm.Value{}, err
	case answer.Unrecorded != "":
		return vm.Value{}, vm.Fault(lang.Unrecorded(c.Name, answer.Unrecorded))
	case answer.Fail != "":
		return vm.Value{}, vm.Failure(lang.PythonFailed(c.Name, answer.Fail))
	case answer.Reached != "":
		return vm.Value{}, c.refuse(lang.ModuleNotGranted(c.Name, answer.Reached))
	default:
		return c.pythonResult(answer)
	}
}

func closeHandle(c *call) (vm.Value, error) {
	_, err := c.Host.Call(protocol.Call{Python: c.pythonWork()})
	return vm.Value{}, err
}

// pythonWork returns what the host is to be asked.
func (c *call) pythonWork() *protocol.PythonCall {
	work := &protocol.PythonCall{Builtin: c.Name, Modules: c.Policy.Budget.Modules()}
	for i, role := range c.Params {
		switch {
		case role == Handle:
			work.Handle = c.Handle(c.args[i]).ID
		case role == TextList:
			for item := range c.args[i].Items {
				work.Texts = append(work.Texts, item.Text().String())
			}
		default:
			*[...]*string{&work.Module, &work.Name, &work.JSON}[i] = c.text(i)
		}
	}
	return work
}

func (c *call) permitPython(work *protocol.PythonCall) error {
	module, attributes, _ := strings.Cut(work.Module, ".")
	if _, granted := slices.BinarySearch(work.Modules, module); !granted && work.Modules != nil && c.Params[0] != Handle {
		return c.refuse(lang.ModuleNotGranted(c.Name, module))
	}
	for attribute := range strings.SplitSeq(attributes+"."+work.Name, ".") {
		if strings.HasPrefix(attribute, "_") {
			return c.refuse(lang.PrivateAttribute(c.Name, attribute))
		}
	}
	return nil
}

func (c *call) pythonResult(answer protocol.Answer) (vm.Value, error) {
	switch c.Result {
	case Int:
		if n, ok := scalar.LooseInt(answer.Text); ok {
			return vm.Value{Num: n}, nil
		}
	case Float:
		if x, ok := scalar.LooseFloat(answer.Text); ok {
			return vm.Value{Num: vm.Float(x)}, nil
		}
	case Handle:
		if answer.Handle != nil {
			return c.NewHandle(*answer.Handle), nil
		}
	default:
		return vm.NewText(answer.Text), nil
	}
	return vm.Value{}, vm.Failure(lang.PythonWrongResult(c.Name, c.Result.Type(nil, nil).Name))
}
