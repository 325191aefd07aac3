package mutator

import (
	"bytes"
	"cmp"
	"regexp"
)

// A lexeme is a token of a language other than Go.
type lexeme struct {
	text     string
	from, to int
	// endsOperand says that an operator after it has two operands.
	endsOperand bool
	isName      bool
	startsLine  bool
	// depth is how many brackets are open around it. For a bracket that opens, closer
	// is the index of the one that closes it, or 0.
	depth, closer int
}

// A matcher returns the length of what it matches at the start of text, or 0.
// afterOperand says whether the token before ends an operand.
type matcher func(text []byte, afterOperand bool) int

var (
	lineComment  = pattern(`//.*`)
	blockComment = delimited(`/\*`, `*/`)
	// The body of a #define is code, so it is not among these.
	directive = pattern(`#[ \t]*(?:include|import|if|elif|pragma|error|warning|line)(?:\\\r?\n|.)*`)
	quoted    = pattern(`"(?:\\\r?\n|\\.|[^"\\\n])*"|'(?:\\\r?\n|\\.|[^'\\\n])*'`)

	word   = pattern(`[\pL_$][\pL\pN_$]*`)
	number = pattern(`0[xX][\w.']*|\d(?:[eE][-+]|[\w']|\.\d)*`)
	// The longest operator matches, whichever language has it, or else any character.
	symbol = pattern(`===|!==|<=>|>>>=?|<<=|>>=|\*\*=?|//=?|&&=|\|\|=|\.\.[.=]?|->|=>|::|\+\+|--|&&|\|\||<<|>>|[-+*/%&|^<>=!:]=|.`)

	slashed = pattern(`/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n\[])+/\w*`)
)

// pattern matches a regular expression.
func pattern(expr string) matcher {
	re := regexp.MustCompile(`^(?:` + expr + `)`)
	return func(text []byte, _ bool) int { return len(re.Find(text)) }
}

// delimited matches from the regular expression opening to the text closing, in which
// $1 is the expression's group.
func delimited(opening, closing string) matcher {
	re := regexp.MustCompile(`^` + opening)
	return func(text []byte, _ bool) int {
		match := re.FindSubmatchIndex(text)
		if match == nil {
			return 0
		}
		_, rest, _ := bytes.Cut(text[match[1]:], re.Expand(nil, []byte(closing), text, match))
		return len(text) - len(rest)
	}
}

// nested matches a comment that may hold others.
func nested(opening, closing string) matcher {
	return func(text []byte, _ bool) (n int) {
		for depth := 0; n < len(text); {
			switch {
			case bytes.HasPrefix(text[n:], []byte(opening)):
				depth++
				n += len(opening)
			case depth == 0:
				return n
			case bytes.HasPrefix(text[n:], []byte(closing)):
				depth--
				n += len(closing)
				if depth == 0 {
					return n
				}
			default:
				n++
			}
		}
		return n
	}
}

// regexpLiteral matches JavaScript's /.../, which after an operand is a division.
func regexpLiteral(text []byte, afterOperand bool) int {
	if afterOperand {
		return 0
	}
	return slashed(text, false)
}

// templateLiteral matches JavaScript's `...${...}...`, with any templates inside it.
func templateLiteral(text []byte, _ bool) int {
	if text[0] != '`' {
		return 0
	}
	awaited := []byte{'`'} // what closes each thing that is open
	n := 1
	for ; n < len(text) && len(awaited) > 0; n++ {
		inCode := awaited[len(awaited)-1] == '}'
		switch c := text[n]; {
		case c == '\\':
			n++
		case c == awaited[len(awaited)-1]:
			awaited = awaited[:len(awaited)-1]
		case inCode && c == '`':
			awaited = append(awaited, '`')
		case inCode && (c == '"' || c == '\''):
			n += max(0, quoted(text[n:], false)-1)
		case c == '{' && (inCode || text[n-1] == '$' && text[n-2] != '\\'):
			awaited = append(awaited, '}')
		}
	}
	return min(n, len(text))
}

func firstMatch(matchers []matcher, text []byte, afterOperand bool) int {
	for _, match := range matchers {
		if n := match(text, afterOperand); n > 0 {
			return n
		}
	}
	return 0
}

// scan returns the tokens of source, without its comments but for lang.testsFollow.
// It takes any bytes.
func (lang *language) scan(source []byte) []lexeme {
	var tokens []lexeme
	var open []int // the indexes of the brackets
	afterOperand := false
	startsLine := true
	for at := 0; at < len(source); {
		if isBlank(source[at]) {
			startsLine = startsLine || source[at] == '\n'
			at++
			continue
		}
		t, isComment := lang.next(source[at:], afterOperand)
		t.from = at
		at += len(t.text)
		t.to = at
		if isComment && t.text != lang.testsFollow {
			continue
		}
		if among(") ] }", t.text) && len(open) > 0 {
			tokens[open[len(open)-1]].closer = len(tokens)
			open = open[:len(open)-1]
		}
		t.depth = len(open)
		if among("( [ {", t.text) {
			open = append(open, len(tokens))
		}
		t.startsLine = startsLine
		startsLine = false
		afterOperand = t.endsOperand || afterOperand && among("++ --", t.text)
		tokens = append(tokens, t)
	}
	return tokens
}

// next returns the token or the comment that text starts with.
func (lang *language) next(text []byte, afterOperand bool) (t lexeme, isComment bool) {
	if n := firstMatch(lang.comments, text, afterOperand); n > 0 {
		return lexeme{text: string(text[:n])}, true
	}
	if n := cmp.Or(firstMatch(lang.literals, text, afterOperand), number(text, afterOperand)); n > 0 {
		return lexeme{text: string(text[:n]), endsOperand: true}, false
	}
	if n := word(text, afterOperand); n > 0 {
		isName := !among(lang.keywords, string(text[:n]))
		return lexeme{text: string(text[:n]), endsOperand: isName, isName: isName}, false
	}
	t.text = string(text[:symbol(text, afterOperand)])
	t.endsOperand = among(") ]", t.text)
	return t, false
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\n' || c == '\r' }
