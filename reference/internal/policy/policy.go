// Package policy settles what binds a run: its budget, from what was asked for
// and from a profile, and the ceilings and tool manifest beside it. Call [Settle].
package policy

import (
	"lockstep/protocol"
	"lockstep/reference/internal/budget"
	"lockstep/reference/internal/realpath"
)

const (
	// defaultBudget is the budget of a request that gives none, and no profile.
	defaultBudget = "io"
	// defaultMaxRead is the limit on a file that a program reads, in bytes.
	defaultMaxRead = 64 << 20
)

// A Policy is all that a request binds a run with.
type Policy struct {
	Budget      *budget.Budget
	Profile     string    // its name, if there is one
	Manifest    *Manifest // nil if no tools are offered
	Ceilings    []Ceiling
	Credentials realpath.Credentials
	MaxRead     int64
}

// Settle returns the policy of a request. The error says why the budget, the
// profile or the manifest cannot be used. A broken ceiling is no error: see
// [Policy.Refusal].
func Settle(req *protocol.Request) (*Policy, error) {
	p := &Policy{Credentials: realpath.CredentialsOf(req.Dir, req.Home), MaxRead: defaultMaxRead}
	if req.MaxRead != nil {
		p.MaxRead = *req.MaxRead
	}
	allowed, err := p.allowed(req)
	if err != nil {
		return nil, err
	}
	if p.Budget, err = allowed.Deny(req.Deny); err != nil {
		return nil, err
	}
	if req.Manifest != nil {
		if p.Manifest, err = readManifest(*req.Manifest); err != nil {
			return nil, err
		}
	}
	if req.Executor {
		p.Manifest = withExecutor(p.Manifest)
	}
	for _, file := range req.Ceilings {
		p.Ceilings = append(p.Ceilings, readCeiling(file, req.Dir))
	}
	return p, nil
}

// allowed returns what the request's profile and its "allow" come to together,
// and notes the profile's name.
func (p *Policy) allowed(req *protocol.Request) (*budget.Budget, error) {
	profile, err := profileOf(req)
	switch {
	case err != nil:
		return nil, err
	case profile == nil && req.Allow == nil:
		return budget.Parse(defaultBudget, req.Dir)
	case profile == nil:
		return budget.Parse(*req.Allow, req.Dir)
	}
	p.Profile = profile.name
	if req.Allow == nil {
		return profile.budget, nil
	}
	override, err := budget.Parse(*req.Allow, req.Dir)
	if err != nil {
		return nil, err
	}
	return profile.narrow(override, p.Credentials)
}
