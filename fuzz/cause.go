package fuzz

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"lockstep/fuzz/gen"
	"lockstep/gate"
)

var (
	// incidental matches what in a position varies from case to case: the line,
	// indexes, and a budget that a law quotes.
	incidental = regexp.MustCompile(`(, )?line \d+(, )?|\[\d+\]|'.*'`)
	numbers    = regexp.MustCompile(`0x[0-9a-f]+|\d+`)
	errorCode  = regexp.MustCompile(`\bE\d{3}\b`)
)

// place says where a finding is. Two findings at one place are the same
// difference, as far as a reduction is concerned.
func place(f gate.Finding) string {
	at := incidental.ReplaceAllString(f.At, "")
	switch f.Kind {
	case gate.Breached:
		at = f.Summary + ": " + at
	case gate.Flaky:
		return "flaky in the " + string(f.Stage) + ": " + at
	case gate.Breakdown, gate.Inconclusive:
		// The first line of a crash report names the panic.
		left, _, _ := strings.Cut(f.Left, "\n")
		right, _, _ := strings.Cut(f.Right, "\n")
		return f.Summary + ": " + numbers.ReplaceAllString(left+" / "+right, "N")
	}
	// Sides that differ in how a run ends differ in another way for each code.
	codes := slices.Concat(errorCode.FindAllString(f.Left, 1), errorCode.FindAllString(f.Right, 1))
	return strings.Join(append([]string{string(f.Stage) + ": " + at}, codes...), " ")
}

// telling matches the places that only a fault in the code which writes them can
// reach. Whatever a program computes can show in its output, its ending, what it
// spends, and the calls and files that it makes.
var telling = regexp.MustCompile(`^(receipts|streams|budgets|ceilings|audits|tables):|\.(line|file|fixes)\b|crashed|^flaky`)

// cause guesses at the cause of a finding from what its input holds.
func (r *Reducer) cause(ctx context.Context, s Specimen) *gate.Cause {
	var files []*gen.Node
	for _, t := range texts(s.Input) {
		if t.isSource() {
			if file := r.parse(ctx, *t.data); file != nil {
				files = append(files, file)
			}
		}
	}
	at := place(s.Finding)
	if telling.MatchString(at) {
		// The keys under a record's field are data, such as the name of an effect.
		at = fieldOnly.ReplaceAllString(at, "$1")
	}
	return &gate.Cause{Place: at, Telling: telling.MatchString(at), Features: features(files)}
}

var fieldOnly = regexp.MustCompile(`(effects_used|counts|held)\.\S+`)

// constructs gives the feature of each kind of node that is one. Functions,
// variables, branches, lists and the handling of failure are not: nearly every
// program needs them, whatever its fault.
var constructs = map[string]string{
	"while": "loop", "range": "loop", "each": "loop",
	"lambda": "lambda", "any": "generic", "new": "record", "select": "record", "map": "map",
	"requires": "requires", "ensures": "ensures", "invariant": "invariant",
}

// features returns the operators, builtins, library functions and constructs of
// a program, sorted.
func features(files []*gen.Node) []string {
	found := map[string]bool{}
	own := []string{"print"}
	for _, file := range files {
		for n := range file.All() {
			switch {
			case n.Kind == "fn" || n.Kind == "let" || n.Kind == "param":
				own = append(own, n.Text)
			case n.Kind == "call":
				found[n.Text[strings.LastIndex(n.Text, ".")+1:]] = true
			case n.Kind == "binary", n.Kind == "unary" && !isLiteral(n):
				found[n.Text] = true
			case constructs[n.Kind] != "":
				found[constructs[n.Kind]] = true
			}
		}
	}
	for _, name := range own {
		delete(found, name)
	}
	return slices.Sorted(maps.Keys(found))
}

func isLiteral(n *gen.Node) bool {
	if n.Kind == "unary" && n.Text == "-" {
		n = n.Children[0]
	}
	return slices.Contains([]string{"int", "float", "bool", "text"}, n.Kind)
}
