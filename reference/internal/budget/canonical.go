package budget

import (
	"math/big"
	"strconv"
	"strings"

	"lockstep/protocol"
)

var (
	escape        = strings.NewReplacer("%", "%25", ",", "%2C", "@", "%40", "[", "%5B", "]", "%5D").Replace
	escapePattern = strings.NewReplacer("%", "%25", ",", "%2C").Replace
)

// String spells g as the canonical text does, without a count.
func (g Grant) String() string {
	if g.isPlain() {
		return g.Effect
	}
	return g.Effect + ":" + g.Scope()
}

// Scope spells what follows the effect and its colon.
func (g Grant) Scope() string {
	switch {
	case g.Module != "":
		return g.Module
	case g.Path != "":
		return string(g.Direction) + ":" + escape(g.Path)
	case g.Direction != "":
		return string(g.Direction)
	case g.Port != 0:
		return spellHost(g.Host) + ":" + strconv.Itoa(g.Port)
	case g.Host != "":
		return spellHost(g.Host)
	case g.Argument != "":
		return g.Tool + ":" + g.Argument + "=" + spellPattern(g.Pattern)
	default:
		return g.Tool
	}
}

func spellHost(name string) string {
	if strings.ContainsAny(name, ":/") {
		return "[" + escape(name) + "]"
	}
	return escape(name)
}

// spellPattern escapes an "@" only where it would be read as a count's.
func spellPattern(pattern string) string {
	return finalCount.ReplaceAllStringFunc(escapePattern(pattern), escape)
}

// withCount spells a grant with a count, which may be nil.
func withCount(g Grant, limit *big.Int) string {
	if limit == nil {
		return g.String()
	}
	return g.String() + "@" + limit.String()
}

// String returns the canonical text of b.
func (b *Budget) String() string {
	var items []string
	for _, g := range b.grants {
		if g.Effect != "tool" {
			items = append(items, withCount(g, b.limit(Plain(g.Effect))))
		}
	}
	return strings.Join(append(items, b.toolItems()...), ",")
}

// toolItems returns the end of the canonical text, since tool is the last effect.
func (b *Budget) toolItems() (items []string) {
	total, named := b.limit(Plain("tool")), namedTools(b)
	// "tool@N" is enough to grant every tool, unless another item names one.
	if b.has(Plain("tool")) && (total == nil || len(named) > 0) {
		items = append(items, "tool")
	}
	if total != nil {
		items = append(items, withCount(Plain("tool"), total))
	}
	for _, tool := range named {
		held, limit := b.HeldArguments(tool), b.limit(Tool(tool))
		for _, argument := range held {
			for _, pattern := range b.Patterns(tool, argument) {
				items = append(items, Hold(tool, argument, pattern).String())
			}
		}
		if held == nil || limit != nil {
			items = append(items, withCount(Tool(tool), limit))
		}
	}
	return items
}

// Parts returns b taken apart, for a reply.
func (b *Budget) Parts() *protocol.Grants {
	parts := &protocol.Grants{
		Effects: []string{},
		FFI:     scopeParts(b, "ffi", b.Modules()),
		FS:      scopeParts(b, "fs", b.pathParts()),
		Net:     scopeParts(b, "net", b.hostParts()),
		Tool:    scopeParts(b, "tool", b.toolParts()),
		Counts:  map[string]*big.Int{},
	}
	for _, effect := range effects {
		if b.Grants(effect) {
			parts.Effects = append(parts.Effects, effect)
		}
	}
	for _, c := range b.counts {
		parts.Counts[c.of.String()] = b.limit(c.of)
	}
	return parts
}

// scopeParts returns the scope of an effect as a reply has it: nil if it is not granted.
func scopeParts[T any](b *Budget, effect string, parts []T) *protocol.Scope[T] {
	if !b.Grants(effect) {
		return nil
	}
	return new(protocol.Scope[T](parts))
}

func (b *Budget) pathParts() (parts []protocol.PathGrant) {
	for _, g := range b.scope("fs") {
		parts = append(parts, protocol.PathGrant{Direction: string(g.Direction), Path: unlessAny(g.Path)})
	}
	return parts
}

func (b *Budget) hostParts() (parts []protocol.HostGrant) {
	for _, g := range b.scope("net") {
		parts = append(parts, protocol.HostGrant{Host: g.Host, Port: unlessAny(g.Port)})
	}
	return parts
}

func (b *Budget) toolParts() (parts []protocol.ToolGrant) {
	if b.has(Plain("tool")) {
		return nil
	}
	for _, tool := range namedTools(b) {
		held := map[string][]string{}
		for _, argument := range b.HeldArguments(tool) {
			held[argument] = b.Patterns(tool, argument)
		}
		parts = append(parts, protocol.ToolGrant{Name: tool, Held: held})
	}
	return parts
}

// unlessAny returns nil for the path or the port that stands for any.
func unlessAny[T string | int](field T) *T {
	var zero T
	if field == zero {
		return nil
	}
	return &field
}
