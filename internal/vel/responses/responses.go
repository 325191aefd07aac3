// Package responses records what Python answered in one run, and serves it to
// another, in the format sabline.responses/1.
//
// Only py, py_int, py_float and py_json are recorded. The other builtins work
// on handles, whose objects no file can hold, so they are always live.
package responses

import (
	"slices"
	"strings"

	"lockstep/protocol"
)

const schema = "sabline.responses/1"

// MaxSize is the most bytes in a file of responses.
const MaxSize = 256 << 20

// A document is a file of responses.
type document struct {
	Schema string     `json:"schema"`
	Calls  []response `json:"calls"`
}

// A response is a call, and exactly one of the three things that can come of it.
type response struct {
	Builtin string   `json:"builtin"`
	Call    *request `json:"call"`
	Result  *string  `json:"result,omitzero"`
	Failed  string   `json:"failed,omitzero"`
	Reached string   `json:"reached,omitzero"`
}

// A request is what the program gave to the builtin. It leaves out the grants.
type request struct {
	Module   string   `json:"module"`
	Function string   `json:"function"`
	Texts    []string `json:"texts,omitempty"`
	JSON     string   `json:"json,omitzero"`
}

func recorded(builtin string) bool {
	return slices.Contains([]string{"py", "py_int", "py_float", "py_json"}, builtin)
}

func newResponse(call protocol.PythonCall, answer protocol.Answer) response {
	r := response{Builtin: call.Builtin, Call: &request{call.Module, call.Name, slices.Clone(call.Texts), call.JSON}}
	switch {
	case answer.Fail != "":
		r.Failed = answer.Fail
	case answer.Reached != "":
		r.Reached = answer.Reached
	default:
		r.Result = &answer.Text
	}
	return r
}

func (r response) answer() protocol.Answer {
	if r.Result != nil {
		return protocol.Answer{Text: *r.Result}
	}
	return protocol.Answer{Fail: r.Failed, Reached: r.Reached}
}

// difference says how call differs from r's, or is empty if it does not. It
// shows no argument, since errors end up in logs.
func (r response) difference(call protocol.PythonCall) string {
	was := strings.Join([]string{r.Builtin, r.Call.Module, r.Call.Function}, " ")
	switch {
	case call.Builtin != r.Builtin || call.Module != r.Call.Module || call.Name != r.Call.Function:
		return "was " + was
	case !slices.Equal(call.Texts, r.Call.Texts) || call.JSON != r.Call.JSON:
		return "gave other arguments to " + was
	}
	return ""
}
