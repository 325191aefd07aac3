package budget

import (
	"regexp"
	"strings"

	"lockstep/lang"
	"lockstep/protocol"
	"lockstep/reference/internal/lexical"
)

// Holds gives the patterns to which each held argument of a tool is held.
type Holds map[string]Patterns

// Arguments returns the held arguments, sorted.
func (h Holds) Arguments() []string { return sortedKeys(h) }

// ToolGrant spells the grant of one tool, which is also the name of its count.
func ToolGrant(tool string) string { return "tool:" + tool }

// HoldGrant spells the grant that holds an argument to a pattern, which it does not escape.
func HoldGrant(tool, argument, pattern string) string {
	return ToolGrant(tool) + ":" + argument + "=" + pattern
}

var word = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_.-]*$`)

// IsWord reports whether a grant can name a tool or an argument of this name.
func IsWord(name string) bool { return word.MatchString(name) }

// cutCount takes a final "@" and digits off text.
func cutCount(text string) (before, digits string, found bool) {
	if at := strings.LastIndex(text, "@"); at >= 0 && lexical.IsDigits(text[at+1:]) {
		return text[:at], text[at+1:], true
	}
	return text, "", false
}

// tool reads what follows "tool": "@" count | ":" name [ "@" count | ":" argument "=" pattern ]
func (p *parser) tool(rest string) lang.GrantFlaw {
	if digits, isTotal := strings.CutPrefix(rest, "@"); isTotal {
		if !p.count("tool", digits) {
			return lang.BadCount
		}
		return ""
	}
	rest, digits, hasCount := cutCount(strings.TrimPrefix(rest, ":"))
	name, hold, hasHold := strings.Cut(rest, ":")
	argument, pattern, _ := strings.Cut(hold, "=")
	switch {
	case hasCount && !p.count(ToolGrant(name), digits):
		return lang.BadCount
	case !IsWord(name):
		return lang.BadToolName
	case hasHold && hasCount:
		return lang.CountedHold
	case hasHold && (!IsWord(argument) || pattern == "" || strings.Contains(pattern, "**")):
		return lang.BadHold
	}
	if p.held[name] == nil {
		p.held[name] = map[string][]string{}
	}
	if hasHold {
		p.held[name][argument] = append(p.held[name][argument], unescapes.Replace(pattern))
	} else if !hasCount {
		p.plain[ToolGrant(name)] = true
	}
	return ""
}

// namedTools returns the tools that the items name, or nil if they name none.
func (p *parser) namedTools() map[string]Holds {
	if len(p.held) == 0 {
		return nil
	}
	tools := map[string]Holds{}
	for name, held := range p.held {
		tools[name] = Holds{}
		if p.plain[ToolGrant(name)] {
			continue
		}
		for argument, patterns := range held {
			tools[name][argument] = newPatterns(patterns)
		}
	}
	return tools
}

// Tool reports whether b grants a tool, and to what it holds the arguments.
func (b *Budget) Tool(name string) (holds Holds, granted bool) {
	holds, named := b.tools[name]
	return holds, named || b.granted["tool"] && b.tools == nil
}

// toolNames returns the tools that b names, in a grant or in a count, sorted.
func (b *Budget) toolNames() []string {
	names := sortedKeys(b.tools)
	for counted := range b.counts {
		if name, ok := strings.CutPrefix(counted, ToolGrant("")); ok {
			names = append(names, name)
		}
	}
	return sortedSet(names)
}

// toolItems returns the items of the tool effect in the canonical text.
func (b *Budget) toolItems() (items []string) {
	names, total := b.toolNames(), b.countSuffix("tool")
	// A total grants every tool by itself, unless some item names one.
	if b.tools == nil && (total == "" || len(names) > 0) {
		items = append(items, "tool")
	}
	if total != "" {
		items = append(items, "tool"+total)
	}
	for _, name := range names {
		holds := b.tools[name]
		for _, argument := range holds.Arguments() {
			for _, pattern := range holds[argument].All {
				items = append(items, HoldGrant(name, argument, escapePattern(pattern)))
			}
		}
		if count := b.countSuffix(ToolGrant(name)); count != "" || len(holds) == 0 {
			items = append(items, ToolGrant(name)+count)
		}
	}
	return items
}

var patternEscapes = strings.NewReplacer("%", "%25", ",", "%2C")

// escapePattern escapes an "@" only where it would start a count.
func escapePattern(pattern string) string {
	pattern = patternEscapes.Replace(pattern)
	if before, digits, found := cutCount(pattern); found {
		return before + escapes.Replace("@") + digits
	}
	return pattern
}

func (b *Budget) toolOnWire(name string) protocol.ToolGrant {
	grant := protocol.ToolGrant{Name: name, Held: map[string][]string{}}
	for argument, patterns := range b.tools[name] {
		grant.Held[argument] = patterns.All
	}
	return grant
}
