package syntax

import (
	"strings"
	"unicode/utf8"

	"lockstep/lang"
)

// A token is a stretch of the source. Operators and reserved words are told
// apart by their spelling.
type token struct {
	class      class
	line       int32
	start, end int32
}

type class uint8

const (
	endToken class = iota
	nameToken
	intToken
	floatToken
	textToken
	fixedToken // an operator or a reserved word
)

// normalise drops a byte-order mark and makes every line end in a line feed.
func normalise(source []byte) string {
	src := strings.TrimPrefix(string(source), "\ufeff")
	return strings.ReplaceAll(strings.ReplaceAll(src, "\r\n", "\n"), "\r", "\n")
}

// scan cuts src into tokens, the last of which is an endToken.
func scan(src string) ([]token, *Error) {
	room := len(src)/3 + 1
	if room > 1<<16 { // counting takes less memory than growing
		room = 0
		eachToken(src, func(token) { room++ })
	}
	tokens := make([]token, 0, room)
	err := eachToken(src, func(t token) { tokens = append(tokens, t) })
	return tokens, err
}

func eachToken(src string, yield func(token)) *Error {
	line := int32(1)
	for i := 0; i < len(src); {
		start, class := i, fixedToken
		switch c := src[i]; {
		case c == ' ' || c == '\t':
			i++
			continue
		case c == '\n':
			i++
			line++
			continue
		case strings.HasPrefix(src[i:], "//"):
			i = skip(src, i, func(c byte) bool { return c != '\n' })
			continue
		case isLetter(c):
			i = skip(src, i, func(c byte) bool { return isLetter(c) || isDigit(c) })
			if !isReserved(src[start:i]) {
				class = nameToken
			}
		case isDigit(c):
			i, class = skip(src, i, isDigit), intToken
			if i+1 < len(src) && src[i] == '.' && isDigit(src[i+1]) {
				i, class = skip(src, i+1, isDigit), floatToken
			}
		case c == '"':
			i, class = textEnd(src, i), textToken
			if i < 0 {
				return &Error{lang.UnclosedText(), line}
			}
		default:
			i += operatorLength(src[i:])
			if i == start {
				r, _ := utf8.DecodeRuneInString(src[i:])
				return &Error{lang.UnexpectedCharacter(r), line}
			}
		}
		yield(token{class, line, int32(start), int32(i)})
	}
	yield(token{endToken, line, int32(len(src)), int32(len(src))})
	return nil
}

// skip returns the first position from i whose byte is not wanted.
func skip(src string, i int, wanted func(byte) bool) int {
	for i < len(src) && wanted(src[i]) {
		i++
	}
	return i
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }

func isReserved(word string) bool {
	switch word {
	case "and", "check", "else", "ensures", "fail", "false", "fn", "for", "if", "import", "invariant",
		"let", "not", "or", "record", "requires", "return", "true", "try", "uses", "while":
		return true
	}
	return false
}

// textEnd returns the position just past the literal that opens at i, or -1 if
// it does not close on its line.
func textEnd(src string, i int) int {
	escaped := false
	for i++; i < len(src) && src[i] != '\n'; i++ {
		if src[i] == '"' && !escaped {
			return i + 1
		}
		escaped = src[i] == '\\' && !escaped
	}
	return -1
}

// operatorLength returns the length of the operator that begins rest, or 0.
func operatorLength(rest string) int {
	switch rest[:min(2, len(rest))] {
	case "->", "==", "!=", "<=", ">=":
		return 2
	}
	if strings.IndexByte("<>=+-*/%(){}[],:.", rest[0]) >= 0 {
		return 1
	}
	return 0
}

// ClauseText returns the text by which a clause is shown: its tokens, with one
// space wherever blanks or comments part two of them.
func ClauseText(clause *Node) string {
	tokens, _ := scan(clause.Text) // it has been scanned once already
	var b strings.Builder
	for i, t := range tokens {
		if i > 0 && tokens[i-1].end < t.start {
			b.WriteByte(' ')
		}
		b.WriteString(clause.Text[t.start:t.end])
	}
	return b.String()
}
