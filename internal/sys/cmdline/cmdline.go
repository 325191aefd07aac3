// Package cmdline turns a command line into words and back, without a shell.
//
// On Unix the quoting is that of sh. On Windows a backslash separates the names
// in a path, so there it is an ordinary character, and only quotes are special.
package cmdline

import (
	"errors"
	"runtime"
	"strings"
	"unicode"

	"github.com/kballard/go-shellquote"
)

// Split returns the words of a command line, of which there is at least one.
// Nothing is expanded.
func Split(line string) ([]string, error) {
	split := shellquote.Split
	if runtime.GOOS == "windows" {
		split = splitWindows
	}
	words, err := split(line)
	if err == nil && len(words) == 0 {
		err = errors.New("it is empty")
	}
	return words, err
}

// Join returns a command line that [Split] makes into words again. On Unix, so
// does a shell.
func Join(words ...string) string {
	if runtime.GOOS == "windows" {
		return join(words, quoteWindows)
	}
	return join(words, quoteUnix)
}

func join(words []string, quote func(string) string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return strings.Join(quoted, " ")
}

func quoteUnix(word string) string {
	quoted := shellquote.Join(word)
	if strings.HasPrefix(quoted, "#") { // which a shell takes for a comment
		return `\` + quoted
	}
	return quoted
}

func splitWindows(line string) (words []string, err error) {
	for {
		line = strings.TrimLeftFunc(line, unicode.IsSpace)
		if line == "" {
			return words, nil
		}
		var word string
		if word, line, err = cutWindowsWord(line); err != nil {
			return nil, err
		}
		words = append(words, word)
	}
}

// cutWindowsWord cuts line at its first space outside quotes, and removes those.
func cutWindowsWord(line string) (word, rest string, err error) {
	for {
		i := strings.IndexFunc(line, endsBareText)
		if i < 0 {
			return word + line, "", nil
		}
		word += line[:i]
		quote := line[i : i+1]
		if quote != `"` && quote != `'` {
			return word, line[i:], nil
		}
		quoted, after, closed := strings.Cut(line[i+1:], quote)
		if !closed {
			return "", "", errors.New("a " + quote + " is not closed")
		}
		word += quoted
		line = after
	}
}

func endsBareText(r rune) bool { return unicode.IsSpace(r) || r == '"' || r == '\'' }

func quoteWindows(word string) string {
	if word != "" && !strings.ContainsFunc(word, endsBareText) && !strings.ContainsAny(word, "&|<>^(){};,#") {
		return word
	}
	return `"` + strings.ReplaceAll(word, `"`, `"'"'"`) + `"`
}
