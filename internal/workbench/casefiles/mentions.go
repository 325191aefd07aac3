package casefiles

import (
	"bytes"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A mention is text in a program that may be the name of a file.
type mention struct {
	text string
	kind mentionKind
}

// The kinds of mention. Each may stand for all that the one before it may.
type mentionKind int

const (
	// spelt is a word with a dot or a slash: a file or a directory, in full.
	spelt mentionKind = iota
	// quoted may also lack its extension, and have dots for slashes.
	quoted
	// imported may also name something inside a module, as in pkg.mod.Name.
	imported
)

// maxMention is the length in bytes of the longest text that is taken for a name.
const maxMention = 255

// mentionsIn yields what may be names of files in a program of any language. It
// errs towards too many, since a name that is no file's costs only a look-up.
func mentionsIn(program []byte) iter.Seq[mention] {
	return func(yield func(mention) bool) {
		for line := range bytes.Lines(program) {
			for m := range mentionsInLine(string(line)) {
				// A number is never a name, although tests are often numbered.
				if len(m.text) <= maxMention && strings.ContainsFunc(m.text, unicode.IsLetter) && !yield(m) {
					return
				}
			}
		}
	}
}

func mentionsInLine(line string) iter.Seq[mention] {
	return func(yield func(mention) bool) {
		// The text between two quotes is taken whether it is inside a string or
		// between two, since a stray apostrophe would swap the one for the other.
		for _, quote := range []string{`"`, "'", "`"} {
			_, rest, _ := strings.Cut(line, quote)
			for strings.Contains(rest, quote) {
				var text string
				text, rest, _ = strings.Cut(rest, quote)
				if !yield(mention{text, quoted}) {
					return
				}
			}
		}
		for statement := range strings.SplitSeq(strings.ReplaceAll(line, "::", "."), ";") {
			kind := spelt
			for word := range strings.FieldsFuncSeq(statement, endsWord) {
				if (kind == imported || strings.ContainsAny(word, "./")) && !yield(mention{withoutVariable(word), kind}) {
					return
				}
				if importsWhatFollows(word) {
					kind = imported
				}
			}
		}
	}
}

func endsWord(r rune) bool {
	return r < utf8.RuneSelf && !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./$", r)
}

// withoutVariable turns $DIR/lib.sh into lib.sh.
func withoutVariable(word string) string {
	if strings.HasPrefix(word, "$") {
		_, word, _ = strings.Cut(word, "/")
	}
	return word
}

func importsWhatFollows(word string) bool {
	return slices.ContainsFunc([]string{
		"import", "from", "include", "require", "require_relative", "use", "using", "uses", "mod",
		"load", "dofile", "open", "source", ".", "cat", "exec",
	}, func(keyword string) bool { return len(word) == len(keyword) && strings.EqualFold(word, keyword) })
}
