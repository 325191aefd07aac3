package corpus

import (
	"bytes"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"lockstep/gate"
	"lockstep/internal/sabline/casefile"
	"lockstep/internal/sabline/laws"
	"lockstep/internal/sabline/seeded"
	"lockstep/internal/sabline/side"
	"lockstep/protocol"
)

// An edit makes a new program from the tokens of a written one.
type edit struct {
	name string
	// first is the request, besides a run, that is likeliest to show what it did.
	first func(*side.Input) side.Trial
	// fits says whether it can be made at a token.
	fits func(token string) bool
	// apply returns tokens, which it may change, edited at index i.
	apply func(tokens []string, i int, r *rand.Rand) []string
}

// edits are the ways in which cases are derived. The first three mostly break
// the syntax, the next two the types, and the rest keep a program running.
var edits = []edit{
	{"truncate", laws.ParseTrial, isCode, func(tokens []string, i int, _ *rand.Rand) []string { return tokens[:i] }},
	{"drop", laws.ParseTrial, isCode, func(tokens []string, i int, _ *rand.Rand) []string { return slices.Delete(tokens, i, i+1) }},
	{"swap", laws.ParseTrial, isCode, swapWithOther(isCode)},
	replace("type", []string{"Int", "Float", "Text", "Bool", "List of Int", "Map of Text to Int", "fn(Int) -> Int"}),
	{"name", laws.CheckTrial, isName, swapWithOther(isName)},
	replace("operator", []string{"+", "-", "*", "/", "%"}, []string{"<", "<=", ">", ">=", "==", "!="}, []string{"and", "or"}),
	{"number", laws.CheckTrial, isInt, func(tokens []string, i int, r *rand.Rand) []string {
		tokens[i] = seeded.Pick(r, []string{"0", "1", "2", "(-1)", "(-7)", "256", "4294967296", "9223372036854775807", "(-9223372036854775808)"})
		return tokens
	}},
}

// replace is the edit that puts another member of its group in a token's place.
func replace(name string, groups ...[]string) edit {
	groupOf := func(token string) int {
		return slices.IndexFunc(groups, func(group []string) bool { return slices.Contains(group, token) })
	}
	fits := func(token string) bool { return groupOf(token) >= 0 }
	return edit{name, laws.CheckTrial, fits, func(tokens []string, i int, r *rand.Rand) []string {
		tokens[i] = seeded.Pick(r, groups[groupOf(tokens[i])])
		return tokens
	}}
}

// swapWithOther exchanges a token with any other that fits.
func swapWithOther(fits func(string) bool) func([]string, int, *rand.Rand) []string {
	return func(tokens []string, i int, r *rand.Rand) []string {
		j := seeded.Pick(r, places(tokens, fits))
		tokens[i], tokens[j] = tokens[j], tokens[i]
		return tokens
	}
}

// roughToken matches at the start of any text. It is no lexer, and only has to
// find likely places for an edit.
var roughToken = regexp.MustCompile(`^(?:\s+|//.*|"(?:[^"\\\n]|\\.)*"|\d+\.\d+|\w+|->|[=!<>]=|(?s:.))`)

// appendTokens cuts source into pieces that join back into it.
func appendTokens(tokens []string, source string) []string {
	for source != "" {
		n := commonToken(source)
		if n == 0 {
			n = len(roughToken.FindString(source))
		}
		tokens = append(tokens, source[:n])
		source = source[n:]
	}
	return tokens
}

// commonToken returns the length of the word, the blanks or the bracket that
// source starts with, or 0. roughToken would take ten times as long to say so.
func commonToken(source string) int {
	within := func(c rune) bool { return c == '_' || c < utf8.RuneSelf && (unicode.IsLetter(c) || unicode.IsDigit(c)) }
	switch c := rune(source[0]); {
	case strings.ContainsRune("(){}[],:.", c):
		return 1
	case c == ' ' || c == '\n':
		within = func(c rune) bool { return strings.ContainsRune(" \t\n\f\r", c) }
	case unicode.IsDigit(c):
		return 0
	}
	return len(source) - len(strings.TrimLeftFunc(source, within))
}

var reserved = strings.Fields(`and any as check else ensures fail false fn for if import in invariant let
	main not of ok or record requires return to true try uses while io`)

func isCode(token string) bool {
	return strings.TrimSpace(token) != "" && !strings.HasPrefix(token, "//")
}

func isInt(token string) bool { return strings.Trim(token, "0123456789") == "" }

func isName(token string) bool {
	return 'a' <= token[0] && token[0] <= 'z' && !slices.Contains(reserved, token)
}

func places(tokens []string, fits func(string) bool) []int {
	var found []int
	for i, token := range tokens {
		if fits(token) {
			found = append(found, i)
		}
	}
	return found
}

// editsEach is how many of the edits are tried on each program.
const editsEach = 3

// derive returns edited copies of the written programs, each new. They expect
// nothing but agreement and the laws. A case's id seeds its edits, so adding
// one case leaves those derived from the others as they were.
func derive(from []*casefile.Written) []Case {
	seen := map[string]bool{}
	for _, w := range from {
		seen[string(w.Program())] = true
	}
	var cases []Case
	var tokens, spare []string
	for _, w := range from {
		tokens = appendTokens(tokens[:0], string(w.Program()))
		r := seeded.New(w.ID)
		for _, i := range r.Perm(len(edits))[:editsEach] {
			e := edits[i]
			if fitting := places(tokens, e.fits); len(fitting) > 0 {
				spare = append(spare[:0], tokens...)
				source := strings.Join(e.apply(spare, seeded.Pick(r, fitting), r), "")
				if !seen[source] {
					seen[source] = true
					id := w.ID + "~" + e.name
					cases = append(cases, Case{ID: id, Make: func() Case { return edited(w, id, []byte(source), e.first) }})
				}
			}
		}
	}
	return cases
}

// edited is w with another entry file and no expectations. An edit can make a
// loop endless, so the limits are never above the defaults. It can also make any
// text a path, so a program that writes files is not run.
func edited(w *casefile.Written, id string, source []byte, first func(*side.Input) side.Trial) Case {
	in := w.Input
	in.Steps, in.Size = min(in.Steps, side.Defaults().Steps), min(in.Size, side.Defaults().Size)
	in.Sources = []protocol.File{{Path: in.Entry, Data: source}}
	in.Files = slices.DeleteFunc(slices.Clone(w.Files), func(f gate.File) bool { return f.Name == in.Entry })
	if slices.ContainsFunc(w.Files, func(f gate.File) bool { return bytes.Contains(f.Data, []byte("write_file")) }) {
		return in.Case(id, first(&in))
	}
	return in.Case(id, first(&in), laws.RunTrial(&in))
}
