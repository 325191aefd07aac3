package budget

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"lockstep/fastrt/internal/scalar"
	"lockstep/lang"
	"lockstep/protocol"
)

// A Host is a grant of the net effect.
type Host struct {
	Name string // perhaps a wildcard
	Port int    // 0 for any
}

// String spells g as a budget does.
func (g Host) String() string {
	text := escaper.Replace(g.Name)
	if strings.ContainsAny(text, ":/") {
		text = "[" + text + "]"
	}
	if g.Port != 0 {
		text += ":" + strconv.Itoa(g.Port)
	}
	return "net:" + text
}

func (p *parser) host(text string) lang.GrantFlaw {
	name, port, bracketed, ok := splitAddress(scalar.Trim(text))
	if !ok || port != "" && !scalar.IsDigits(port[1:]) || !bracketed && strings.Contains(name, "/") {
		return lang.BadHost
	}
	g := Host{Name: hostName(unescaper.Replace(name))}
	if port != "" {
		if g.Port, ok = parsePort(port[1:]); !ok {
			return lang.BadPort
		}
	}
	switch {
	case !scalar.IsTrimmed(g.Name):
		return lang.BadHost
	case strings.Contains(g.Name, "*") && !isWildcard(g.Name):
		return lang.BadWildcard
	}
	p.writtenHosts = append(p.writtenHosts, g)
	return ""
}

// splitAddress takes HOST or [HOST] off the start of address. ok says that it is
// not empty, and that rest is empty or starts with a colon.
func splitAddress(address string) (name, rest string, bracketed, ok bool) {
	if address, bracketed = strings.CutPrefix(address, "["); bracketed {
		name, rest, ok = strings.Cut(address, "]")
		return name, rest, true, ok && name != "" && (rest == "" || rest[0] == ':')
	}
	name, _, _ = strings.Cut(address, ":")
	return name, address[len(name):], false, name != ""
}

func hostName(written string) string { return strings.TrimRight(strings.ToLower(written), ".") }

func parsePort(digits string) (port int, ok bool) {
	n, err := strconv.ParseUint(digits, 10, 16)
	return int(n), err == nil && n > 0
}

func isWildcard(name string) bool {
	rest, ok := strings.CutPrefix(name, "*.")
	labels := strings.Split(rest, ".")
	wordy := func(label string) bool { return label == "" || strings.TrimFunc(label, unicode.IsDigit) != "" }
	return ok && len(labels) > 1 && !strings.Contains(rest, "*") && slices.ContainsFunc(labels, wordy)
}

// A hostScope is a list of grants, and an index of them without repeats.
type hostScope struct {
	grants []Host
	first  map[Host]int
	byName map[string][]int
}

// newHostScope returns nil if there are no grants.
func newHostScope(grants []Host) *hostScope {
	if len(grants) == 0 {
		return nil
	}
	s := &hostScope{grants, map[Host]int{}, map[string][]int{}}
	for i, g := range grants {
		if _, repeat := s.first[g]; !repeat {
			s.first[g] = i
			s.byName[g.Name] = append(s.byName[g.Name], i)
		}
	}
	return s
}

// matchers returns the names by which a grant can match g's.
func (g Host) matchers() []string {
	if dot := strings.IndexByte(g.Name, '.'); dot > 0 {
		return []string{g.Name, "*" + g.Name[dot:]}
	}
	return []string{g.Name}
}

// covering returns the positions of the grants that cover g.
func (s *hostScope) covering(g Host) (positions []int) {
	for _, name := range g.matchers() {
		for _, port := range [...]int{0, g.Port} {
			if i, ok := s.first[Host{name, port}]; ok {
				positions = append(positions, i)
			}
		}
	}
	return positions
}

// overlaps yields each grant of s with each of wider that matches its name and
// shares a port with it.
func (s *hostScope) overlaps(wider *hostScope, yield func(i, j int, common Host)) {
	for g, i := range s.first {
		for _, j := range wider.covering(g) {
			yield(i, j, g)
		}
		if g.Port != 0 {
			continue
		}
		for _, name := range g.matchers() {
			for _, j := range wider.byName[name] {
				yield(i, j, Host{g.Name, wider.grants[j].Port})
			}
		}
	}
}

// PermitsHost returns the first grant that permits a connection to origin.
func (b *Budget) PermitsHost(origin protocol.Origin) (grant string, ok bool) {
	if b.hosts == nil {
		return "net", true
	}
	positions := b.hosts.covering(Host{origin.Host, origin.Port})
	if positions == nil {
		return "", false
	}
	return b.hosts.grants[slices.Min(positions)].String(), true
}

func (s *hostScope) describe() protocol.Scope[protocol.HostGrant] {
	if s == nil {
		return nil
	}
	return convert(s.grants, func(g Host) protocol.HostGrant { return protocol.HostGrant{Host: g.Name, Port: unlessZero(g.Port)} })
}
