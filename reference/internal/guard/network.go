package guard

import (
	"lockstep/lang"
	"lockstep/protocol"
	"lockstep/reference/internal/address"
	"lockstep/reference/internal/budget"
)

// A Route is a URL that may be reached, and the way to it.
type Route struct {
	address.URL
	Proxy *protocol.Proxy // nil if it is direct
}

// URL permits and counts a request.
func (g *Guard) URL(at Site, text string) (*Route, error) {
	url, usable := address.Parse(text)
	if !usable {
		return nil, g.refuse(at, lang.NoUsableHost(at.Builtin, text))
	}
	grant, ok := g.budget.Permit(budget.Host(url.Host, url.Port))
	if !ok {
		return nil, g.refuse(at, lang.HostNotGranted(at.Builtin, url.Host, url.Port))
	}
	if err := g.recorder.Grant(grant.String()); err != nil {
		return nil, err
	}
	route, err := g.route(at, url)
	if err != nil {
		return nil, err
	}
	return route, g.spend(at)
}

// Redirect returns the route to the target of a redirect, which spends no
// count. If the target is not permitted there is no route, but the run goes on.
func (g *Guard) Redirect(at Site, target string) (*Route, error) {
	url, usable := address.Parse(target)
	if !address.HasScheme(target) || !usable || !g.permits(budget.Host(url.Host, url.Port)) {
		return nil, g.recorder.Refusal("", at.Effect, at.Line)
	}
	return g.route(at, url)
}

// route permits the proxy that the environment names for url, if it names one.
func (g *Guard) route(at Site, url address.URL) (*Route, error) {
	variable, proxy := address.ProxyFor(url.Origin, g.req.Env)
	switch {
	case variable == "":
		return &Route{URL: url}, nil
	case proxy == nil:
		return nil, g.refuse(at, lang.ProxyUnusable(variable))
	case !g.permits(budget.Host(proxy.Host, proxy.Port)):
		return nil, g.refuse(at, lang.ProxyNotGranted(variable, proxy.Host, proxy.Port))
	default:
		return &Route{URL: url, Proxy: proxy}, nil
	}
}
