package responses

import (
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"lockstep/protocol"
)

// A Recorder keeps the responses of one run. The zero value is ready to use.
type Recorder struct {
	responses []response
}

// Answer returns what live does, and keeps it if call is of a recorded builtin.
func (r *Recorder) Answer(call protocol.PythonCall, live func() protocol.Answer) protocol.Answer {
	answer := live()
	if recorded(call.Builtin) {
		r.responses = append(r.responses, newResponse(call, answer))
	}
	return answer
}

// Marshal returns the responses so far as a file for [Load]: indented, with a
// final line feed. It fails if that would be larger than [MaxSize].
func (r *Recorder) Marshal() ([]byte, error) {
	data, err := json.Marshal(document{schema, r.responses}, jsontext.WithIndent("  "))
	if len(data) >= MaxSize {
		err = fmt.Errorf("it is larger than the limit of %d MiB", MaxSize>>20)
	}
	if err != nil {
		return nil, fmt.Errorf("making the file of responses: %w", err)
	}
	return append(data, '\n'), nil
}
