package audit

import (
	"encoding/json"
	"math/big"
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
	Specification     string          `json:"specification"`
	WallTimeMS        json.RawMessage `json:"wall_time_ms"`
	RunParameters     runParameters   `json:"run_parameters"`
	EffectsUsed       map[string]int  `json:"effects_used"`
	GrantsUsed        emptyList       `json:"grants_used"`
	Refusals          []refusalTally  `json:"refusals"`
	Declassifications emptyList       `json:"declassifications"`
	Exit              exit            `json:"exit"`
	Complete          bool            `json:"complete"`
}

// emptyList is a list to which nothing in this runtime adds.
type emptyList []struct{}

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
	Confinement       string    `json:"confinement"`
	ConfinementReason string    `json:"confinement_reason"`
	ConfinementLayers emptyList `json:"confinement_layers"`
	OSPolicySHA256    *string   `json:"os_policy_sha256"`
	Ceilings          emptyList `json:"ceilings"`
}

type refusal struct {
	Code    string `json:"code"`
	Effect  string `json:"effect"`
	Line    int32  `json:"line"`
	Stopped bool   `json:"stopped"`
}

type refusalTally struct {
	refusal
	Times int `json:"times"`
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
	endEvent struct {
		Event   string          `json:"event"`
		Receipt json.RawMessage `json:"receipt"`
	}
)
