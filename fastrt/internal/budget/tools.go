package budget

import (
	"maps"
	"slices"
	"strings"

	"lockstep/fastrt/internal/scalar"
	"lockstep/lang"
	"lockstep/protocol"
)

// A toolScope is what a budget says of tools.
type toolScope struct {
	all   bool
	total Count
	named map[string]Tool // if all, only those with a count
}

// A Tool is the limits on the calls of one tool.
type Tool struct {
	Holds []Hold // sorted by argument
	Count Count
}

// A writtenTool is what the items so far say of one tool.
type writtenTool struct {
	free  bool
	held  map[string][]string
	count Count
}

// IsWord reports whether s may name a tool or an argument.
func IsWord(s string) bool {
	for i, c := range []byte(s) {
		if letter := c|0x20-'a' < 26 || c == '_'; !letter && (i == 0 || c-'0' > 9 && c != '.' && c != '-') {
			return false
		}
	}
	return s != ""
}

// cutCount cuts s before a final @ and digits.
func cutCount(s string) (before, digits string) {
	if at := strings.LastIndexByte(s, '@'); at >= 0 && scalar.IsDigits(s[at+1:]) {
		return s[:at], s[at+1:]
	}
	return s, ""
}

// tool reads what follows "tool", which is not empty.
func (p *parser) tool(rest string) lang.GrantFlaw {
	rest, digits := cutCount(rest)
	count, ok := parseCount(digits)
	switch {
	case strings.HasPrefix(rest, "@"), digits != "" && !ok:
		return lang.BadCount
	case rest == "":
		p.tools.total = p.tools.total.min(count)
		return ""
	}
	name, hold, holds := strings.Cut(rest[1:], ":")
	argument, pattern, _ := strings.Cut(hold, "=")
	switch {
	case !IsWord(name):
		return lang.BadToolName
	case holds && digits != "":
		return lang.CountedHold
	case holds && (!IsWord(argument) || pattern == "" || strings.Contains(pattern, "**")):
		return lang.BadHold
	}
	t := p.written(name)
	switch {
	case holds:
		t.held[argument] = append(t.held[argument], unescaper.Replace(pattern))
	case digits != "":
		t.count = t.count.min(count)
	default:
		t.free = true
	}
	return ""
}

func (p *parser) written(name string) *writtenTool {
	if p.writtenTools == nil {
		p.writtenTools = map[string]*writtenTool{}
		p.tools.named = map[string]Tool{}
	}
	if p.writtenTools[name] == nil {
		p.writtenTools[name] = &writtenTool{held: map[string][]string{}}
	}
	return p.writtenTools[name]
}

func (p *parser) finishTools() {
	p.tools.all = p.unscoped.Grants("tool") || p.writtenTools == nil
	for name, written := range p.writtenTools {
		t := Tool{Count: written.count}
		if !p.tools.all && !written.free {
			for _, argument := range slices.Sorted(maps.Keys(written.held)) {
				t.Holds = append(t.Holds, newHold(argument, sortedSet(written.held[argument])))
			}
		}
		if !p.tools.all || t.Count != "" {
			p.tools.named[name] = t
		}
	}
}

// Tool returns the limits on a tool, if it is granted.
func (b *Budget) Tool(name string) (t Tool, granted bool) { return b.tools.lookup(name) }

func (s *toolScope) lookup(name string) (t Tool, granted bool) {
	t, granted = s.named[name]
	return t, granted || s.all
}

func (s *toolScope) names() []string { return slices.Sorted(maps.Keys(s.named)) }

// hold returns the hold on an argument, which has no patterns if there is none.
func (t Tool) hold(argument string) Hold {
	i, held := slices.BinarySearchFunc(t.Holds, argument, func(h Hold, argument string) int { return strings.Compare(h.Argument, argument) })
	if !held {
		return Hold{}
	}
	return t.Holds[i]
}

// items returns the canonical items of s.
func (s *toolScope) items() (items []string) {
	if s.all && (s.total == "" || len(s.named) > 0) {
		items = append(items, "tool")
	}
	if s.total != "" {
		items = append(items, "tool"+s.total.suffix())
	}
	for _, name := range s.names() {
		t := s.named[name]
		for _, h := range t.Holds {
			for _, pattern := range h.Patterns {
				items = append(items, h.Grant(name, escapePattern(pattern)))
			}
		}
		if t.Count != "" || t.Holds == nil {
			items = append(items, "tool:"+name+t.Count.suffix())
		}
	}
	return items
}

func (s *toolScope) describe(counts counts) (scope protocol.Scope[protocol.ToolGrant]) {
	for _, name := range s.names() {
		counts.add("tool:"+name, s.named[name].Count)
		if s.all {
			continue
		}
		held := map[string][]string{}
		for _, h := range s.named[name].Holds {
			held[h.Argument] = h.Patterns
		}
		scope = append(scope, protocol.ToolGrant{Name: name, Held: held})
	}
	return scope
}
