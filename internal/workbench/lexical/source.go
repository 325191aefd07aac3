package lexical

import (
	"slices"
	"strings"
)

// A source is a text as a list of lexemes, with its brackets paired.
type source struct {
	lexemes [][]byte
	// partner is, for each bracket that has one, the index of the other of its
	// pair; and for any other lexeme its own index.
	partner []int
}

func newSource(text []byte) source {
	s := source{lexemes: lexemes(text)}
	s.partner = make([]int, len(s.lexemes))
	var open []int
	for i := range s.lexemes {
		s.partner[i] = i
		switch class := s.class(i); {
		case class == opener:
			open = append(open, i)
		case class == closer && len(open) > 0:
			last := open[len(open)-1]
			s.partner[i], s.partner[last] = last, i
			open = open[:len(open)-1]
		}
	}
	return s
}

// A span is the lexemes of a source from one index up to another.
type span struct{ from, to int }

func (s source) whole() span { return span{0, len(s.lexemes)} }

// inside returns what is between the bracket at i and its partner.
func (s source) inside(i int) span { return span{i + 1, max(i+1, s.partner[i])} }

// at returns a lexeme without its blanks. A line feed stands before the first
// and after the last.
func (s source) at(i int) string {
	if i < 0 || i >= len(s.lexemes) || s.lexemes[i][0] == '\n' {
		return "\n"
	}
	return trimmed(s.lexemes[i])
}

// is reports whether a lexeme is one of some texts.
func (s source) is(i int, texts ...string) bool { return slices.Contains(texts, s.at(i)) }

func (s source) class(i int) class {
	if i < 0 || i >= len(s.lexemes) {
		return other
	}
	return classOf(s.lexemes[i])
}

// next returns the index after the lexeme at i, or after its partner if it opens brackets.
func (s source) next(i int) int { return max(i, s.partner[i]) + 1 }

// previous returns the index of the last lexeme before i that is not blank.
func (s source) previous(i int) int {
	for i--; s.at(i) == ""; i-- {
	}
	return i
}

func (s source) text(of span) string { return trimmed(join(s.lexemes[of.from:of.to])) }

// replace returns the whole text, with another in the place of a span.
func (s source) replace(old span, text string) []byte {
	replacement := []byte(text)
	if old.to > old.from {
		replacement = respell(s.lexemes[old.to-1], text)
	}
	return join(s.lexemes[:old.from], [][]byte{replacement}, s.lexemes[old.to:])
}

// split cuts a span at the separators that are outside brackets. It leaves out
// the blanks round each piece, and pieces that are empty.
func (s source) split(whole span, separators ...string) (pieces []span) {
	from := whole.from
	for i := from; i <= whole.to; i = s.next(i) {
		if i < whole.to && !s.is(i, separators...) {
			continue
		}
		if piece := s.trim(span{from, i}); piece.to > piece.from {
			pieces = append(pieces, piece)
		}
		if i == whole.to {
			break
		}
		from = i + 1
	}
	return pieces
}

func (s source) trim(p span) span {
	for p.from < p.to && s.is(p.from, "", "\n") {
		p.from++
	}
	for p.from < p.to && s.is(p.to-1, "", "\n") {
		p.to--
	}
	return p
}

// isName reports whether a lexeme is a word that is not a control word.
func (s source) isName(i int) bool { return s.class(i) == word && !isControl(s.at(i)) }

// isMember reports whether the word at i selects from something, as b does in a.b.
func (s source) isMember(i int) bool {
	return i > 0 && oneOf(".:", s.lexemes[i-1][0]) && len(s.lexemes[i-1]) == 1
}

// nameEnd returns the index after the name at i and its members, as in a.b:c.
func (s source) nameEnd(i int) int {
	for i++; s.class(i+1) == word && s.isMember(i+1); i += 2 {
	}
	return i
}

// controlWords are those with which many languages join or nest other things. They
// are never taken for the name of a variable or a function.
const controlWords = " and as break case catch do elif else elseif elsif end except finally for foreach goto if in is" +
	" not or repeat return switch then try unless until while "

func isControl(word string) bool { return strings.Contains(controlWords, " "+word+" ") }
