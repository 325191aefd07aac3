// Package policy settles what a request may do, from its budget, its profile,
// its ceilings and its tool manifest. Call [Settle].
package policy

import (
	"path"
	"slices"
	"strings"

	"lockstep/fastrt/internal/budget"
	"lockstep/fastrt/internal/realpath"
	"lockstep/protocol"
)

// A Policy is all that binds one request.
type Policy struct {
	Budget   *budget.Budget
	Profile  string    // its name, if there is one
	Manifest *Manifest // nil if no tool is offered
	Ceilings []Ceiling
	MaxRead  int64
	Dir      *realpath.Resolver

	home   string
	guards []guard // resolved when first needed
}

const defaultMaxRead = 64 << 20

// Settle returns the policy of req, or why it is invalid.
func Settle(req *protocol.Request) (*Policy, error) {
	p := &Policy{MaxRead: defaultMaxRead, Dir: realpath.From(req.Dir), home: req.Home}
	if req.MaxRead != nil {
		p.MaxRead = *req.MaxRead
	}
	err := p.settleBudget(req)
	if err == nil {
		err = p.Budget.Deny(req.Deny)
	}
	if err == nil && req.Manifest != nil {
		p.Manifest, err = p.readManifest(req.Manifest)
	}
	if err == nil && req.Executor {
		err = p.offerExecutor()
	}
	if err != nil {
		return nil, err
	}
	for i := range req.Ceilings {
		p.Ceilings = append(p.Ceilings, p.readCeiling(&req.Ceilings[i]))
	}
	return p, nil
}

func (p *Policy) settleBudget(req *protocol.Request) (err error) {
	switch {
	case req.ProfileFile != nil:
		err = p.readProfile(req.ProfileFile)
	case req.Profile != "":
		err = p.builtInProfile(req.Profile)
	case req.Allow != nil:
		p.Budget, err = p.Parse(*req.Allow)
		return err
	default:
		p.Budget, err = p.Parse("io")
	}
	if err != nil || req.Allow == nil {
		return err
	}
	return p.override(*req.Allow)
}

// Parse parses a budget in the request's directory.
func (p *Policy) Parse(text string) (*budget.Budget, error) { return budget.Parse(text, p.Dir) }

// reservedTools are the executor's, which a tainted run may still call.
var reservedTools = [...]string{protocol.ReadTool, protocol.OpenTool}

// Taint narrows the budget to what cannot carry an untrusted answer away.
func (p *Policy) Taint() {
	harmless, err := p.Parse("io,clock,rand,fs:read,tool:" + strings.Join(reservedTools[:], ",tool:"))
	if err != nil {
		panic(err) // the text is fixed, and names no path
	}
	p.Budget = p.Budget.Meet(harmless)
}

// A guard is a place under the home directory where credentials are kept.
type guard struct {
	path      string
	directory bool
}

var homeGuards = [...]guard{
	{".aws", true}, {".ssh", true}, {".config/gcloud", true},
	{".docker/config.json", false}, {".kube/config", false}, {".netrc", false},
}

// CredentialRoot returns the deepest root of a credential location that holds
// the resolved path, or "" if there is none.
func (p *Policy) CredentialRoot(resolved string) (root string) {
	if path.Base(resolved) == ".env" || slices.Contains([]string{".pem", ".key"}, path.Ext(resolved)) {
		return resolved
	}
	if p.guards == nil && p.home != "" {
		for _, g := range homeGuards {
			p.guards = append(p.guards, guard{p.Dir.Resolve(p.home + "/" + g.path), g.directory})
		}
	}
	for _, g := range p.guards {
		if len(g.path) > len(root) && (resolved == g.path || g.directory && realpath.Within(resolved, g.path)) {
			root = g.path
		}
	}
	return root
}
