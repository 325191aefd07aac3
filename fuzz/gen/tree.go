package gen

// A Node is a piece of syntax. Kinds, texts and the order of children are those
// of the parse op in docs/protocol.md. The root, of kind "file", holds the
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
