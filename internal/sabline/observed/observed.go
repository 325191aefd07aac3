// Package observed decodes what a Sabline runtime wrote, for laws and expectations.
// Agreement never depends on it, since the gate compares bytes.
//
// [DecodeRun] reads a run or a test request, [DecodeEvents] a run's stream, and
// [DecodeReply] the reply to any other op.
package observed

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"lockstep/gate"
	"lockstep/internal/sabline/stage"
	"lockstep/internal/sys/jsonspan"
)

// Unmarshal decodes part of an observation, whose frames were searched for
// repeated keys when they arrived.
func Unmarshal(text []byte, v any) error {
	return json.Unmarshal(text, v, jsontext.AllowDuplicateNames(true))
}

// DecodeReply decodes a stage that is one end frame.
func DecodeReply[Reply any](s []byte) (*Reply, error) {
	var frame struct {
		End Reply `json:"end"`
	}
	return &frame.End, Unmarshal(s, &frame)
}

// RunEnding classifies a run for the report's count of programs.
func RunEnding(seen gate.Observation) gate.Ending {
	var e Exit
	if text := jsonspan.Value(seen[stage.Receipts], "predicate", "exit"); text != nil && Unmarshal(text, &e) != nil {
		return gate.Unsettled
	}
	switch {
	case e.Outcome == OutcomeOK:
		return gate.Finished
	case e.Outcome == OutcomeRefused, e.Outcome == OutcomeDidNotCompile, e.Outcome == "":
		return gate.Refused
	case e.Status == nil:
		return gate.Limited
	}
	return gate.Failed
}

// TestsEnding is [RunEnding] for a test request.
func TestsEnding(seen gate.Observation) gate.Ending {
	switch r, err := DecodeRun(seen); {
	case err != nil:
		return gate.Unsettled
	case r.Document.Stopped != nil:
		return gate.Limited
	case r.Invalid != "", r.Code() != "none" && r.Code() != "E615":
		return gate.Refused
	case r.Document.Exit != nil && *r.Document.Exit == 0:
		return gate.Finished
	}
	return gate.Failed
}
