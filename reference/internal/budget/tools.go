package budget

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxValue is the length, in code points, of the longest value that can match.
const maxValue = 4096

// GrantsTool reports whether b grants a tool, whether or not it holds its arguments.
func (b *Budget) GrantsTool(tool string) bool {
	return slices.ContainsFunc(b.grants, func(g Grant) bool {
		return g.Effect == "tool" && (g.Tool == "" || g.Tool == tool)
	})
}

// HeldArguments returns the arguments of a tool that b holds, sorted.
func (b *Budget) HeldArguments(tool string) (arguments []string) {
	for _, g := range b.grants {
		if g.Tool == tool && g.Argument != "" {
			arguments = append(arguments, g.Argument)
		}
	}
	return slices.Compact(arguments)
}

// Patterns returns the alternatives to which b holds an argument of a tool,
// sorted, or nil if it does not hold it.
func (b *Budget) Patterns(tool, argument string) (patterns []string) {
	for _, g := range b.grants {
		if g.Tool == tool && g.Argument == argument {
			patterns = append(patterns, g.Pattern)
		}
	}
	return patterns
}

// namedTools returns the tools that the budgets name in a grant or a count, sorted.
func namedTools(budgets ...*Budget) (tools []string) {
	for _, b := range budgets {
		for _, g := range b.scope("tool") {
			tools = append(tools, g.Tool)
		}
		for _, c := range b.counts {
			if !c.of.isPlain() {
				tools = append(tools, c.of.Tool)
			}
		}
	}
	slices.Sort(tools)
	return slices.Compact(tools)
}

// Matches reports whether a pattern matches the whole of value.
//
// A star never takes the character that follows it in the pattern, so it must
// take all that it can, and there is nothing to go back and try again.
func Matches(pattern, value string) bool {
	if utf8.RuneCountInString(value) > maxValue {
		return false
	}
	if strings.Contains(value, "..") && !strings.Contains(pattern, "..") {
		return false
	}
	literals := strings.Split(pattern, "*")
	rest, ok := strings.CutPrefix(value, literals[0])
	if !ok {
		return false
	}
	for _, literal := range literals[1:] {
		afterStar := strings.TrimLeftFunc(rest, func(r rune) bool { return starTakes(r, literal) })
		if afterStar == rest {
			return false
		}
		rest, ok = strings.CutPrefix(afterStar, literal)
		if !ok {
			return false
		}
	}
	return rest == ""
}

// starTakes reports whether a star that stands before literal may take r.
func starTakes(r rune, literal string) bool {
	switch {
	case strings.HasPrefix(literal, string(r)):
		return false
	case strings.ContainsRune(`,;<>"'\`, r):
		return false
	default: // all but white space, controls and what is unassigned
		return unicode.In(r, unicode.Letter, unicode.Mark, unicode.Number, unicode.Punct, unicode.Symbol)
	}
}
