package receipt

import (
	"encoding/json"
	"math/big"

	"lockstep/protocol"
	"lockstep/reference/internal/value"
)

// The identifiers of the formats.
const (
	statementType = "https://in-toto.io/Statement/v1"
	predicateType = "https://sabline.dev/receipt/v1"
	receiptSchema = "sabline.receipt/1"
	streamSchema  = "sabline.audit-stream/1"
	specification = "sabline-spec 0.13.0"
)

// A statement is a receipt: an unsigned in-toto Statement.
type statement struct {
	Type          string    `json:"_type"`
	Predicate     predicate `json:"predicate"`
	PredicateType string    `json:"predicateType"`
	Subject       []subject `json:"subject"`
}

type subject struct {
	Name   string `json:"name"`
	Digest digest `json:"digest"`
}

type digest struct {
	SHA256 string `json:"sha256"`
}

type predicate struct {
	Budget            string                    `json:"budget"`
	Complete          bool                      `json:"complete"`
	Declassifications []tally[declassification] `json:"declassifications"`
	EffectsUsed       map[string]int            `json:"effects_used"`
	Exit              Exit                      `json:"exit"`
	GrantsUsed        []tally[grantEntry]       `json:"grants_used"`
	Producer          producer                  `json:"producer"`
	Refusals          []tally[refusal]          `json:"refusals"`
	RunParameters     runParameters             `json:"run_parameters"`
	Schema            string                    `json:"schema"`
	Specification     string                    `json:"specification"`
	StartedAt         string                    `json:"startedAt"`
	Tainted           *taint                    `json:"tainted,omitzero"`
	ToolCalls         []*tally[toolCall]        `json:"tool_calls,omitzero"`
	ToolCeiling       *toolCeiling              `json:"tool_ceiling,omitzero"`
	WallTime          json.RawMessage           `json:"wall_time_ms"`
}

type producer struct {
	Name    string `json:"name"`
	URI     string `json:"uri"`
	Version string `json:"version"`
}

// givenParameters are the run's parameters that the stream starts with.
type givenParameters struct {
	FreezeTime   *string  `json:"freeze_time"`
	MaxMemoryMB  *int     `json:"max_memory_mb"`
	MaxReadBytes int64    `json:"max_read_bytes"`
	Seed         *big.Int `json:"seed"`
	Timeout      *float64 `json:"timeout"`
}

type runParameters struct {
	givenParameters
	protocol.Confinement
	Ceilings       []ceiling `json:"ceilings"`
	OSPolicySHA256 *string   `json:"os_policy_sha256"`
	Profile        string    `json:"profile,omitzero"`
}

type ceiling struct {
	Path   string  `json:"path"`
	SHA256 *string `json:"sha256"`
	Allow  *string `json:"allow"`
}

// A tally is an entry of a receipt, with how often it came about.
type tally[Entry any] struct {
	Entry Entry `json:",embed"`
	Times int   `json:"times"`
}

type grantEntry struct {
	Text string `json:"grant"`
}

// An optional is a string that is null when it is empty.
type optional string

func (o optional) MarshalJSON() ([]byte, error) {
	if o == "" {
		return []byte("null"), nil
	}
	return protocol.Marshal(string(o))
}

type refusal struct {
	Code    optional `json:"code"`
	Effect  optional `json:"effect"`
	Line    int      `json:"line"`
	Stopped bool     `json:"stopped"`
}

type declassification struct {
	Reason      string `json:"reason"`
	Line        int    `json:"line"`
	Fingerprint string `json:"key_fingerprint,omitzero"`
}

type toolCall struct {
	Tool   string   `json:"tool"`
	Line   int      `json:"line"`
	Secret bool     `json:"secret"`
	HeldTo []string `json:"held_to"`
}

type toolCeiling struct {
	Calls     *int64  `json:"calls"`
	CallsUsed int     `json:"calls_used"`
	Cost      *cost   `json:"cost"`
	CostUsed  cost    `json:"cost_used"`
	Manifest  *string `json:"manifest_sha256"`
	Unit      string  `json:"unit"`
}

// A cost is written as a Float is, so 1 is 1.0.
type cost float64

func (c cost) MarshalJSON() ([]byte, error) { return []byte(value.Float(c).String()), nil }

type taint struct {
	Line   int    `json:"line"`
	Budget string `json:"budget"`
}

// Exit says how a run ended.
type Exit struct {
	Status  *int    `json:"status"`
	Outcome Outcome `json:"outcome"`
	Code    *string `json:"code"`
}

// An Outcome is a kind of ending.
type Outcome string

// The outcomes.
const (
	OK            Outcome = "ok"
	Failed        Outcome = "failed"
	DidNotCompile Outcome = "did_not_compile"
	Refused       Outcome = "refused"
	Timeout       Outcome = "timeout"
	OutOfMemory   Outcome = "out_of_memory"
)

// An event is one line of the audit stream: its kind, beside the fields of its body.
type event[Body any] struct {
	Body Body   `json:",embed"`
	Kind string `json:"event"`
}

// emit writes an event.
func emit[Body any](r *Recorder, kind string, body Body) error {
	return r.host.Event(event[Body]{body, kind})
}

// The bodies of the events that are not entries of the receipt.
type (
	start struct {
		Budget        string          `json:"budget"`
		Producer      producer        `json:"producer"`
		RunParameters givenParameters `json:"run_parameters"`
		Schema        string          `json:"schema"`
		StartedAt     string          `json:"startedAt"`
	}

	loaded struct {
		Subject []subject `json:"subject"`
	}

	use struct {
		Builtin string `json:"builtin"`
		Effect  string `json:"effect"`
		Line    int    `json:"line"`
	}

	end struct {
		Receipt json.RawMessage `json:"receipt"`
	}
)
