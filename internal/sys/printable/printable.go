// Package printable makes text that came from a program, a file or a child
// process safe to show on a terminal.
package printable

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line returns s with everything that a terminal would obey or hide written as
// an escape: control and format characters, line breaks and invalid UTF-8.
// Tabs stay.
func Line(s string) string {
	return escape(s, func(r rune) bool { return r == '\t' || unicode.IsGraphic(r) })
}

// UTF8 returns s with only its invalid bytes written as escapes.
func UTF8(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	return escape(s, func(rune) bool { return true })
}

func escape(s string, stays func(rune) bool) string {
	var b strings.Builder
	for len(s) > 0 {
		r, n := utf8.DecodeRuneInString(s)
		switch {
		case r == utf8.RuneError && n == 1:
			fmt.Fprintf(&b, `\x%02x`, s[0])
		case stays(r):
			b.WriteString(s[:n])
		default:
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
		s = s[n:]
	}
	return b.String()
}

// Lines is [Line] for text of several lines. Each after the first is indented.
func Lines(s, indent string) string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = Line(line)
	}
	return strings.Join(lines, "\n"+indent)
}

// Clip returns at most limit bytes of s, cut between characters, followed by
// "..." if that is not all of it.
func Clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for limit > 0 && !utf8.RuneStart(s[limit]) {
		limit--
	}
	return s[:limit] + "..."
}
