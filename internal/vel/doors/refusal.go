package doors

import (
	"encoding/json"
	"errors"
	"fmt"

	"lockstep/host"
	"lockstep/protocol"
)

// A Reason is why a request was refused, for a program to tell by.
type Reason string

// The reasons.
const (
	BadRequest   Reason = "bad_request"
	Unauthorized Reason = "unauthorized"
	NotFound     Reason = "not_found"
	WrongMethod  Reason = "wrong_method"
	TooLarge     Reason = "too_large"
	PastMaxAllow Reason = "past_max_allow"
	PastCeiling  Reason = "past_ceiling"
	Busy         Reason = "busy"
	Broken       Reason = "broken" // the fault is the service's
)

// A Refusal is the answer to a request that was not carried out.
type Refusal struct {
	Reason  Reason `json:"reason"`
	Message string `json:"message"`
	// Receipt is that of a run which a ceiling refused.
	Receipt json.RawMessage `json:"receipt,omitzero"`
}

// Refuse returns a Refusal with a formatted message.
func Refuse(reason Reason, format string, values ...any) *Refusal {
	return &Refusal{Reason: reason, Message: fmt.Sprintf(format, values...)}
}

func (r *Refusal) Error() string { return r.Message }

// JSON returns r as lockstep.refusal/1.
func (r *Refusal) JSON() []byte {
	text, _ := protocol.Marshal(struct { // texts, and a receipt that is JSON already
		Schema string `json:"schema"`
		*Refusal
	}{"lockstep.refusal/1", r})
	return text
}

func refusalOf(err error) *Refusal {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal
	}
	budget, isBudget := errors.AsType[*host.BudgetError](err)
	switch {
	case isBudget && budget.Outside:
		return Refuse(PastMaxAllow, "past this server's --max-allow: %v", err)
	case isBudget:
		return Refuse(BadRequest, "%v", err)
	case errors.Is(err, host.ErrBusy), errors.Is(err, host.ErrClosed):
		return Refuse(Busy, "%v; try again later", err)
	}
	return Refuse(Broken, "%v", err)
}
