package mutator

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A mistake is what is put in the place of a token.
type mistake struct{ kind, text string }

// commonSwaps are those of every language. Its operators have two operands, or
// else are ++ or --.
var commonSwaps = map[string]mistake{
	"==": {condition, "!="}, "!=": {condition, "=="}, "&&": {condition, "||"}, "||": {condition, "&&"},
	"<": {boundary, "<="}, "<=": {boundary, "<"}, ">": {boundary, ">="}, ">=": {boundary, ">"},

	"+": {operator, "-"}, "+=": {operator, "-="}, "++": {operator, "--"},
	"-": {operator, "+"}, "-=": {operator, "+="}, "--": {operator, "++"},
	"*": {operator, "/"}, "*=": {operator, "/="}, "/": {operator, "*"}, "/=": {operator, "*="},
	"%": {operator, "/"}, "&": {operator, "|"}, "&=": {operator, "|="}, "|": {operator, "&"}, "|=": {operator, "&="},
	"^": {operator, "|"}, "<<": {operator, ">>"}, ">>": {operator, "<<"},

	"true": {constant, "false"}, "false": {constant, "true"},
}

// A tokenFile finds mutants without a parser. It goes by each token's neighbours,
// and passes over what is doubtful. That matters most where there is no build to
// weed out a syntax error, which any case would then seem to catch.
type tokenFile struct {
	*file
	lang   *language
	tokens []lexeme
}

func (f *file) tokenMutants(lang *language) []Mutant {
	t := tokenFile{f, lang, lang.scan(f.source)}
	for i := 0; i < len(t.tokens); i++ {
		if t.tokens[i].text == lang.testsFollow {
			i = t.endOfItem(i)
			continue
		}
		t.dropCall(i)
		t.negateCondition(i)
		t.dropPrefix(i)
		t.swap(i)
		t.addOne(i)
	}
	return f.mutants
}

// at returns the token at an index, or an empty one past either end.
func (t tokenFile) at(i int) lexeme {
	if i < 0 || i >= len(t.tokens) {
		return lexeme{}
	}
	return t.tokens[i]
}

// replace adds the mutant that puts text for the tokens from first to last.
func (t tokenFile) replace(kind string, first, last int, text string) {
	t.add(kind, t.tokens[first].from, t.tokens[last].to, text, "")
}

// find returns the index of the first token from i on that is one of texts, and is
// not in brackets that open there. If the enclosing brackets end first, it returns -1.
func (t tokenFile) find(i int, texts string) int {
	for depth := t.at(i).depth; i < len(t.tokens) && t.tokens[i].depth >= depth; i++ {
		if among(texts, t.tokens[i].text) {
			return i
		}
		i = max(i, t.tokens[i].closer)
	}
	return -1
}

// endOfItem returns the index of the last token of the declaration that starts at i.
func (t tokenFile) endOfItem(i int) int {
	end := t.find(i, "; {")
	return max(i, end, t.at(end).closer)
}

func (t tokenFile) swap(i int) {
	token := t.tokens[i]
	m := cmp.Or(t.lang.swaps[token.text], commonSwaps[token.text])
	if m.kind == constant && t.at(i-1).text != "." || among("++ --", token.text) || m.kind != "" && m.kind != constant && t.isBinary(i) {
		t.replace(m.kind, i, i, m.text)
	}
}

// isBinary reports whether the operator at i seems to stand between two operands.
func (t tokenFile) isBinary(i int) bool {
	token, next := t.tokens[i], t.at(i+1)
	if !t.followsOperand(i) || next.text == "" || among(") , ; > ...", next.text) {
		return false
	}
	blankBefore, blankAfter := t.at(i-1).to < token.from, token.to < next.from
	switch {
	case among(t.lang.spaced, token.text):
		return blankBefore && blankAfter
	case among("* &", token.text): // not as in "char *p" or "T& x"
		return blankBefore == blankAfter
	}
	return true
}

func (t tokenFile) followsOperand(i int) bool {
	if among("++ --", t.at(i-1).text) {
		i--
	}
	return t.at(i - 1).endsOperand
}

// dropPrefix takes away a negation or a minus sign.
func (t tokenFile) dropPrefix(i int) {
	switch text := t.tokens[i].text; {
	case text == "not" && t.lang.negation == "not ":
		t.replace(condition, i, i, "")
	case t.followsOperand(i) || among("operator ->", t.at(i-1).text) || t.at(i-1).to == t.tokens[i].from && among(t.lang.keywords, t.at(i-1).text):
	case text == "!":
		t.replace(condition, i, i, "")
	case text == "-" && t.at(i-1).text != "}":
		t.replace(operator, i, i, "")
	}
}

// integerPart matches the digits that a number starts with, unless it is octal or binary.
var integerPart = regexp.MustCompile(`^(?:0[xX][[:xdigit:]]+|[1-9]\d*|0\b)`)

// addOne adds one to those digits.
func (t tokenFile) addOne(i int) {
	token := t.tokens[i]
	digits := integerPart.FindString(token.text)
	n, err := strconv.ParseInt(digits, 0, 62)
	if err != nil || t.at(i-1).text == "." { // a tuple's field, or a fraction
		return
	}
	format := "%d%s"
	if strings.ContainsAny(digits, "xX") {
		format = "0x%X%s"
	}
	t.replace(constant, i, i, fmt.Sprintf(format, n+1, token.text[len(digits):]))
}

// negateCondition turns round the condition of an if or a while at i.
func (t tokenFile) negateCondition(i int) {
	if !among("if elif while", t.tokens[i].text) || t.tokens[i].isName || t.lang.pass != "" && !t.startsStatement(i) {
		return
	}
	first, end := i+2, t.at(i+1).closer
	if t.lang.conditionEnd != ")" {
		first, end = i+1, t.find(i+1, t.lang.conditionEnd+" =>")
	}
	if end <= first || t.at(end).text != t.lang.conditionEnd || t.at(first).text == "let" {
		return
	}
	has := func(texts string) bool {
		return slices.ContainsFunc(t.tokens[first:end], func(token lexeme) bool {
			return token.depth == t.tokens[first].depth && among(texts, token.text)
		})
	}
	// Changing the operator of a simple condition does just the same.
	if has("&& || and or") || !has("== != === !== ! not") {
		t.replace(condition, first, end-1, t.lang.negation+"("+same+")")
	}
}

func (t tokenFile) startsStatement(i int) bool {
	if t.lang.pass != "" {
		return t.at(i).startsLine && t.at(i).depth == 0 && t.at(i-1).text != `\`
	}
	return t.at(i).depth > 0 && among("; { }", t.at(i-1).text)
}

// dropCall takes away a statement that starts at i and is a call, such as a.b(c).
func (t tokenFile) dropCall(i int) {
	if !t.startsStatement(i) {
		return
	}
	name := i
	for t.at(name).isName && among(". -> ::", t.at(name+1).text) {
		name += 2
	}
	end := t.at(name + 1).closer
	if !t.at(name).isName || t.at(name+1).text != "(" || end == 0 {
		return
	}
	if next := t.at(end + 1); next.text == ";" || t.lang.pass != "" && (next.startsLine || next.text == "") {
		t.replace(dropped, i, end, t.lang.pass)
	}
}
