package guard

import (
	"lockstep/lang"
	"lockstep/protocol"
	"lockstep/reference/internal/address"
)

// A Route is a URL that may be reached, and the way to it.
type Route struct {
	address.URL
	Proxy *protocol.Proxy // nil if it is direct
}

// URL permits and counts a request.
func (g *Guard) URL(at Site, url string) (*Route, error) {
	u, usable := address.Parse(url)
	if !usable {
		return nil, g.refuse(at, lang.NoUsableHost(at.Builtin, url))
	}
	grant, ok := g.budget.PermitsHost(u.Origin)
	if !ok {
		return nil, g.refuse(at, lang.HostNotGranted(at.Builtin, u.Host, u.Port))
	}
	if err := g.recorder.Grant(grant); err != nil {
		return nil, err
	}
	route, err := g.route(at, u)
	if err != nil {
		return nil, err
	}
	return route, g.count(at)
}

// Redirect returns the route to the target of a redirect, which spends no
// count. If the target is not permitted there is no route, but the run goes on.
func (g *Guard) Redirect(at Site, target string) (*Route, error) {
	u, usable := address.Parse(target)
	if _, ok := g.budget.PermitsHost(u.Origin); !ok || !usable || !address.HasScheme(target) {
		return nil, g.recorder.Refusal("", at.Effect, at.Line)
	}
	return g.route(at, u)
}

// route permits the proxy for u, if the environment names one.
func (g *Guard) route(at Site, u address.URL) (*Route, error) {
	variable, proxy := address.ProxyFor(u.Origin, g.req.Env)
	if variable == "" {
		return &Route{URL: u}, nil
	}
	if proxy == nil {
		return nil, g.refuse(at, lang.ProxyUnusable(variable))
	}
	if _, ok := g.budget.PermitsHost(proxy.Origin); !ok {
		return nil, g.refuse(at, lang.ProxyNotGranted(variable, proxy.Host, proxy.Port))
	}
	return &Route{u, proxy}, nil
}
