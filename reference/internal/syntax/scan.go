package syntax

import (
	"slices"
	"strings"
	"unicode/utf8"

	"lockstep/lang"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	nameToken
	intToken
	floatToken
	textToken
	fixedToken // an operator or a reserved word
)

// A token is a span of the source. It is small, since a file may have millions.
type token struct {
	kind       tokenKind
	line       int32
	start, end int32
}

// normalize drops a leading byte-order mark and makes every line end in LF.
func normalize(source string) string {
	source = strings.TrimPrefix(source, "\uFEFF")
	source = strings.ReplaceAll(source, "\r\n", "\n")
	return strings.ReplaceAll(source, "\r", "\n")
}

// scan cuts the whole source into tokens, of which the last is an endToken.
func (p *parser) scan() {
	p.tokens = make([]token, 0, len(p.source)/4+1)
	line := 1
	for start := 0; start < len(p.source); {
		rest := p.source[start:]
		switch {
		case rest[0] == '\n':
			line++
			start++
		case rest[0] == ' ' || rest[0] == '\t':
			start++
		case strings.HasPrefix(rest, "//"):
			start += span(rest, func(c byte) bool { return c != '\n' })
		default:
			kind, n := p.scanToken(rest, line)
			p.tokens = append(p.tokens, token{kind, int32(line), int32(start), int32(start + n)})
			start += n
		}
	}
	end := int32(len(p.source))
	p.tokens = append(p.tokens, token{endToken, int32(line), end, end})
}

// scanToken returns the kind and length of the longest token that starts s.
func (p *parser) scanToken(s string, line int) (tokenKind, int) {
	switch c := s[0]; {
	case isDigit(c):
		n := span(s, isDigit)
		if n+1 < len(s) && s[n] == '.' && isDigit(s[n+1]) {
			return floatToken, n + 1 + span(s[n+1:], isDigit)
		}
		return intToken, n
	case isWordByte(c):
		n := span(s, isWordByte)
		if isReserved(s[:n]) {
			return fixedToken, n
		}
		return nameToken, n
	case c == '"':
		return textToken, p.scanText(s, line)
	case len(s) >= 2 && isLongOperator(s[:2]):
		return fixedToken, 2
	case strings.IndexByte("<>=+-*/%(){}[],:.", c) >= 0:
		return fixedToken, 1
	}
	r, _ := utf8.DecodeRuneInString(s)
	panic(p.problem(line, lang.UnexpectedCharacter(r)))
}

// scanText returns the length of the text literal that starts s.
func (p *parser) scanText(s string, line int) int {
	escaped := false
	for i := 1; i < len(s) && s[i] != '\n'; i++ {
		if s[i] == '"' && !escaped {
			return i + 1
		}
		escaped = s[i] == '\\' && !escaped
	}
	panic(p.problem(line, lang.UnclosedText()))
}

// span returns how many bytes at the start of s belong.
func span(s string, belongs func(byte) bool) int {
	n := 0
	for n < len(s) && belongs(s[n]) {
		n++
	}
	return n
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c == '_' || isDigit(c)
}

func isLongOperator(s string) bool {
	return s == "->" || s == "==" || s == "!=" || s == "<=" || s == ">="
}

// reservedWords is sorted.
var reservedWords = strings.Fields(`and check else ensures fail false fn for if import invariant
	let not or record requires return true try uses while`)

func isReserved(word string) bool {
	_, found := slices.BinarySearch(reservedWords, word)
	return found
}
