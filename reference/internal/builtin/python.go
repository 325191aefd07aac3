package builtin

import (
	"lockstep/lang"
	"lockstep/protocol"
	"lockstep/reference/internal/problem"
	"lockstep/reference/internal/types"
	"lockstep/reference/internal/value"
)

// The parameters of the py family: what is called, by what name, and with what.
var (
	moduleWithTexts = takes(types.Text, types.Text, listOfTexts)
	moduleWithJSON  = takes(types.Text, types.Text, types.Text)
)

var python = []*Builtin{
	pythonCaller("py", moduleWithTexts.gives(types.Text)),
	pythonCaller("py_int", moduleWithTexts.gives(types.Int)),
	pythonCaller("py_float", moduleWithTexts.gives(types.Float)),
	pythonCaller("py_json", moduleWithJSON.gives(types.Text)),
	pythonCaller("py_new", moduleWithJSON.gives(types.Handle)),
	pythonCaller("py_do", takes(types.Handle, types.Text, types.Text).gives(types.Text)),
	pythonCaller("py_field", takes(types.Handle, types.Text).gives(types.Text)),
	{Name: "py_close", Effect: "ffi", Forms: []Form{takes(types.Handle)}, Run: pyClose},
}

func pythonCaller(name string, form Form) *Builtin {
	run := func(c Call, args Args) (value.Value, error) {
		answer, err := c.relayToPython(args)
		switch {
		case err != nil:
			return nil, err
		case answer.Unrecorded != "":
			return nil, problem.New(lang.Unrecorded(name, answer.Unrecorded))
		case answer.Fail != "":
			return nil, failure(lang.PythonFailed(name, answer.Fail))
		case answer.Reached != "":
			return nil, c.Guard.RefuseModule(c.Site, answer.Reached)
		}
		if result, ok := pythonResult(answer, form.Result); ok {
			return result, nil
		}
		return nil, failure(lang.PythonWrongResult(name, form.Result.String()))
	}
	return &Builtin{Name: name, Effect: "ffi", CanFail: true, Forms: []Form{form}, Run: run}
}

func pyClose(c Call, args Args) (value.Value, error) {
	_, err := c.relayToPython(args)
	return nil, err
}

// relayToPython has the host make a call, if the guard permits what it names.
func (c Call) relayToPython(args Args) (protocol.Answer, error) {
	call := protocol.PythonCall{Builtin: c.Builtin, Modules: c.Guard.Modules()}
	if handle, ok := args[0].(value.Handle); ok {
		call.Handle = handle.ID
	} else {
		call.Module = args.text(0)
		if err := c.Guard.Module(c.Site, call.Module); err != nil {
			return protocol.Answer{}, err
		}
	}
	if len(args) > 1 {
		call.Name = args.text(1)
	}
	if len(args) > 2 {
		call.Texts, call.JSON = pythonArguments(args[2])
	}
	if err := c.Guard.Attributes(c.Site, call.Name); err != nil {
		return protocol.Answer{}, err
	}
	return c.Host.Call(protocol.Call{Python: &call})
}

// pythonArguments returns the items of a list, or the content of a Text.
func pythonArguments(v value.Value) (texts []string, json string) {
	list, ok := v.(*value.List)
	if !ok {
		return nil, value.Scalar(v)
	}
	for _, item := range list.Items {
		texts = append(texts, value.Scalar(item))
	}
	return texts, ""
}

// pythonResult returns an answer as a value of the wanted type, if it is one.
func pythonResult(answer protocol.Answer, wanted types.Type) (result value.Value, ok bool) {
	text := value.NewText(answer.Text)
	switch {
	case wanted == types.Text:
		return text, true
	case wanted == types.Int:
		return asInt(text)
	case wanted == types.Float:
		return asFloat(text)
	case answer.Handle != nil:
		return value.Handle(*answer.Handle), true
	}
	return nil, false
}
