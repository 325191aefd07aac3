package reducer

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"lockstep/gate"
	"lockstep/internal/sabline/side"
)

var (
	// incidental matches what in a position varies from case to case: the line,
	// indexes, and a budget that a law quotes.
	incidental = regexp.MustCompile(`(, )?(line|request) \d+(, )?|\[\d+\]|'.*'`)
	numbers    = regexp.MustCompile(`0x[0-9a-f]+|\d+`)
	errorCode  = regexp.MustCompile(`\bE\d{3}\b`)
)

// place says where a finding is. Two findings at one place are the same
// difference, as far as a reduction is concerned.
func place(f gate.Finding) string {
	at := string(f.Stage) + ": " + incidental.ReplaceAllString(f.At, "")
	switch f.Kind {
	case gate.Flaky:
		return "flaky in the " + at
	case gate.Breakdown, gate.Inconclusive:
		// The first line of a crash report names the panic.
		left, _, _ := strings.Cut(f.Left, "\n")
		right, _, _ := strings.Cut(f.Right, "\n")
		return f.Summary + ": " + numbers.ReplaceAllString(left+" / "+right, "N")
	case gate.Breached:
		at += ": " + f.Summary
	}
	// Sides that differ in how a run ends differ in another way for each code.
	return strings.Join(append([]string{at}, codes(f)...), " ")
}

// codes returns the first error code that each side has where they differ.
func codes(f gate.Finding) []string {
	return slices.Concat(errorCode.FindAllString(f.Left, 1), errorCode.FindAllString(f.Right, 1))
}

// recordField matches a field that only a fault in the code which writes it can
// reach. Whatever a program computes can show in its output, its ending, what it
// spends, and the calls and files that it makes.
var recordField = regexp.MustCompile(`^(receipts|streams|budgets|policies|audits): (\w+(\.\w+)?)?`)

// causeOf guesses at the cause of a finding whose case cannot be made smaller.
func causeOf(s specimen) *gate.Cause {
	f := s.Finding
	cause := &gate.Cause{Place: string(f.Stage), Telling: true, Features: slices.Concat(features(side.InputOf(&s.Case)), codes(f))}
	slices.Sort(cause.Features)
	cause.Features = slices.Compact(cause.Features)
	at := place(f)
	switch {
	case f.Kind == gate.Breached:
		cause.Place = f.Summary
	case f.Kind != gate.Difference:
		cause.Place = at
	case strings.Contains(f.Trial, " "): // it shows only when a law asks again
		cause.Place = incidental.ReplaceAllString(f.Trial, "")
	case recordField.MatchString(at):
		cause.Place = recordField.FindString(at)
	default:
		cause.Telling = false
	}
	return cause
}

// word matches, in source that may not even parse: a text or a comment; a name,
// with the words that would declare it and the bracket that would call it; a
// negative number; an operator.
var word = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|//.*|((?:fn|record|let) +)?([A-Za-z_]\w*)( *\()?|-\d|->|[<>=!]=|[-+*/%<>]`)

// keywords gives the feature that a word stands for. Functions, variables,
// branches, lists, printing and the handling of failure are none: nearly every
// program needs them, whatever its fault.
var keywords = map[string]string{
	"and": "and", "or": "or", "not": "not", "while": "loop", "in": "loop", "any": "generic",
	"requires": "requires", "ensures": "ensures", "invariant": "invariant",
	"clock": "clock", "env": "env", "ffi": "ffi", "fs": "fs", "net": "net", "rand": "rand", "tool": "tool",
}

// synonyms gives the feature of a call that is another spelling of one.
var synonyms = map[string]string{
	"add_or_fail": "+", "sub_or_fail": "-", "mul_or_fail": "*", "div_or_fail": "/", "mod_or_fail": "%", "fn": "lambda",
}

// features returns the operators, builtins, library functions, constructs and
// settings that an input has, sorted.
func features(in *side.Input) []string {
	found := map[string]bool{
		"deny": in.Deny != "", "profile": in.Profile+in.ProfileFile != "", "ceilings": len(in.Ceilings) > 0,
		"meet": in.Meet != nil, "within": in.Within != nil,
		"test": in.Test, "stop_file": in.StopFile != "", "require_confinement": in.RequireConfinement != "",
	}
	own := strings.Fields("print if return fail try check")
	for _, t := range texts(in) {
		if !t.isSource() {
			continue
		}
		for _, m := range word.FindAllStringSubmatch(strings.ReplaceAll(string(*t.data), "or fail", ""), -1) {
			whole, declaring, name, bracket := m[0], strings.TrimSpace(m[1]), m[2], m[3]
			switch {
			case declaring != "":
				own = append(own, name)
				found["record"] = found["record"] || declaring == "record"
			case keywords[name] != "":
				found[keywords[name]] = true
			case bracket != "":
				found[cmp.Or(synonyms[name], name)] = true
			case name == "" && strings.Trim(whole, "+-*/%<>=!") == "" && whole != "->" && !strings.HasPrefix(whole, "//"):
				found[whole] = true
			}
		}
	}
	maps.DeleteFunc(found, func(feature string, has bool) bool { return !has || slices.Contains(own, feature) })
	return slices.Sorted(maps.Keys(found))
}
