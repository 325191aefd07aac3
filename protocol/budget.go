package protocol

import (
	"math/big"

	"github.com/go-json-experiment/json"
)

// BudgetReply ends a "budget" request. If Invalid is set, nothing else is.
type BudgetReply struct {
	// Invalid says what is wrong with a budget, the profile or the manifest.
	Invalid string `json:"invalid,omitzero"`

	Canonical *string   `json:"canonical,omitzero"`
	Grants    *Grants   `json:"grants,omitzero"`
	OSPolicy  *OSPolicy `json:"os_policy,omitzero"`
	// Profile is the name of the request's profile, as a receipt would give it.
	Profile *string `json:"profile,omitzero"`
	// Outside says why the request's Within does not cover the budget.
	Outside string `json:"outside,omitzero"`
	// Ceilings describes each of the request's ceilings.
	Ceilings []Ceiling `json:"ceilings,omitempty"`
	// Refusal is the E325 that a run under this budget would get.
	Refusal *Problem `json:"refusal,omitzero"`
	// Tools are the manifest's tools, sorted.
	Tools []string `json:"tools,omitempty"`
}

// Grants is a budget taken apart. A scope is set exactly when its effect is
// granted. Everything is in the order of the canonical text, and unescaped.
type Grants struct {
	Effects []string          `json:"effects"`
	FFI     *Scope[string]    `json:"ffi,omitzero"`
	FS      *Scope[PathGrant] `json:"fs,omitzero"`
	Net     *Scope[HostGrant] `json:"net,omitzero"`
	Tool    *Scope[ToolGrant] `json:"tool,omitzero"`
	// Counts has the keys "fs", "net", "tool" and "tool:NAME".
	Counts map[string]*big.Int `json:"counts"`
}

// A Scope is what an effect is limited to. With no items it is unlimited,
// which JSON spells "any".
type Scope[T any] []T

const anyScope = `"any"`

// MarshalJSON implements [json.Marshaler].
func (s Scope[T]) MarshalJSON() ([]byte, error) {
	if len(s) == 0 {
		return []byte(anyScope), nil
	}
	return Marshal([]T(s))
}

// UnmarshalJSON implements [json.Unmarshaler].
func (s *Scope[T]) UnmarshalJSON(data []byte) error {
	*s = nil
	if string(data) == anyScope {
		return nil
	}
	return json.Unmarshal(data, (*[]T)(s))
}

// A PathGrant is one grant of the fs effect.
type PathGrant struct {
	Direction string  `json:"direction"` // "read" or "write"
	Path      *string `json:"path"`      // resolved; nil for any
}

// A HostGrant is one grant of the net effect.
type HostGrant struct {
	Host string `json:"host"`
	Port *int   `json:"port"` // nil for any
}

// A ToolGrant is one granted tool, with the patterns that hold each argument.
type ToolGrant struct {
	Name string              `json:"name"`
	Held map[string][]string `json:"held"`
}

// A Ceiling is what a runtime made of a ceiling's file.
type Ceiling struct {
	Path   string  `json:"path"`
	SHA256 *string `json:"sha256"` // nil if it could not be read
	Allow  *string `json:"allow"`  // canonical text; nil if it is broken
	Broken *string `json:"broken"` // why, or nil
}
