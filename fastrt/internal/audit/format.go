package audit

import (
	"encoding/json"
	"math/big"

	"github.com/go-json-experiment/json/jsontext"

	"lockstep/fastrt/internal/scalar"
	"lockstep/protocol"
)

// statement is the receipt, sabline.receipt/1.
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
	Schema string `json:"schema"`
	heading
	Specification     string                  `json:"specification"`
	WallTimeMS        json.RawMessage         `json:"wall_time_ms"`
	RunParameters     runParameters           `json:"run_parameters"`
	EffectsUsed       map[string]int          `json:"effects_used"`
	GrantsUsed        []grantTally            `json:"grants_used"`
	Refusals          []refusalTally          `json:"refusals"`
	Declassifications []declassificationTally `json:"declassifications"`
	ToolCalls         []toolCallTally         `json:"tool_calls,omitzero"`
	ToolCeiling       *toolCeiling            `json:"tool_ceiling,omitzero"`
	Tainted           *taint                  `json:"tainted,omitzero"`
	Exit              exit                    `json:"exit"`
	Complete          bool                    `json:"complete"`
}

// heading is what the receipt and the start of the stream have in common.
type heading struct {
	Producer  producer `json:"producer"`
	StartedAt string   `json:"startedAt"`
	Budget    string   `json:"budget"`
}

type producer struct {
	Name    string `json:"name"`
	URI     string `json:"uri"`
	Version string `json:"version"`
}

type parameters struct {
	Seed         *big.Int `json:"seed"`
	FreezeTime   *string  `json:"freeze_time"`
	Timeout      *float64 `json:"timeout"`
	MaxMemoryMB  *int64   `json:"max_memory_mb"`
	MaxReadBytes int64    `json:"max_read_bytes"`
}

type runParameters struct {
	parameters
	protocol.Confinement
	OSPolicySHA256 *string   `json:"os_policy_sha256"`
	Ceilings       []ceiling `json:"ceilings"`
	Profile        string    `json:"profile,omitzero"`
}

type ceiling struct {
	Path   string  `json:"path"`
	SHA256 *string `json:"sha256"`
	Allow  *string `json:"allow"`
}

type refusal struct {
	Code    nullable `json:"code"`
	Effect  nullable `json:"effect"`
	Line    int32    `json:"line"`
	Stopped bool     `json:"stopped"`
}

// A nullable is null if it is empty.
type nullable string

func (s nullable) MarshalJSONTo(out *jsontext.Encoder) error {
	token := jsontext.Null
	if len(s) > 0 {
		token = jsontext.String(string(s))
	}
	return out.WriteToken(token)
}

type declassification struct {
	Reason         string `json:"reason"`
	Line           int32  `json:"line"`
	KeyFingerprint string `json:"key_fingerprint,omitzero"`
}

type toolCall struct {
	Tool   string   `json:"tool"`
	Line   int32    `json:"line"`
	Secret bool     `json:"secret"`
	HeldTo []string `json:"held_to"`
}

// The entries of the receipt that say how often something happened.
type (
	grantTally struct {
		Grant string `json:"grant"`
		Times int    `json:"times"`
	}
	refusalTally struct {
		refusal
		Times int `json:"times"`
	}
	declassificationTally struct {
		declassification
		Times int `json:"times"`
	}
	toolCallTally struct {
		toolCall
		Times int `json:"times"`
	}
)

type toolCeiling struct {
	Calls          *int64  `json:"calls"`
	Cost           *cost   `json:"cost"`
	Unit           string  `json:"unit"`
	CallsUsed      int64   `json:"calls_used"`
	CostUsed       cost    `json:"cost_used"`
	ManifestSHA256 *string `json:"manifest_sha256"`
}

// A cost is written as json_of would write it.
type cost float64

func (c cost) MarshalJSON() ([]byte, error) { return scalar.AppendFloat(nil, float64(c)), nil }

type taint struct {
	Line   int32  `json:"line"`
	Budget string `json:"budget"`
}

type exit struct {
	Status  *int    `json:"status"`
	Outcome string  `json:"outcome"`
	Code    *string `json:"code"`
}

// The events of the stream, sabline.audit-stream/1.
type (
	startEvent struct {
		Event  string `json:"event"`
		Schema string `json:"schema"`
		heading
		RunParameters parameters `json:"run_parameters"`
	}
	subjectsEvent struct {
		Event   string    `json:"event"`
		Subject []subject `json:"subject"`
	}
	effectEvent struct {
		Event   string `json:"event"`
		Effect  string `json:"effect"`
		Builtin string `json:"builtin"`
		Line    int32  `json:"line"`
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
