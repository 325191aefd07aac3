package confine

import (
	"errors"
	"os"

	"lockstep/protocol"
)

// AnyNet is the Net of a guest's policy that leaves the network open.
const AnyNet = "any"

// A Guest confines a child process that is not written in Go, such as an
// interpreter. No parent can do that to a child that has started, and until then
// nobody knows which files it needs. So the child does it, while it is trusted:
//
//  1. The parent starts it with [Guest.Ruleset] open.
//  2. The child says which files it needs, and gets the [Steps] of [Guest.Prepare].
//  3. It takes them, and the parent gives its [Outcome] to [Guest.Record].
type Guest struct {
	policy  protocol.OSPolicy
	ruleset *os.File
	applied applied
}

// Steps are what a guest must do, once it has set no_new_privs. The calls are
// given by number, for a 64-bit process. One that is 0 is to be left out.
type Steps struct {
	// RestrictSelf is landlock_restrict_self, which takes the ruleset.
	RestrictSelf int `json:"restrict_self"`
	// Seccomp takes Filter, an array of struct sock_filter, for every thread.
	Seccomp int    `json:"seccomp"`
	Filter  []byte `json:"filter"`
}

// An Outcome says why each layer does not hold a guest, or is empty where it does.
type Outcome struct {
	Landlock string `json:"landlock"`
	Seccomp  string `json:"seccomp"`
}

// NewGuest returns a Guest, which must be closed. A layer that the system lacks
// is no error: it lowers the level.
func NewGuest(policy protocol.OSPolicy) *Guest {
	g := &Guest{policy: policy}
	g.open()
	return g
}

// Ruleset returns the Landlock ruleset, or nil if there is none.
func (g *Guest) Ruleset() *os.File { return g.ruleset }

// Record notes what came of the steps.
func (g *Guest) Record(o Outcome) {
	if o.Landlock != "" && g.applied.landlockErr == nil {
		g.applied.abi, g.applied.landlockErr = 0, errors.New(o.Landlock)
	}
	if o.Seccomp != "" && g.applied.seccompErr == nil {
		g.applied.seccompErr = errors.New(o.Seccomp)
	}
}

// Confinement returns what holds the guest, or what will if all its steps succeed.
func (g *Guest) Confinement() protocol.Confinement { return judge(g.policy, g.applied) }

// Close frees the ruleset. A guest that has entered it stays confined.
func (g *Guest) Close() { g.ruleset.Close() }
