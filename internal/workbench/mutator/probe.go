package mutator

import (
	"fmt"
	"go/ast"
	"go/token"
	"maps"
	"slices"
	"strings"
)

// A Place is a byte of the source where something is to be changed.
type Place struct {
	File   string
	Offset int

	watch []insertion // as in a Mutant
}

// Place returns where m is.
func (m Mutant) Place() Place { return Place{m.File, m.From, m.watch} }

// An insertion adds text before the byte at an offset.
type insertion struct {
	offset int
	text   string
}

const (
	// theProbe stands, in the text of an insertion, for the probe's statement.
	theProbe = "\x01"
	// closeCall is the text that ends an insertion round an expression.
	closeCall = ")"
)

// rank orders insertions. An expression ends before the statement that ends with it.
func (i insertion) rank() int {
	if i.text == closeCall {
		return 2 * i.offset
	}
	return 2*i.offset + 1
}

// InsertProbes returns a Go file with a probe at each place. That is a statement which
// runs whenever the code there is about to; or, for a size mutant, whenever its size has
// reached its threshold. places are by any numbers that the caller likes, and statement
// gives the text for a number. imports follow the package clause. No line changes its number.
//
// placed lists the numbers that got a probe; code that is in no function gets none.
// If it is empty, the file is returned as it was.
func InsertProbes(name string, source []byte, places map[int]Place, imports string, statement func(number int) string) (probed []byte, placed []int, err error) {
	tree, err := parseGo(name, source)
	if err != nil {
		return nil, nil, err
	}
	var insertions []insertion
	for _, number := range slices.Sorted(maps.Keys(places)) {
		watch := places[number].watch
		if watch == nil {
			anchor := anchorOf(tree, tree.FileStart+token.Pos(places[number].Offset))
			if !anchor.IsValid() {
				continue
			}
			watch = []insertion{{int(anchor - tree.FileStart), theProbe + "; "}}
		}
		for _, i := range watch {
			insertions = append(insertions, insertion{i.offset, strings.Replace(i.text, theProbe, statement(number), 1)})
		}
		placed = append(placed, number)
	}
	if len(placed) == 0 {
		return source, nil, nil
	}
	slices.SortStableFunc(insertions, func(a, b insertion) int { return a.rank() - b.rank() })
	copied := int(tree.Name.End() - tree.FileStart)
	probed = fmt.Appendf(nil, "%s; import (%s)", source[:copied], imports)
	for _, i := range insertions {
		probed = append(probed, source[copied:i.offset]...)
		probed = append(probed, i.text...)
		copied = i.offset
	}
	return append(probed, source[copied:]...), placed, nil
}

// anchorOf returns where a statement can be put that runs whenever the code at
// a position is about to: before the innermost statement of a list that holds it.
// It passes over a labelled one, which a jump enters after its start.
func anchorOf(file *ast.File, at token.Pos) (anchor token.Pos) {
	ast.PreorderStack(file, nil, func(n ast.Node, outer []ast.Node) bool {
		if at < n.Pos() || at >= n.End() {
			return false
		}
		if len(outer) == 0 {
			return true
		}
		parent := outer[len(outer)-1]
		if body, _ := function(parent); body == n {
			anchor = body.Lbrace + 1
		} else if _, labelled := n.(*ast.LabeledStmt); !labelled && listed(n, parent) {
			anchor = n.Pos()
		}
		return true
	})
	return anchor
}
