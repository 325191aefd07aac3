package budget

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"lockstep/lang"
	"lockstep/protocol"
	"lockstep/reference/internal/address"
	"lockstep/reference/internal/lexical"
)

// A Host is one grant of the net effect.
type Host struct {
	Name string // which may be a wildcard
	Port int    // 0 for any
}

// String spells the grant.
func (h Host) String() string { return "net:" + h.Scope() }

// Scope spells what follows "net:" in the grant.
func (h Host) Scope() string {
	scope := escapes.Replace(h.Name)
	if strings.ContainsAny(h.Name, ":/") {
		scope = "[" + scope + "]"
	}
	if h.Port != 0 {
		scope += ":" + strconv.Itoa(h.Port)
	}
	return scope
}

func (h Host) onWire() protocol.HostGrant {
	grant := protocol.HostGrant{Host: h.Name}
	if h.Port != 0 {
		grant.Port = &h.Port
	}
	return grant
}

// host reads the scope of a net item: ( name | "[" name "]" ) [ ":" digits ]
func (p *parser) host(scope string) lang.GrantFlaw {
	name, digits, shaped := splitHost(lexical.Trim(scope))
	port, inRange := address.Port(digits)
	name = address.Normal(unescapes.Replace(name))
	switch {
	case !shaped:
		return lang.BadHost
	case digits != "" && !inRange:
		return lang.BadPort
	case name == "" || !lexical.IsTrimmed(name):
		return lang.BadHost
	case !IsHost(name) && !isWildcard(name):
		return lang.BadWildcard
	}
	p.hostGrants = append(p.hostGrants, Host{name, port})
	return ""
}

// splitHost takes a scope apart, and reports whether it has the right shape.
func splitHost(scope string) (name, digits string, shaped bool) {
	if colon := strings.LastIndex(scope, ":"); colon >= 0 && lexical.IsDigits(scope[colon+1:]) {
		scope, digits = scope[:colon], scope[colon+1:]
	}
	if inside, bracketed := strings.CutPrefix(scope, "["); bracketed {
		name, after, closed := strings.Cut(inside, "]")
		return name, digits, name != "" && closed && after == ""
	}
	return scope, digits, scope != "" && !strings.ContainsAny(scope, "/:")
}

// IsHost reports whether a grant can name the one host of this normal name.
func IsHost(name string) bool {
	return name != "" && lexical.IsTrimmed(name) && !strings.Contains(name, "*")
}

// isWildcard reports whether name is "*." and then a domain that is not an address.
func isWildcard(name string) bool {
	domain, starred := strings.CutPrefix(name, "*.")
	labels := strings.Split(domain, ".")
	notNumeric := func(label string) bool { return label == "" || strings.TrimFunc(label, unicode.IsDigit) != "" }
	return starred && !strings.Contains(domain, "*") && len(labels) > 1 && slices.ContainsFunc(labels, notNumeric)
}

// matching returns the names in grants that cover a host or a wildcard.
func matching(name string) []string {
	if label, domain, ok := strings.Cut(name, "."); ok && label != "" && label != "*" {
		return []string{name, "*." + domain}
	}
	return []string{name}
}

// A hostScope is some net grants in order, and ways to find them.
type hostScope struct {
	grants   []Host
	position map[Host]int     // the first of each grant
	ports    map[string][]int // those granted with each name, 0 included
}

// newHostScope returns the scope of grants, or nil if there are none.
func newHostScope(grants []Host) *hostScope {
	if len(grants) == 0 {
		return nil
	}
	s := &hostScope{grants, firstPositions(grants), map[string][]int{}}
	for grant := range s.position {
		s.ports[grant.Name] = append(s.ports[grant.Name], grant.Port)
	}
	return s
}

func (s *hostScope) all() []Host {
	if s == nil {
		return nil
	}
	return s.grants
}

func (s *hostScope) covering(h Host) (positions []int) {
	for _, name := range matching(h.Name) {
		for _, port := range []int{0, h.Port} {
			if position, ok := s.position[Host{name, port}]; ok {
				positions = append(positions, position)
			}
		}
	}
	return positions
}

func (s *hostScope) overlaps(h Host) (found []overlap[Host]) {
	if h.Port != 0 {
		return each(s.covering(h), func(position int) overlap[Host] { return overlap[Host]{position, h} })
	}
	for _, name := range matching(h.Name) {
		for _, port := range s.ports[name] {
			found = append(found, overlap[Host]{s.position[Host{name, port}], Host{h.Name, port}})
		}
	}
	return found
}

// PermitsHost returns the first grant that permits a connection to origin, if any does.
func (b *Budget) PermitsHost(origin protocol.Origin) (grant string, ok bool) {
	if b.hosts == nil {
		return "net", b.granted["net"]
	}
	return firstCovering(b.hosts, Host{origin.Host, origin.Port})
}
