// Package receipt is sabline.receipt/1 as a host knows it: to read one, to add
// what only the host knows, and to build that of a run which was killed.
//
// The runtimes do not use it. Each writes the format for itself.
package receipt

import (
	"fmt"
	"math/big"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"lockstep/protocol"
)

// The names of the formats.
const (
	StatementType = "https://in-toto.io/Statement/v1"
	PredicateType = "https://sabline.dev/receipt/v1"
	Schema        = "sabline.receipt/1"
	StreamSchema  = "sabline.audit-stream/1"
	Specification = "sabline-spec 0.13.0"
)

// DefaultMaxRead is the read limit of a run that is given none.
const DefaultMaxRead = 64 << 20

// A Statement is a receipt.
type Statement struct {
	Type          string    `json:"_type"`
	Subject       []Subject `json:"subject"`
	PredicateType string    `json:"predicateType"`
	Predicate     Predicate `json:"predicate"`
}

// A Subject is a source file of the run.
type Subject struct {
	Name   string `json:"name"`
	Digest Digest `json:"digest"`
}

// A Digest identifies a file's bytes.
type Digest struct {
	SHA256 string `json:"sha256"`
}

// A Predicate says what a run was given and what it did.
type Predicate struct {
	Schema        string         `json:"schema"`
	Producer      Producer       `json:"producer"`
	Specification string         `json:"specification"`
	StartedAt     string         `json:"startedAt"`
	WallTimeMS    jsontext.Value `json:"wall_time_ms"` // with one decimal
	Budget        string         `json:"budget"`
	Parameters    Parameters     `json:"run_parameters"`

	EffectsUsed       *map[string]int           `json:"effects_used"` // nil if it is not known
	GrantsUsed        []Tally[Grant]            `json:"grants_used"`
	Refusals          []Tally[Refusal]          `json:"refusals"`
	Declassifications []Tally[Declassification] `json:"declassifications"`
	ToolCalls         []Tally[ToolCall]         `json:"tool_calls,omitzero"`
	Tainted           *Taint                    `json:"tainted,omitzero"`

	Exit     Exit  `json:"exit"`
	Complete bool  `json:"complete"`
	Stop     *Stop `json:"stop,omitzero"`
}

// A Producer is the runtime that ran a program.
type Producer struct {
	Name    string `json:"name"`
	URI     string `json:"uri"`
	Version string `json:"version"`
}

// Parameters are all that a run was given, but for its budget.
type Parameters struct {
	Given
	protocol.Confinement
	OSPolicySHA256 *string   `json:"os_policy_sha256"`
	Ceilings       []Ceiling `json:"ceilings"`
	Profile        *string   `json:"profile,omitzero"`
}

// Given are the parameters that the stream's first event has too.
type Given struct {
	Seed         *big.Int `json:"seed"`
	FreezeTime   *string  `json:"freeze_time"`
	Timeout      *float64 `json:"timeout"` // seconds
	MaxMemoryMB  *int     `json:"max_memory_mb"`
	MaxReadBytes int64    `json:"max_read_bytes"`
}

// A Ceiling is one that the run was held to.
type Ceiling struct {
	Path   string  `json:"path"`
	SHA256 *string `json:"sha256"`
	Allow  *string `json:"allow"`
}

// A Tally is a thing that happened, and how often.
type Tally[T any] struct {
	What  T   `json:",embed"`
	Times int `json:"times"`
}

// A Grant let an operation through.
type Grant struct {
	Grant string `json:"grant"`
}

// A Refusal is an operation that the budget did not allow.
type Refusal struct {
	Code    *string `json:"code"`
	Effect  *string `json:"effect"`
	Line    int     `json:"line"`
	Stopped bool    `json:"stopped"`
}

// A Declassification made a secret plain.
type Declassification struct {
	Reason         string `json:"reason"`
	Line           int    `json:"line"`
	KeyFingerprint string `json:"key_fingerprint,omitzero"`
}

// A ToolCall was sent to a tool.
type ToolCall struct {
	Tool   string   `json:"tool"`
	Line   int      `json:"line"`
	Secret bool     `json:"secret"`
	HeldTo []string `json:"held_to"`
}

// A Taint is the narrowing of a budget by an untrusted answer.
type Taint struct {
	Line   int    `json:"line"`
	Budget string `json:"budget"`
}

// An Exit says how a run ended.
type Exit struct {
	Status  *int    `json:"status"`
	Outcome string  `json:"outcome"`
	Code    *string `json:"code"`
}

// A Stop says what came of asking a run to stop.
type Stop struct {
	Asked        string  `json:"asked"`
	Honoured     string  `json:"honoured"`
	AfterMS      int64   `json:"after_ms"`
	GraceSeconds float64 `json:"grace_seconds"`
}

// Indent returns a receipt as its file holds it.
func Indent(text []byte) []byte {
	text, _ = jsontext.AppendFormat(nil, text, jsontext.WithIndent("  ")) // a host gives only valid JSON
	return append(text, '\n')
}

// Set returns the JSON object text with value at path, in canonical form. All
// else stays as it was, fields that this package does not know included.
func Set(text []byte, value any, path ...string) ([]byte, error) {
	if len(path) == 0 {
		return protocol.Marshal(value)
	}
	var fields map[string]jsontext.Value
	err := json.Unmarshal(text, &fields)
	if err != nil || fields == nil {
		return nil, fmt.Errorf("there is no object to hold %q", path[0])
	}
	if fields[path[0]], err = Set(fields[path[0]], value, path[1:]...); err != nil {
		return nil, err
	}
	return protocol.Marshal(fields)
}
