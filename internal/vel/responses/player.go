package responses

import (
	"fmt"

	"lockstep/protocol"
)

// A Player serves recorded responses to one run. [Load] makes one.
type Player struct {
	responses []response
	served    int
}

// Answer returns the next response, or one with Unrecorded set if that is to a
// different call or there is none. Only a builtin that is never recorded goes to live.
func (p *Player) Answer(call protocol.PythonCall, live func() protocol.Answer) protocol.Answer {
	if !recorded(call.Builtin) {
		return live()
	}
	if p.Left() == 0 {
		return protocol.Answer{Unrecorded: fmt.Sprintf("call %d was not recorded", p.served+1)}
	}
	next := p.responses[p.served]
	if how := next.difference(call); how != "" {
		return protocol.Answer{Unrecorded: fmt.Sprintf("recorded call %d %s", p.served+1, how)}
	}
	p.served++
	return next.answer()
}

// Left returns how many responses have not been served.
func (p *Player) Left() int { return len(p.responses) - p.served }
