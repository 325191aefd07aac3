package observed

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"

	"lockstep/gate"
	"lockstep/internal/sabline/stage"
	"lockstep/internal/sys/jsonspan"
)

// A Receipt holds the fields that laws and expectations read.
type Receipt struct {
	Subject []struct {
		Name string `json:"name"`
	} `json:"subject"`
	Predicate struct {
		EffectsUsed       map[string]int `json:"effects_used"`
		GrantsUsed        []Tally        `json:"grants_used"`
		Refusals          []Tally        `json:"refusals"`
		Declassifications []Tally        `json:"declassifications"`
		Exit              Exit           `json:"exit"`
	} `json:"predicate"`
}

// An Entry is what an event of the stream and a tally of the receipt have in common.
type Entry struct {
	Event       string `json:"event"`
	Effect      string `json:"effect"`
	Grant       string `json:"grant"`
	Code        string `json:"code"`
	Reason      string `json:"reason"`
	Fingerprint string `json:"key_fingerprint"`
	Line        int    `json:"line"`
	Stopped     bool   `json:"stopped"`
}

// A Tally is an entry of a receipt, with how often it happened.
type Tally struct {
	Entry
	Times int `json:"times"`
}

// An Exit is how a receipt says that its run ended.
type Exit struct {
	Status  *int    `json:"status"`
	Outcome string  `json:"outcome"`
	Code    *string `json:"code"`
}

// The outcomes that a receipt can record.
const (
	OutcomeOK            = "ok"
	OutcomeFailed        = "failed"
	OutcomeRefused       = "refused"
	OutcomeDidNotCompile = "did_not_compile"
	OutcomeTimeout       = "timeout"
	OutcomeOutOfMemory   = "out_of_memory"
)

// An Event holds the fields of a stream's event that laws and expectations read.
type Event struct {
	Entry
	Receipt jsontext.Value `json:"receipt"`
}

// DecodeEvents returns the events of a run's stream, in order.
func DecodeEvents(seen gate.Observation) ([]Event, error) {
	var events []Event
	for line := range bytes.Lines(seen[stage.Streams]) {
		if line[0] == '"' {
			continue // the place of a frame that is no event
		}
		var frame struct {
			Event Event `json:"event"`
		}
		if err := Unmarshal(line, &frame); err != nil {
			return nil, err
		}
		events = append(events, frame.Event)
	}
	return events, nil
}

// RecordedBudget returns the budget that a receipt records, if it has one.
func RecordedBudget(receipt []byte) (canonical string, ok bool) {
	ok = Unmarshal(jsonspan.Value(receipt, "predicate", "budget"), &canonical) == nil
	return canonical, ok
}
