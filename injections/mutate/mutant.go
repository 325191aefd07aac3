package mutate

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"lockstep/gate"
	"lockstep/internal/sys/textdiff"
)

// A mutant is one change to one file.
type mutant struct {
	id, kind, file string
	line           int
	source         []byte // the whole file, unchanged
	from, to       int    // the bytes that text replaces
	text           string
}

func (m mutant) mutated() []byte {
	return slices.Concat(m.source[:m.from], []byte(m.text), m.source[m.to:])
}

// describe returns m as it is reported, before it has a fate.
func (m mutant) describe() gate.Mutant {
	diff := textdiff.Unified("a/"+m.file, string(m.source), "b/"+m.file, string(m.mutated()))
	return gate.Mutant{ID: m.id, Kind: m.kind, File: m.file, Line: m.line, Diff: diff}
}

// mutantsOf returns every mutant of a Go file.
func mutantsOf(name string, source []byte) ([]mutant, error) {
	fset := token.NewFileSet()
	tree, err := parser.ParseFile(fset, name, source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	file := fset.File(tree.FileStart)
	var mutants []mutant
	seen := map[string]int{}
	ast.PreorderStack(tree, nil, func(n ast.Node, outer []ast.Node) bool {
		for _, c := range changesOf(n, outer) {
			m := mutant{kind: c.kind, file: name, line: file.Line(c.from), source: source, from: file.Offset(c.from), to: file.Offset(c.to)}
			m.text = strings.Replace(c.text, same, string(source[m.from:m.to]), 1)
			// An id holds no line number, and nothing of any other declaration.
			key := fmt.Sprintf("%q %q %q %q", name, declared(outer[1]), m.lineAround(), c.text)
			m.id = fmt.Sprintf("%.6x", sha256.Sum256(fmt.Append(nil, key, seen[key])))
			seen[key]++
			mutants = append(mutants, m)
		}
		return true
	})
	return mutants, nil
}

// lineAround returns m's line in two parts, split at the change, however it is spaced.
func (m mutant) lineAround() [2][]string {
	before := m.source[bytes.LastIndexByte(m.source[:m.from], '\n')+1 : m.from]
	after, _, _ := bytes.Cut(m.source[m.from:], []byte("\n"))
	return [2][]string{strings.Fields(string(before)), strings.Fields(string(after))}
}

// declared returns the first name that a declaration declares.
func declared(decl ast.Node) string {
	if f, ok := decl.(*ast.FuncDecl); ok {
		return f.Name.Name
	}
	for n := range ast.Preorder(decl) {
		if name, ok := n.(*ast.Ident); ok {
			return name.Name
		}
	}
	return ""
}

// sample returns n mutants, each as likely as any other. It ranks them by their
// ids, so a larger sample holds a smaller, and an edit leaves most of it alone.
func sample(mutants []mutant, n int, seed uint64) []mutant {
	ranks := make(map[string]string, len(mutants))
	for _, m := range mutants {
		sum := sha256.Sum256(fmt.Append(nil, seed, " ", m.id))
		ranks[m.id] = string(sum[:])
	}
	ranked := slices.SortedFunc(slices.Values(mutants), func(a, b mutant) int { return cmp.Compare(ranks[a.id], ranks[b.id]) })
	return ranked[:min(n, len(ranked))]
}
