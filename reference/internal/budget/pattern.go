package budget

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxMatched is the length in code points of the longest value that can match.
const maxMatched = 4096

// Patterns are the alternatives to which one argument is held.
type Patterns struct {
	All     []string // sorted
	starred []string // those with a "*"; any other matches only itself
}

func newPatterns(all []string) Patterns {
	p := Patterns{All: sortedSet(all)}
	for _, pattern := range p.All {
		if strings.Contains(pattern, "*") {
			p.starred = append(p.starred, pattern)
		}
	}
	return p
}

func (p Patterns) has(pattern string) bool {
	_, found := slices.BinarySearch(p.All, pattern)
	return found
}

// Match returns the first pattern that matches value, if any does.
func (p Patterns) Match(value string) (pattern string, ok bool) {
	if utf8.RuneCountInString(value) > maxMatched {
		return "", false
	}
	var matched []string
	if p.has(value) && !strings.Contains(value, "*") {
		matched = append(matched, value)
	}
	climbs := strings.Contains(value, "..")
	for _, pattern := range p.starred {
		if (!climbs || strings.Contains(pattern, "..")) && matches(pattern, value) {
			matched = append(matched, pattern)
			break
		}
	}
	if matched == nil {
		return "", false
	}
	return slices.Min(matched), true
}

// matches reports whether pattern takes the whole of value. A star never takes
// the pattern's next character, so it has only one place to stop.
func matches(pattern, value string) bool {
	wanted, given, at := []rune(pattern), []rune(value), 0
	for i, symbol := range wanted {
		start := at
		switch {
		case symbol == '*':
			for at < len(given) && starMatches(given[at]) && (i+1 == len(wanted) || given[at] != wanted[i+1]) {
				at++
			}
		case at < len(given) && given[at] == symbol:
			at++
		}
		if at == start {
			return false // every symbol takes at least one character
		}
	}
	return at == len(given)
}

// starMatches reports whether r is visible, and is nothing that parts or quotes values.
func starMatches(r rune) bool {
	return unicode.IsPrint(r) && !strings.ContainsRune(` ,;<>"'\`, r)
}
