// Package standin stands in for all that a Sabline program can reach through its
// host: its input, tools, Python and the network.
//
// A [Host] answers one run from what its case says, and passes HTTP calls to a
// [Web], which is a server on loopback. So a case sees the same on any machine.
package standin

import (
	"context"
	"fmt"
	"strings"

	"lockstep/internal/sabline/client"
	"lockstep/protocol"
)

// A Host responds to the frames of one run, from the case.
type Host struct {
	Web     *Web
	Input   string            // what is left of it
	Answers []protocol.Answer // likewise
}

// Respond returns the response to a frame, which is empty if the frame needs none.
func (h *Host) Respond(ctx context.Context, f client.Frame) (none protocol.Response, err error) {
	switch f.Kind {
	case client.Read, client.Ask:
		for line := range strings.Lines(h.Input) {
			h.Input = h.Input[len(line):]
			return client.Line(f.Kind, line), nil
		}
	case client.Call:
		call, err := f.Call()
		if err != nil {
			return none, err
		}
		return protocol.Response{Answer: new(h.answer(ctx, call))}, nil
	}
	return none, nil
}

func (h *Host) answer(ctx context.Context, call protocol.Call) protocol.Answer {
	switch {
	case call.HTTP != nil:
		return h.Web.client.Do(ctx, call.HTTP)
	case len(h.Answers) > 0:
		answer := h.Answers[0]
		h.Answers = h.Answers[1:]
		return answer
	case call.Tool != nil:
		return protocol.Answer{Text: fmt.Sprintf(`{"id":%d,"result":%s}`, call.Tool.ID, call.Tool.Arguments)}
	}
	return protocol.Answer{Fail: "no Python is available"}
}
