// Package address takes URLs apart, and finds the proxy that an environment
// names for one. It looks nothing up: a host is only text.
package address

import (
	"cmp"
	"strconv"
	"strings"

	"lockstep/protocol"
	"lockstep/reference/internal/lexical"
)

// defaultPorts has the schemes that a URL may have.
var defaultPorts = map[string]int{"http": 80, "https": 443}

// A URL is a usable URL in its parts.
type URL struct {
	protocol.Origin
	HasPort bool   // the port is written, and not just the scheme's
	User    string // what stands before the last "@" of the authority
	Target  string // the path and the query
}

// HasScheme reports whether text starts with exactly "http://" or "https://".
func HasScheme(text string) bool {
	scheme, _, ok := strings.Cut(text, "://")
	return ok && defaultPorts[scheme] != 0
}

// Parse reads a program's URL, which is https unless it says otherwise. It
// reports false if there is no usable host and port.
func Parse(text string) (u URL, ok bool) { return parse(text, "https") }

func parse(text, scheme string) (u URL, ok bool) {
	if HasScheme(text) {
		scheme, text, _ = strings.Cut(text, "://")
	}
	authority, _, _ := strings.Cut(text, "#")
	if end := strings.IndexAny(authority, "/?"); end >= 0 {
		authority, u.Target = authority[:end], authority[end:]
	}
	u.Target = "/" + strings.TrimPrefix(u.Target, "/")
	if at := strings.LastIndex(authority, "@"); at >= 0 {
		u.User, authority = authority[:at], authority[at+1:]
	}

	host, port, ok := splitAuthority(authority)
	u.Origin = protocol.Origin{Scheme: scheme, Host: Normal(host), Port: defaultPorts[scheme]}
	u.HasPort = port != ""
	if ok && u.HasPort {
		u.Port, ok = Port(port)
	}
	return u, ok && u.Host != ""
}

// splitAuthority reads "[HOST]" or "HOST", and then ":PORT" or nothing.
func splitAuthority(authority string) (host, port string, ok bool) {
	if inside, bracketed := strings.CutPrefix(authority, "["); bracketed {
		host, rest, closed := strings.Cut(inside, "]")
		port, colon := strings.CutPrefix(rest, ":")
		return host, port, closed && (colon || rest == "")
	}
	host, port, _ = strings.Cut(authority, ":")
	return host, port, !strings.ContainsAny(host, "[]")
}

// Normal returns a host as it is compared: in lower case, with no final dots.
func Normal(host string) string { return strings.TrimRight(strings.ToLower(host), ".") }

// Port reads digits from 1 to 65535.
func Port(text string) (port int, ok bool) {
	n, err := strconv.ParseUint(text, 10, 16)
	return int(n), err == nil && n > 0
}

// ProxyFor returns the variable of env that names a proxy for origin, or "" if
// none applies. The proxy is nil if that variable is unusable.
func ProxyFor(origin protocol.Origin, env map[string]string) (variable string, proxy *protocol.Proxy) {
	variable = origin.Scheme + "_proxy"
	if env[variable] == "" {
		variable = strings.ToUpper(variable)
	}
	if env[variable] == "" || inNoProxy(cmp.Or(env["no_proxy"], env["NO_PROXY"]), origin.Host) {
		return "", nil
	}
	if u, ok := parse(env[variable], "http"); ok {
		proxy = &protocol.Proxy{Origin: u.Origin, User: u.User}
	}
	return variable, proxy
}

// inNoProxy reports whether a no_proxy list has host, a domain above it, or "*".
func inNoProxy(list, host string) bool {
	for piece := range strings.SplitSeq(list, ",") {
		domain := strings.TrimLeft(strings.ToLower(lexical.Trim(piece)), ".")
		if domain == "*" || domain == host || strings.HasSuffix(host, "."+domain) {
			return true
		}
	}
	return false
}
