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
	Subject       []subject `json:"subject"`
	PredicateType string    `json:"predicateType"`
	Predicate     predicate `json:"predicate"`
}

type subject struct {
	Name   string `json:"name"`
	Digest digest `json:"digest"`
}

type digest struct {
	SHA256 string `json:"sha256"`
}

type predicate struct {
	Schema            string                  `json:"schema"`
	Producer          producer                `json:"producer"`
	Specification     string                  `json:"specification"`
	StartedAt         string                  `json:"startedAt"`
	WallTime          json.RawMessage         `json:"wall_time_ms"`
	Budget            string                  `json:"budget"`
	RunParameters     runParameters           `json:"run_parameters"`
	EffectsUsed       map[string]int          `json:"effects_used"`
	GrantsUsed        []grantTally            `json:"grants_used"`
	Refusals          []refusalTally          `json:"refusals"`
	Declassifications []declassificationTally `json:"declassifications"`
	ToolCalls         []*toolTally            `json:"tool_calls,omitzero"`
	ToolCeiling       *toolCeiling            `json:"tool_ceiling,omitzero"`
	Tainted           *taint                  `json:"tainted,omitzero"`
	Exit              Exit                    `json:"exit"`
	Complete          bool                    `json:"complete"`
}

type producer struct {
	Name    string `json:"name"`
	URI     string `json:"uri"`
	Version string `json:"version"`
}

// givenParameters are the run's parameters that the stream starts with.
type givenParameters struct {
	Seed         *big.Int `json:"seed"`
	FreezeTime   *string  `json:"freeze_time"`
	Timeout      *float64 `json:"timeout"`
	MaxMemoryMB  *int     `json:"max_memory_mb"`
	MaxReadBytes int64    `json:"max_read_bytes"`
}

type runParameters struct {
	givenParameters
	Confinement       string    `json:"confinement"`
	ConfinementReason string    `json:"confinement_reason"`
	ConfinementLayers []string  `json:"confinement_layers"`
	OSPolicySHA256    *string   `json:"os_policy_sha256"`
	Ceilings          []ceiling `json:"ceilings"`
	Profile           string    `json:"profile,omitzero"`
}

type ceiling struct {
	Path   string  `json:"path"`
	SHA256 *string `json:"sha256"`
	Allow  *string `json:"allow"`
}

type grantTally struct {
	Grant string `json:"grant"`
	Times int    `json:"times"`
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

type refusalTally struct {
	refusal
	Times int `json:"times"`
}

type declassification struct {
	Reason      string `json:"reason"`
	Line        int    `json:"line"`
	Fingerprint string `json:"key_fingerprint,omitzero"`
}

type declassificationTally struct {
	declassification
	Times int `json:"times"`
}

type toolCall struct {
	Tool   string   `json:"tool"`
	Line   int      `json:"line"`
	Secret bool     `json:"secret"`
	HeldTo []string `json:"held_to"`
}

type toolTally struct {
	toolCall
	Times int `json:"times"`
}

type toolCeiling struct {
	Calls     *int64 `json:"calls"`
	Cost      *cost  `json:"cost"`
	Unit      string `json:"unit"`
	CallsUsed int    `json:"calls_used"`
	CostUsed  cost   `json:"cost_used"`
	Manifest  string `json:"manifest_sha256"`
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

// The events of the audit stream.
type (
	startEvent struct {
		Event         string          `json:"event"`
		Schema        string          `json:"schema"`
		Producer      producer        `json:"producer"`
		StartedAt     string          `json:"startedAt"`
		Budget        string          `json:"budget"`
		RunParameters givenParameters `json:"run_parameters"`
	}

	subjectsEvent struct {
		Event   string    `json:"event"`
		Subject []subject `json:"subject"`
	}

	effectEvent struct {
		Event   string `json:"event"`
		Effect  string `json:"effect"`
		Builtin string `json:"builtin"`
		Line    int    `json:"line"`
	}

	refusalEvent struct {
		Event string `json:"event"`
		refusal
	}

	grantEvent struct {
		Event string `json:"event"`
		Grant string `json:"grant"`
	}

	declassifyEvent struct {
		Event string `json:"event"`
		declassification
	}

	toolEvent struct {
		Event string `json:"event"`
		toolCall
	}

	taintEvent struct {
		Event string `json:"event"`
		taint
	}

	endEvent struct {
		Event   string          `json:"event"`
		Receipt json.RawMessage `json:"receipt"`
	}
)
