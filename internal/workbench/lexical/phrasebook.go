package lexical

import (
	"fmt"
	"slices"
)

// A Phrasebook holds what a corpus writes in each place, such as the second
// argument of find, or the word after "string.". [Phrasebook.Edit] makes new
// programs with it. The zero Phrasebook is empty.
type Phrasebook struct {
	phrases map[place][]phrase
	known   map[entry]bool
}

// A place is where in a program something is written, in terms that other
// programs share.
type place struct {
	kind kind
	// context is the text that decides what fits. With none, the place stands for
	// all of its kind.
	context string
}

// A kind is a kind of place.
type kind int

const (
	wordKind     kind = iota // a name
	operatorKind             // one between two operands
	numberKind
	quotedKind
	termKind // an operand: a literal, a name or brackets, with what is selected from it and passed to it
	itemKind // all that is between separators, such as an argument
)

type entry struct {
	place place
	text  string
}

// A phrase is a piece of a program.
type phrase struct {
	text string
	// needs are the names in it that mean something only in its own program.
	needs []string
}

// A slot is a span with its place.
type slot struct {
	span
	place place
}

const (
	// maxPhrase is the length in bytes of the longest phrase.
	maxPhrase = 120
	// maxPhrases is how many are kept for one place.
	maxPhrases = 1 << 14
)

// Learn adds the phrases of a program.
func (b *Phrasebook) Learn(program []byte) {
	if len(program) > maxDetailed {
		return
	}
	if b.phrases == nil {
		b.phrases = map[place][]phrase{}
		b.known = map[entry]bool{}
	}
	s := newSource(program)
	own := s.names().bound
	for _, at := range s.slots() {
		if at.to-at.from > maxPhrase {
			continue
		}
		p := phrase{text: s.text(at.span)}
		for i := at.from; i < at.to; i++ {
			if own[s.at(i)] && !s.isMember(i) && !s.isAssigned(i) {
				p.needs = append(p.needs, s.at(i))
			}
		}
		b.add(at.place, p)
		b.add(place{kind: at.place.kind}, p)
	}
}

func (b *Phrasebook) add(at place, p phrase) {
	if e := (entry{at, p.text}); !b.known[e] && len(p.text) <= maxPhrase && len(b.phrases[at]) < maxPhrases {
		b.known[e] = true
		b.phrases[at] = append(b.phrases[at], p)
	}
}

// slots returns all the spans of a source that have a place.
func (s source) slots() []slot { return s.appendSlots(nil, s.whole(), "", 0) }

// appendSlots adds those within a pair of brackets. owner is the opening one, with
// the word before it.
func (s source) appendSlots(slots []slot, within span, owner string, depth int) []slot {
	if depth > maxDepth {
		return slots
	}
	for n, item := range s.split(within, ",", ";", "|", "=", "\n") {
		context := fmt.Sprint(owner, min(n, 3))
		if owner == "" || owner == "{" || owner == "[" { // where the order says little
			context = owner + s.at(s.previous(item.from))
		}
		if s.isExpression(item) {
			slots = append(slots, slot{item, place{itemKind, context}})
		}
		termEnd := item.from
		for i := item.from; i < item.to; i = s.next(i) {
			if i >= termEnd && s.beginsTerm(i) {
				termEnd = s.termEnd(i, item.to)
				if !s.is(termEnd, "=") && !s.isName(termEnd) && !s.isName(i-1) {
					slots = append(slots, slot{span{i, termEnd}, place{termKind, context}})
				}
			}
			if s.class(i) == opener {
				slots = s.appendSlots(slots, s.inside(i), s.owner(i), depth+1)
			} else if at, ok := s.lexemePlace(i, context); ok {
				slots = append(slots, slot{span{i, i + 1}, at})
			}
		}
	}
	return slots
}

func (s source) owner(bracket int) string {
	if s.isName(bracket-1) && !s.is(bracket, "[") {
		return s.at(bracket-1) + s.at(bracket)
	}
	return s.at(bracket)
}

// lexemePlace returns the place of one lexeme, in an item with the given context.
func (s source) lexemePlace(i int, context string) (place, bool) {
	switch class := s.class(i); {
	case class == number:
		return place{numberKind, context}, true
	case class == quoted:
		return place{quotedKind, context}, true
	case class == operator && !s.is(i, ".", "|") || s.is(i, "and", "or"):
		return place{operatorKind, "between"}, s.endsTerm(i-1) && s.beginsTerm(i+1)
	case !s.isName(i) || s.isName(i+1) || s.isAssigned(i) || s.isDeclared(i):
		return place{}, false
	case s.isMember(i) && s.at(i-1) == "." && s.isName(i-2):
		return place{wordKind, s.at(i-2) + "."}, true
	case s.isMember(i) || s.is(i-1, "$", "@"):
		return place{wordKind, s.at(i - 1)}, true
	case s.is(i+1, "("):
		return place{wordKind, fmt.Sprint("called with ", len(s.split(s.inside(i+1), ",", ";")))}, true
	}
	return place{wordKind, "alone"}, s.nameEnd(i) == i+1
}

// isExpression reports whether an item seems to have a value, and no more to it
// than can be moved: it is no declaration, nor part of a longer construct.
func (s source) isExpression(item span) bool {
	for i := item.from; i < item.to; i = s.next(i) {
		unpaired := (s.class(i) == opener || s.class(i) == closer) && s.partner[i] == i
		if unpaired || s.class(i) == word && !s.is(i, "and", "or", "not") && (isControl(s.at(i)) || s.isName(i+1)) {
			return false
		}
	}
	return !s.is(item.to, "=")
}

func (s source) beginsTerm(i int) bool {
	return s.isName(i) || slices.Contains([]class{number, quoted, opener}, s.class(i)) || s.is(i, ".", "$", "@")
}

func (s source) endsTerm(i int) bool {
	return s.isName(i) || slices.Contains([]class{number, quoted, closer}, s.class(i)) || s.is(i, ".")
}

// termEnd returns the index after the term that begins at i.
func (s source) termEnd(i, limit int) int {
	if s.is(i, ".", "$", "@") && s.isName(i+1) {
		i++
	}
	for i = s.next(i); i < limit; {
		switch {
		case s.class(i+1) == word && s.isMember(i+1):
			i += 2
		case s.class(i) == opener, s.class(i) == quoted && s.isName(i-1):
			i = s.next(i)
		default:
			return i
		}
	}
	return limit
}
