package reducer

import (
	"bytes"
	"cmp"
	"slices"

	"lockstep/internal/sabline/gen"
	"lockstep/internal/workbench/lexical"
)

// A pruning is the structural reduction of one source file.
//
// It knows no types. It makes every edit that could leave a valid program, and
// one that does not simply loses the difference.
type pruning struct {
	*reduction
	name string
	file *gen.Node
	text []byte // the file's text, which every gain makes smaller

	repeats map[*gen.Node]bool
}

// shrinkProgram reduces a source file by its syntax. It reports false if that
// cannot be done: the file does not parse, or the difference lies in its layout.
func (w *reduction) shrinkProgram(name string) bool {
	source := *dataOf(w.input, name)
	file := w.parse(w.ctx, source)
	if file == nil {
		return false
	}
	p := &pruning{reduction: w, name: name, file: file, text: []byte(gen.Print(file))}
	if !bytes.Equal(p.text, source) && !w.tryText(name, p.text) {
		return false
	}
	// The edits that take most go first, and the finer ones wait until they are spent.
	for _, edit := range []func(*gen.Node) bool{p.thinChildren, p.unwrap, p.inline, p.dropPart, p.simplify} {
		if p.everywhere(edit) {
			break
		}
	}
	return true
}

// everywhere makes an edit at each node in turn, parents first, and reports whether any
// gained. It passes over repeats.
func (p *pruning) everywhere(edit func(*gen.Node) bool) (gained bool) {
	p.repeats = findRepeats(p.file)
	var visit func(n *gen.Node)
	visit = func(n *gen.Node) {
		if p.repeats[n] || p.Exhausted() {
			return
		}
		gained = edit(n) || gained
		for _, child := range n.Children {
			visit(child)
		}
	}
	visit(p.file)
	return gained
}

// attempt changes the tree, and undoes that unless the text is smaller and the
// difference stays. change may touch only the nodes that are in the tree.
func (p *pruning) attempt(change func()) bool {
	type saved struct {
		at   *gen.Node
		node gen.Node
	}
	var before []saved
	for n := range p.file.All() {
		before = append(before, saved{n, *n})
		n.Children = slices.Clone(n.Children) // a walk may be under way in the old ones
	}
	change()
	if text := []byte(gen.Print(p.file)); smaller(text, p.text) && p.tryText(p.name, text) {
		p.text = text
		return true
	}
	for _, s := range before {
		*s.at = s.node
	}
	return false
}

func smaller(a, b []byte) bool {
	return cmp.Or(bytes.Count(a, []byte("\n"))-bytes.Count(b, []byte("\n")), len(a)-len(b), bytes.Compare(a, b)) < 0
}

func (p *pruning) replace(n, with *gen.Node) bool { return p.attempt(func() { *n = *with.Clone() }) }

func (p *pruning) setChildren(n *gen.Node, children []*gen.Node) bool {
	return p.attempt(func() { n.Children = children })
}

// thinChildren takes out declarations, statements, items, entries and clauses.
func (p *pruning) thinChildren(n *gen.Node) bool {
	before := len(n.Children)
	keep := func(rest []*gen.Node) bool { return p.setChildren(n, rest) }
	switch n.Kind {
	case "file", "block", "list", "call":
		p.thinAround(slices.Collect(slices.Chunk(n.Children, 1)), keep)
	case "map":
		p.thinAround(slices.Collect(slices.Chunk(n.Children, 2)), keep)
	default:
		for i := len(n.Children) - 1; i >= 0; i-- {
			if isOptional(n, i) {
				p.setChildren(n, slices.Concat(n.Children[:i], n.Children[i+1:]))
			}
		}
	}
	return len(n.Children) < before
}

func isOptional(parent *gen.Node, i int) bool {
	switch parent.Children[i].Kind {
	case "uses", "any", "fallible", "requires", "ensures", "invariant":
		return true
	case "type":
		return parent.Kind == "let" || parent.Kind == "fn"
	}
	return parent.Kind == "if" && i == 2
}

// unwrap puts in the place of each statement something that was inside it: a
// block's statements, or one expression, printed.
func (p *pruning) unwrap(block *gen.Node) (gained bool) {
	if block.Kind != "block" {
		return false
	}
	for i := len(block.Children) - 1; i >= 0; i-- {
		if p.repeats[block.Children[i]] {
			continue
		}
		for _, with := range insides(block.Children[i]) {
			if p.setChildren(block, slices.Concat(block.Children[:i], with, block.Children[i+1:])) {
				gained = true
				break
			}
		}
	}
	return gained
}

func node(kind, text string, children ...*gen.Node) *gen.Node {
	return &gen.Node{Kind: kind, Text: text, Children: children}
}

// maxInsides bounds the candidates for one statement or expression, so that a
// large one does not cost the square of its size.
const maxInsides = 12

// insides returns the lists of statements that might do what statement does.
func insides(statement *gen.Node) (lists [][]*gen.Node) {
	parts := statement.Children
	last := len(parts) - 1
	switch statement.Kind {
	case "range": // its first turn
		lists = append(lists, append([]*gen.Node{node("let", statement.Text, parts[0])}, parts[last].Children...))
	case "each":
		first := node("call", "get", parts[1], node("int", "0"))
		lists = append(lists, append([]*gen.Node{node("let", statement.Text, first)}, parts[last].Children...))
	case "check":
		parts = slices.Concat(parts[1].Children, parts[2].Children)
	}
	for _, part := range parts {
		if part.Kind == "block" {
			lists = append(lists, part.Children)
		}
	}
	for _, e := range expressionsIn(statement) {
		lists = append(lists, []*gen.Node{node("call", "print", e)})
	}
	return lists
}

// expressionsIn returns the first few expressions below n, outermost first.
func expressionsIn(n *gen.Node) (found []*gen.Node) {
	for level := n.Children; len(level) > 0 && len(found) < maxInsides; {
		var next []*gen.Node
		for _, child := range level {
			next = append(next, child.Children...)
			if child.IsExpr() {
				found = append(found, child)
			}
		}
		level = next
	}
	return found[:min(len(found), maxInsides)]
}

// plainValues are what an expression is tried as.
var plainValues = []*gen.Node{
	node("int", "0"), node("int", "1"), node("int", "2"), node("unary", "-", node("int", "1")),
	node("text", ""), node("text", "a"), node("bool", "true"), node("bool", "false"),
	node("float", "0.0"), node("float", "1.0"), node("list", "", node("int", "0")),
}

func isLiteral(n *gen.Node) bool {
	if n.Kind == "unary" && n.Text == "-" {
		n = n.Children[0]
	}
	return slices.Contains([]string{"int", "float", "bool", "text"}, n.Kind)
}

// simplify puts in the place of an expression a plain value, or a part of itself.
func (p *pruning) simplify(n *gen.Node) bool {
	if !n.IsExpr() {
		return false
	}
	for _, with := range slices.Concat(plainValues, expressionsIn(n)) {
		if (!isLiteral(n) || with.Kind == n.Kind || n.Kind == "unary") && p.replace(n, with) {
			return true
		}
	}
	if n.Kind != "text" {
		return false
	}
	was := n.Text
	keep := func(rest []rune) bool { return p.replace(n, node("text", string(rest))) }
	if characters := []rune(was); len(characters) >= fewestRepeats && len(trim(characters, keep)) >= fewestRepeats {
		return n.Text != was
	}
	lexical.Thin([]rune(n.Text), keep, p.Exhausted)
	return n.Text != was
}
