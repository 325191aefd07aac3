package gen

import (
	"fmt"
	"iter"
	"slices"
)

// A Node is a piece of syntax. Kinds, texts and the order of children are those
// of the parse op in docs/sabline/spec/protocol.md. The root, of kind "file", holds the
// declarations.
type Node struct {
	Kind     string
	Text     string
	Children []*Node
}

// A Row is one node of a tree that is listed parents first, with the
// declarations at depth 0.
type Row struct {
	Depth      int
	Kind, Text string
}

// maxDepth is well past the deepest tree that the limits on nesting allow.
const maxDepth = 100_000

// Tree builds the file that rows list. It is an error if some node has children
// that the grammar would not give it.
func Tree(rows []Row) (*Node, error) {
	file := &Node{Kind: "file"}
	open := []*Node{file}
	for i, row := range rows {
		if row.Depth < 0 || row.Depth >= min(len(open), maxDepth) {
			return nil, fmt.Errorf("row %d of the tree cannot be at depth %d", i, row.Depth)
		}
		n := &Node{Kind: row.Kind, Text: row.Text}
		open[row.Depth].add(n)
		open = append(open[:row.Depth+1], n)
	}
	for n := range file.All() {
		if err := n.checkShape(); err != nil {
			return nil, err
		}
	}
	return file, nil
}

// Clone returns a copy of n that shares no node with it.
func (n *Node) Clone() *Node {
	c := &Node{Kind: n.Kind, Text: n.Text, Children: slices.Clone(n.Children)}
	for i, child := range c.Children {
		c.Children[i] = child.Clone()
	}
	return c
}

// All yields n and every node under it, parents first. A node's children are
// read after it is yielded, so the caller may change them.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, child := range n.Children {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}

// IsExpr reports whether n is an expression.
func (n *Node) IsExpr() bool {
	switch n.Kind {
	case "int", "float", "bool", "text", "name", "unary", "binary", "try", "call", "select", "list", "map", "new", "lambda":
		return true
	}
	return false
}

func (n *Node) isStatement() bool {
	switch n.Kind {
	case "let", "assign", "return", "fail", "if", "while", "range", "each", "check":
		return true
	}
	return n.IsExpr()
}

func node(kind, text string, children ...*Node) *Node {
	return &Node{Kind: kind, Text: text, Children: children}
}

func (n *Node) add(children ...*Node) { n.Children = append(n.Children, children...) }

// child returns child i of n, or the literal 0 in place of one that is missing.
func (n *Node) child(i int) *Node {
	if i < 0 || i >= len(n.Children) {
		return node("int", "0")
	}
	return n.Children[i]
}

func (n *Node) last() *Node { return n.child(len(n.Children) - 1) }

// find returns the first child of n that is of the given kind, or nil.
func (n *Node) find(kind string) *Node {
	for _, child := range n.Children {
		if child.Kind == kind {
			return child
		}
	}
	return nil
}
