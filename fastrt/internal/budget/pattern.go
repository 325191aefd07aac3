package budget

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxHeld is the most code points in a value that matches a pattern.
const maxHeld = 4096

// A Hold is the patterns of which one argument of a tool must match one.
type Hold struct {
	Argument string
	Patterns []string // sorted, and unescaped
	starred  []string // those that are not literal
}

func newHold(argument string, patterns []string) Hold {
	starred := slices.DeleteFunc(slices.Clone(patterns), func(p string) bool { return !strings.Contains(p, "*") })
	return Hold{argument, patterns, starred}
}

// Grant spells the hold of a tool to one pattern.
func (h Hold) Grant(tool, pattern string) string {
	return "tool:" + tool + ":" + h.Argument + "=" + pattern
}

var patternEscaper = strings.NewReplacer("%", "%25", ",", "%2C")

func escapePattern(pattern string) string {
	pattern, digits := cutCount(patternEscaper.Replace(pattern))
	if digits != "" {
		return pattern + "%40" + digits
	}
	return pattern
}

// Match returns the first pattern that value matches.
func (h Hold) Match(value string) (pattern string, ok bool) {
	if utf8.RuneCountInString(value) > maxHeld {
		return "", false
	}
	literal := !strings.Contains(value, "*") && has(h.Patterns, value)
	climbs := strings.Contains(value, "..")
	for _, pattern := range h.starred {
		if literal && pattern > value {
			break
		}
		if (!climbs || strings.Contains(pattern, "..")) && matches(pattern, value) {
			return pattern, true
		}
	}
	return value, literal
}

// matches never backtracks: since a star cannot take the character that must
// follow it, only the longest stretch that it can take is of any use.
func matches(pattern, value string) bool {
	for {
		literal, rest, starred := strings.Cut(pattern, "*")
		after, ok := strings.CutPrefix(value, literal)
		if !ok || !starred {
			return ok && after == ""
		}
		next, size := utf8.DecodeRuneInString(rest)
		pattern = rest
		value = strings.TrimLeftFunc(after, func(r rune) bool { return (size == 0 || r != next) && starTakes(r) })
		if len(value) == len(after) {
			return false
		}
	}
}

func starTakes(r rune) bool {
	return unicode.IsPrint(r) && !strings.ContainsRune(` ,;<>"'\`, r)
}

func has(sorted []string, item string) bool {
	_, found := slices.BinarySearch(sorted, item)
	return found
}
