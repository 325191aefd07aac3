// Package advice says what to write in place of a newcomer's usual mistakes.
//
// A runtime's own advice is compared by the gate, so it cannot change without
// turning other people's runtimes red. This is vel's alone, and can.
package advice

import (
	"regexp"
	"slices"
	"strings"

	"lockstep/protocol"
)

// A mistake is known by its problem's code and message, and by the source. Both
// patterns must match, and their groups may be named in the advice.
type mistake struct {
	code, message string
	// source is matched against the problem's line, after the first word of the
	// declaration that holds it and a line feed.
	source string
	advice string
}

// mistakes are tried in order.
var mistakes = []mistake{
	{"E000", `'!'$`, ``, "write 'not', as in: if not done { ... }"},
	{"E000", `'&'$`, ``, "write 'and', as in: if ready and not done { ... }"},
	{"E000", `'\|'$`, ``, "write 'or', as in: if empty or done { ... }"},
	{"E000", `';'$`, ``, "leave it out: nothing ends a statement"},
	{"E000", `'''$`, ``, `write a text in double quotes: "like this"`},
	{"E000", `'#'$`, ``, "start a comment with //"},

	{"E100", atTop + `'(let|const|var)'$`, ``,
		"a variable must be inside a function; for a constant, write a function such as: fn limit() -> Int { return 10 }"},
	{"E100", atTop + `'(def|fun|func|function)'$`, ``, "start a function with 'fn', as in: fn double(n: Int) -> Int { return n * 2 }"},
	{"E100", atTop + `'(class|struct|type)'$`, ``, "declare a record, as in: record Point { x: Int  y: Int }"},
	{"E100", atTop + `'\w+'$`, ``, "put statements inside a function, such as fn main() { ... }; or look above for a '}' too many"},
	{"E100", `found ','$`, `^record\n`, "part a record's fields with spaces or line breaks, and no commas: record Point { x: Int  y: Int }"},
	{"E100", `found '\.'$`, `(:|->|\bof|\bto)\s*` + aliased, dropAlias},
	{"E100", `found '\.'$`, `\bfor\b.*\.\.`, "write a range with 'to', as in: for i in 0 to 10 { ... }"},
	{"E100", `^expected 'of' but found '[<[]'$`, ``, "write the type in words, as in: List of Int, or Map of Text to Int"},
	{"E100", `^expected '\{' but found ':'$`, `\bfn\b.*\)\s*:`, "write '->' before a result's type, as in: fn double(n: Int) -> Int"},
	{"E101", `found ':'$`, aliased + `\(`, dropAlias},
	{"E101", `found '='$`, `(?P<name>\w+)\s*(?P<op>[-+*/%])=`, "write it out: ${name} = ${name} ${op} ..."},

	{"E200", `\b` + aliased, ``, "if ${type} is a record, write it without '${alias}.': an alias goes only before a file's functions"},
	{"E402", `^unknown variable [A-Z]`, `(?P<type>\b[A-Z]\w*)\s*\{\s*(?P<field>\w+)\s*:`, "build a record with round brackets: ${type}(${field}: ...)"},
	{"E512", `^cannot import (?P<file>(aws|azure|github|k8s)\.vel): `, ``,
		"Lockstep's library has no ${file}: call the service through http.vel or rest.vel, or put a ${file} of your own beside this file"},
}

const (
	atTop   = `^expected 'fn', 'record' or 'import' but found `
	aliased = `(?P<alias>[a-z_]\w*)\.(?P<type>[A-Z]\w*)`

	dropAlias = "write ${type}, not ${alias}.${type}: an alias goes before a file's functions, and not its records"
)

// For returns the advice to show for a problem, given the lines of its file. That
// is the problem's own, unless the mistake is a known one.
func For(p protocol.Problem, lines []string) []string {
	if p.Line < 1 || p.Line > len(lines) {
		return p.Fixes
	}
	for _, m := range mistakes {
		if m.code != p.Code {
			continue
		}
		pattern := regexp.MustCompile(m.message)
		inMessage, ok := fill(m.advice, pattern, p.Message)
		if !ok {
			continue
		}
		source := declarationOf(lines[:p.Line]) + "\n" + lines[p.Line-1]
		if text, ok := fill(inMessage, regexp.MustCompile(m.source), source); ok {
			return []string{text}
		}
	}
	return p.Fixes
}

// fill reports whether pattern matches text, and puts its named groups in advice.
func fill(advice string, pattern *regexp.Regexp, text string) (string, bool) {
	match := pattern.FindStringSubmatch(text)
	for i, group := range match {
		advice = strings.ReplaceAll(advice, "${"+pattern.SubexpNames()[i]+"}", group)
	}
	return advice, match != nil
}

// declarationOf returns the keyword of the last declaration that starts one of lines.
func declarationOf(lines []string) string {
	for _, line := range slices.Backward(lines) {
		word, _, _ := strings.Cut(strings.TrimSpace(line), " ")
		if word == "fn" || word == "record" || word == "import" {
			return word
		}
	}
	return ""
}
