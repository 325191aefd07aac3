// Package lexical edits text in a language that it does not know, by what most
// languages share: lines, indentation, brackets, quotes, words and numbers.
//
// [Shrink] makes a program smaller, and a [Mutator] makes new ones from old. With a
// corpus to learn from, [Habits] carve small seeds out of long tests, and a
// [Phrasebook] makes changes that mostly keep them running.
//
// All of it is guesswork, and the caller runs the result to find out.
package lexical

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

// A lexeme is a quoted text within one line, a number, a word, an operator of
// two characters, or any other character; with the blanks that follow it.
var lexeme = regexp.MustCompile(`(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\d+(?:\.\d+)?[eE][-+]?\d+|\d+\.\d+|\w+|[-+*/%<>=!~]=|&&|\|\||\+\+|--|\.\.|//|<<|>>|.)[ \t]*|\n`)

// A token is a word, a run of blanks, or any other character.
var token = regexp.MustCompile(`(?s)\w+|[ \t]+|.`)

// Each of these cuts text into pieces, which join puts together again.

func lines(text []byte) [][]byte   { return slices.Collect(bytes.Lines(text)) }
func lexemes(text []byte) [][]byte { return lexeme.FindAll(text, -1) }
func tokens(text []byte) [][]byte  { return token.FindAll(text, -1) }

func join(pieces ...[][]byte) []byte { return bytes.Join(slices.Concat(pieces...), nil) }

// A class is a kind of lexeme.
type class int

const (
	other class = iota // blanks, separators and plain assignment
	opener
	closer
	quoted
	number
	word
	operator
)

func classOf(lexeme []byte) class {
	switch text := trimmed(lexeme); {
	case text == "" || text == "=":
		return other
	case oneOf("([{", text[0]):
		return opener
	case oneOf(")]}", text[0]):
		return closer
	case oneOf(`"'`, text[0]) && len(text) > 1:
		return quoted
	case '0' <= text[0] && text[0] <= '9':
		return number
	case text[0] == '_' || 'a' <= text[0]|0x20 && text[0]|0x20 <= 'z':
		return word
	case oneOf("+-*/%^<>=!~&|.", text[0]):
		return operator
	}
	return other
}

func oneOf(set string, c byte) bool { return strings.IndexByte(set, c) >= 0 }

func trimmed(text []byte) string { return string(bytes.TrimSpace(text)) }

// Vocabulary returns the words and operators of a program, sorted. A quotation
// mark stands for all its quoted texts.
func Vocabulary(program []byte) []string {
	var found []string
	for _, l := range lexemes(program) {
		switch classOf(l) {
		case quoted:
			found = append(found, `"`)
		case word, operator:
			found = append(found, trimmed(l))
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// Operators returns those of a program, sorted.
func Operators(program []byte) []string {
	return slices.DeleteFunc(Vocabulary(program), func(text string) bool { return classOf([]byte(text)) != operator || text == "." })
}

// Substitute returns program with new for each use of the word old, outside
// quoted texts. If old is no word, nothing changes.
func Substitute(program []byte, old, new string) []byte {
	all := lexemes(program)
	for i, l := range all {
		if classOf(l) == word && trimmed(l) == old {
			all[i] = respell(l, new)
		}
	}
	return join(all)
}

// respell returns text, followed by the blanks that a lexeme ends with.
func respell(lexeme []byte, text string) []byte {
	return append([]byte(text), lexeme[len(bytes.TrimRight(lexeme, " \t")):]...)
}
