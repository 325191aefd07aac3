package lexical

import (
	"bytes"
	"regexp"
)

// A part is a piece of text that may be taken out whole: its head, the parts
// inside it, and its tail.
type part struct {
	head   []byte
	inside []*part
	tail   []byte
	// statement says that the parts inside are the lexemes of one statement. The
	// head is its indentation, and the tail is what ends it.
	statement bool
}

// maxDepth is how deeply parts nest. Anything deeper is not nested further.
const maxDepth = 100

func (p *part) appendTo(text []byte) []byte {
	text = append(text, p.head...)
	for _, inner := range p.inside {
		text = inner.appendTo(text)
	}
	return append(text, p.tail...)
}

// unwrapped returns the parts inside p, indented as p is.
func (p *part) unwrapped() []*part {
	return outdented(p.inside, max(0, indent(p.inside[0].head)-indent(p.head)))
}

func outdented(parts []*part, by int) (moved []*part) {
	outdent := func(line []byte) []byte { return line[min(by, indent(line)):] }
	for _, p := range parts {
		moved = append(moved, &part{head: outdent(p.head), inside: outdented(p.inside, by), tail: outdent(p.tail), statement: p.statement})
	}
	return moved
}

func indent(line []byte) int { return len(line) - len(bytes.TrimLeft(line, " \t")) }

// blockEnd matches a line that does nothing but end a block.
var blockEnd = regexp.MustCompile(`^\s*(?:[)\]}]|end\w*|fi|done|esac|until .*)[\s)\]};,]*$`)

// byIndentation outlines text: inside a line are those after it that are
// indented further.
func byIndentation(text []byte) *part {
	root := new(part)
	open := []*part{root}
	for line := range bytes.Lines(text) {
		blank := len(bytes.TrimSpace(line)) == 0
		var sibling *part
		for !blank && len(open) > 1 && indent(open[len(open)-1].head) >= indent(line) {
			sibling, open = open[len(open)-1], open[:len(open)-1]
		}
		if sibling != nil && indent(sibling.head) == indent(line) && blockEnd.Match(line) {
			sibling.tail = line
			continue
		}
		p, parent := &part{head: line}, open[len(open)-1]
		parent.inside = append(parent.inside, p)
		if !blank && len(open) < maxDepth {
			open = append(open, p)
		}
	}
	return root
}

// byBrackets outlines text: inside a pair of brackets are statements, and inside
// those are lexemes and pairs of brackets.
func byBrackets(text []byte) *part {
	root := new(part)
	root.fill(lexemes(text), 0)
	return root
}

// fill takes lexemes into p up to its closing bracket, and returns the rest.
func (p *part) fill(rest [][]byte, depth int) [][]byte {
	var statement *part
	for len(rest) > 0 {
		item := &part{head: rest[0]}
		rest = rest[1:]
		switch classOf(item.head) {
		case closer:
			if depth > 0 {
				p.tail = item.head
				return rest
			}
		case opener:
			if depth < maxDepth {
				rest = item.fill(rest, depth+1)
			}
		}
		if statement == nil {
			statement = &part{statement: true}
			p.inside = append(p.inside, statement)
			if oneOf(" \t", item.head[0]) { // indentation, which the other outline needs
				statement.head = item.head
				continue
			}
		}
		if oneOf(";\n", item.head[0]) {
			statement.tail = item.head
			statement = nil
		} else {
			statement.inside = append(statement.inside, item)
		}
	}
	return nil
}
