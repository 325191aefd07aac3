package lexical

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

var (
	// assignment matches a statement that gives a name a value, perhaps after a
	// word that declares it.
	assignment = regexp.MustCompile(`(?m)(?:^|[{;])([ \t]*(?:\w+ +)?([A-Za-z_]\w*) *:?= *([^=;\n][^;\n]*)[;\n]\n?)`)
	// signature matches how a function begins: some words, its name, and its parameters.
	signature = regexp.MustCompile(`^\s*(?:\w+ +)+(\w+) *\(([^()]*)\)`)
	returns   = regexp.MustCompile(`\breturn\b *`)
)

// inlineVariables puts the value of a variable in the place of its uses.
func (s *shrinker) inlineVariables() {
	text := s.text
	for _, m := range slices.Backward(assignment.FindAllSubmatchIndex(text, -1)) {
		rest := slices.Concat(text[:m[2]], text[m[3]:])
		name, value := string(text[m[4]:m[5]]), trimmed(text[m[6]:m[7]])
		if s.giveUp() || s.try(Substitute(rest, name, value)) || s.try(Substitute(rest, name, "("+value+")")) {
			return
		}
	}
}

// inlineFunctions puts the body of a function in the place of its one call.
func (s *shrinker) inlineFunctions() {
	for _, f := range slices.Concat(byBrackets(s.text).inside, byIndentation(s.text).inside) {
		whole := f.appendTo(nil)
		m := signature.FindSubmatch(whole)
		if m == nil || len(f.inside) == 0 || s.giveUp() {
			continue
		}
		block := f
		if f.statement { // the body is the last pair of brackets
			block = f.inside[len(f.inside)-1]
		}
		before, arguments, after, ok := cutCall(bytes.Replace(s.text, whole, nil, 1), string(m[1]))
		if !ok {
			continue
		}
		body := returns.ReplaceAll((&part{inside: block.inside}).appendTo(nil), nil)
		for i, parameter := range strings.Split(string(m[2]), ",") {
			if i < len(arguments) {
				body = Substitute(body, strings.TrimSpace(parameter), arguments[i])
			}
		}
		body = bytes.TrimSpace(body)
		if s.try(slices.Concat(before, body, after)) || s.try(slices.Concat(before, []byte("("), body, []byte(")"), after)) {
			return
		}
	}
}

// cutCall cuts text around the call of name, if that is its only use.
func cutCall(text []byte, name string) (before []byte, arguments []string, after []byte, ok bool) {
	all := lexemes(text)
	named := func(l []byte) bool { return trimmed(l) == name }
	at := slices.IndexFunc(all, named)
	if at < 0 || at+1 == len(all) || all[at+1][0] != '(' || slices.ContainsFunc(all[at+1:], named) {
		return nil, nil, nil, false
	}
	depth, from := 0, at+2
	for i := from; i < len(all); i++ {
		class := classOf(all[i])
		if depth == 0 && (class == closer || all[i][0] == ',') && i > from {
			arguments = append(arguments, trimmed(join(all[from:i])))
			from = i + 1
		}
		switch {
		case class == opener:
			depth++
		case class == closer && depth == 0:
			return join(all[:at]), arguments, join([][]byte{respell(all[i], "")}, all[i+1:]), true
		case class == closer:
			depth--
		}
	}
	return nil, nil, nil, false
}
