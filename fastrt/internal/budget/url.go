package budget

import (
	"strings"

	"lockstep/protocol"
)

// A URL is an address in the parts that a budget and a host need.
type URL struct {
	protocol.Origin
	PortWritten bool
	User        string // what stands before the "@"
	Target      string // the path and the query
}

var defaultPorts = map[string]int{"http": 80, "https": 443}

// ParseURL reads text, which has the scheme assumed unless it starts with
// http:// or https://. With "" assumed, it must start so.
func ParseURL(text, assumed string) (u URL, usable bool) {
	u.Scheme = assumed
	if scheme, rest, ok := strings.Cut(text, "://"); ok && defaultPorts[scheme] != 0 {
		u.Scheme = scheme
		text = rest
	}
	authority, _, _ := strings.Cut(text, "#")
	if end := strings.IndexAny(authority, "/?"); end >= 0 {
		authority, u.Target = authority[:end], authority[end:]
	}
	u.Target = "/" + strings.TrimPrefix(u.Target, "/")
	if at := strings.LastIndexByte(authority, '@'); at >= 0 {
		u.User = authority[:at]
		authority = authority[at+1:]
	}
	name, port, bracketed, usable := splitAddress(authority)
	u.Host = hostName(name)
	u.Port = defaultPorts[u.Scheme]
	u.PortWritten = len(port) > len(":")
	if usable && u.PortWritten {
		u.Port, usable = parsePort(port[1:])
	}
	return u, usable && u.Scheme != "" && u.Host != "" && (bracketed || !strings.ContainsAny(name, "[]"))
}
