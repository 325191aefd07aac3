package mutator

import (
	"fmt"
	"path"
	"strings"
)

// A language is what the token mutator has to know of one.
type language struct {
	name       string
	extensions string
	// comments and literals match what is never changed. Literals are operands.
	comments, literals []matcher
	// testsFollow is a comment after which the next item is a test, and left alone.
	testsFollow string
	// keywords are those after which an operand starts, or that start a statement.
	keywords string
	// spaced are the operators that are mutated only between blanks. Elsewhere they
	// are more likely part of a type.
	spaced string
	// conditionEnd ends the condition of an if or a while. It is ")" if that is in
	// parentheses.
	conditionEnd string
	// swaps are the language's own, besides commonSwaps.
	swaps map[string]mistake
	// negation is the prefix operator that turns a condition round.
	negation string
	// pass is the statement that does nothing, where a line ends a statement. It is ""
	// where a semicolon does.
	pass string
}

const cKeywords = "case do else for goto if return sizeof switch while"

var languages = []language{
	{
		name: "C", extensions: ".c .h",
		comments: []matcher{lineComment, blockComment, directive},
		literals: []matcher{quoted},
		keywords: cKeywords, conditionEnd: ")", negation: "!",
	},
	{
		name: "C++", extensions: ".cc .cpp .cxx .hh .hpp .hxx",
		comments: []matcher{lineComment, blockComment, directive},
		literals: []matcher{delimited(`(?:u8|[uUL])?R"([^\s()\\]*)\(`, `)$1"`), quoted},
		keywords: cKeywords + " co_return co_yield delete new operator throw",
		spaced:   "< > >> &&", conditionEnd: ")", negation: "!",
	},
	{
		name: "Rust", extensions: ".rs",
		comments: []matcher{lineComment, nested("/*", "*/"), pattern(`#!?\[(?:"(?:\\.|[^"\\])*"|[^"\]])*\]`)},
		literals: []matcher{delimited(`[bc]?r(#*)"`, `"$1`), pattern(`"(?s:\\.|[^"\\])*"|'(?:\\.[^'\n]*|[^'\\])'`)},
		keywords: "as break dyn else for if in let loop match move mut return while", testsFollow: "#[cfg(test)]",
		spaced: "< > >> | || &&", conditionEnd: "{", negation: "!",
	},
	{
		name: "Java", extensions: ".java",
		comments: []matcher{lineComment, blockComment},
		literals: []matcher{pattern(`"""(?s:\\.|[^\\])*?"""`), quoted},
		keywords: cKeywords + " assert new super this throw yield",
		spaced:   "< > >>", conditionEnd: ")", negation: "!",
	},
	{
		name: "JavaScript", extensions: ".js .cjs .mjs",
		comments:     []matcher{lineComment, blockComment, pattern(`#!.*`)},
		literals:     []matcher{quoted, templateLiteral, regexpLiteral},
		keywords:     cKeywords + " async await delete export function import in instanceof new of static super throw typeof void yield",
		swaps:        map[string]mistake{"===": {condition, "!=="}, "!==": {condition, "==="}},
		conditionEnd: ")", negation: "!",
	},
	{
		name: "Python", extensions: ".py",
		comments: []matcher{pattern(`#.*`)},
		literals: []matcher{pattern(`"""(?s:\\.|[^\\])*?"""|'{3}(?s:\\.|[^\\])*?'{3}`), quoted},
		keywords: "and assert await case del elif else except for if import in is lambda not or raise return while with yield",
		swaps: map[string]mistake{
			"and": {condition, "or"}, "or": {condition, "and"}, "//": {operator, "*"},
			"True": {constant, "False"}, "False": {constant, "True"},
		},
		conditionEnd: ":", negation: "not ", pass: "pass",
	},
}

// Languages names those that can be mutated, for a message.
func Languages() string {
	names := []string{"Go (.go)"}
	for _, lang := range languages {
		names = append(names, fmt.Sprintf("%s (%s)", lang.name, lang.extensions))
	}
	return strings.Join(names, ", ")
}

func languageOf(name string) *language {
	for i, lang := range languages {
		if among(lang.extensions, path.Ext(name)) {
			return &languages[i]
		}
	}
	return nil
}

// among reports whether word is one of words, which have blanks between them.
func among(words, word string) bool {
	for one := range strings.FieldsSeq(words) {
		if one == word {
			return true
		}
	}
	return false
}
