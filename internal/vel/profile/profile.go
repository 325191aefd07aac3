// Package profile knows which names of profiles are Lockstep's own. A receipt
// gives a profile by its name alone, so those names must mean what the manual says.
package profile

import (
	"context"

	"lockstep/protocol"
)

// Eval is the profile of "vel eval", which also promises limits and confinement.
const Eval = "eval"

// IsBuiltIn reports whether every runtime has a profile of this name.
func IsBuiltIn(name string) bool {
	return name == "locked-down" || name == "default" || name == "trusted"
}

// File returns the file of a profile that grants a budget, so that a run under it
// has name in its receipt. The caller has judged the budget, so the profile is
// marked unsafe unless its name forbids that.
func File(name, budget string) (*protocol.File, error) {
	text, err := protocol.Marshal(struct {
		Schema string `json:"schema"`
		Name   string `json:"name"`
		Allow  string `json:"allow"`
		Unsafe bool   `json:"unsafe"`
	}{"lockstep.profile/1", name, budget, name != "locked-down" && name != "default"})
	return &protocol.File{Path: name, Data: text}, err
}

type vouchedKey struct{}

// Vouch returns a context under which package host takes a profile's name on
// trust. The caller has held the run to all that the name promises. It is a
// context, and no option, so that no importer of host can do the same.
func Vouch(ctx context.Context) context.Context {
	return context.WithValue(ctx, vouchedKey{}, true)
}

// IsVouched reports whether ctx came from [Vouch].
func IsVouched(ctx context.Context) bool { return ctx.Value(vouchedKey{}) != nil }
