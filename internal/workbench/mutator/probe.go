package mutator

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
)

// InsertProbes returns a Go file with a statement before the code at each offset,
// which runs whenever that code is about to. offsets are by any numbers that the
// caller likes, and statement gives the text for a number. imports follow the package
// clause. No line changes its number.
//
// placed lists the numbers that got a probe; code that is in no function gets none.
// If it is empty, the file is returned as it was.
func InsertProbes(name string, source []byte, offsets map[int]int, imports string, statement func(number int) string) (probed []byte, placed []int, err error) {
	tree, err := parseGo(name, source)
	if err != nil {
		return nil, nil, err
	}
	anchors := map[int]int{}
	for number, offset := range offsets {
		if anchor := anchorOf(tree, tree.FileStart+token.Pos(offset)); anchor.IsValid() {
			anchors[number] = int(anchor - tree.FileStart)
			placed = append(placed, number)
		}
	}
	if len(placed) == 0 {
		return source, nil, nil
	}
	slices.SortFunc(placed, func(a, b int) int { return cmp.Or(anchors[a]-anchors[b], a-b) })
	copied := int(tree.Name.End() - tree.FileStart)
	probed = fmt.Appendf(nil, "%s; import (%s)", source[:copied], imports)
	for _, number := range placed {
		probed = fmt.Appendf(probed, "%s%s; ", source[copied:anchors[number]], statement(number))
		copied = anchors[number]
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
