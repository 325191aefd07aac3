package lexical

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// An Edit is a text with one change.
type Edit struct {
	Text []byte
	// Move names the kind of change and its place. Edits with the same move, in any
	// text, are likely to fare alike.
	Move string
}

// An editor makes one change to a text.
type editor struct {
	source
	book *Phrasebook
	rand *rand.Rand
}

// A technique is a way to change slots of some kinds.
type technique struct {
	name   string
	weight int // how often it is drawn, against the others
	kinds  []kind
	// write returns what to put in a slot, or "" if it has nothing.
	write func(editor, slot) string
}

func techniques() []technique {
	return []technique{
		{"swap", 3, []kind{wordKind}, editor.fromSamePlace},
		{"swap", 2, []kind{numberKind, quotedKind, operatorKind}, editor.fromSamePlace},
		{"splice", 3, []kind{termKind, itemKind}, editor.fromSamePlace},
		{"stray", 2, []kind{termKind, quotedKind}, editor.fromAnyPlace},
		{"edge", 3, []kind{numberKind, quotedKind}, editor.edgeValue},
		{"kin", 1, []kind{operatorKind}, editor.relatedOperator},
		{"respell", 3, []kind{quotedKind}, editor.changeQuoted},
		{"list", 2, []kind{itemKind}, editor.lengthen},
		{"nest", 2, []kind{termKind}, editor.nest},
	}
}

func drawTechnique(r *rand.Rand) (drawn technique) {
	total := 0
	for _, t := range techniques() {
		total += t.weight
		if r.IntN(total) < t.weight {
			drawn = t
		}
	}
	return drawn
}

// Edit changes one thing in a text, mostly for something that the corpus has in
// the same place. It reports false if the change that it chose cannot be made.
func (b *Phrasebook) Edit(r *rand.Rand, text []byte) (Edit, bool) {
	if len(text) > maxDetailed {
		return Edit{}, false
	}
	t := drawTechnique(r)
	e := editor{source: newSource(text), book: b, rand: r}
	fitting := slices.DeleteFunc(e.slots(), func(at slot) bool { return !slices.Contains(t.kinds, at.place.kind) })
	if len(fitting) == 0 {
		return Edit{}, false
	}
	at := pick(r, fitting)
	old := e.text(at.span)
	written := t.write(e, at)
	move := fmt.Sprint(t.name, " ", at.place)
	if at.place.kind == wordKind {
		move += old
	}
	return Edit{e.replace(at.span, written), move}, written != "" && written != old
}

func (e editor) fromSamePlace(at slot) string { return e.phrase(at.place) }
func (e editor) fromAnyPlace(at slot) string  { return e.phrase(place{kind: at.place.kind}) }

// phrase returns one that the corpus has in a place, and whose names the text has too.
func (e editor) phrase(at place) string {
	phrases := e.book.phrases[at]
	lacks := func(name string) bool {
		return !slices.ContainsFunc(e.lexemes, func(l []byte) bool { return trimmed(l) == name })
	}
	for range min(len(phrases), 8) {
		if p := pick(e.rand, phrases); !slices.ContainsFunc(p.needs, lacks) {
			return p.text
		}
	}
	return ""
}

// edgeValue returns a literal near a limit: of a representation, or of the text's
// own number. What it writes is a literal in JSON too, so it suits input.
func (e editor) edgeValue(at slot) string {
	old := e.at(at.from)
	if at.place.kind == quotedKind {
		return old[:1] + pick(e.rand, edgeTexts) + old[:1]
	}
	value := strings.Trim(pick(e.rand, edgeNumbers), "()")
	if e.rand.IntN(2) == 0 || value == "010" {
		value = pick(e.rand, []string{"0", "1", "-1", "2", "-2", "-" + old, old + "0", old + ".5"})
	}
	if value[0] == '-' && e.class(at.from-1) == operator {
		return "(" + value + ")"
	}
	return value
}

// relatedOperator returns another of an operator's family, which the corpus may lack.
func (e editor) relatedOperator(at slot) string {
	for _, family := range families {
		if e.is(at.from, family...) {
			return pick(e.rand, family)
		}
	}
	return ""
}

// quotedPiece matches what is changed as one in a quoted text: an escape, a
// directive of a format or pattern, or a character.
var quotedPiece = regexp.MustCompile(`(?s)\\(?:u[[:xdigit:]]{4}|\d{1,3}|.)|%[A-Za-z]|.`)

// changeQuoted changes a few pieces of a quoted text, with those of another that
// the corpus has in the same place.
func (e editor) changeQuoted(at slot) string {
	old := e.at(at.from)
	quote := old[:1]
	pieces := quotedPiece.FindAllString(old[1:len(old)-1], -1)
	from := e.rand.IntN(len(pieces) + 1)
	to := min(len(pieces), from+e.rand.IntN(3))
	var graft []string
	switch donor := e.phrase(at.place); {
	case e.rand.IntN(3) == 0 || len(donor) <= 2:
		// One letter or sign for another makes directives that the corpus lacks.
		graft = []string{string(rune(' ' + e.rand.IntN('~'-' '+1)))}
		if from < to && pieces[from][0] == '%' {
			graft[0] = "%" + graft[0]
		}
	case e.rand.IntN(5) > 0:
		graft = quotedPiece.FindAllString(donor[1:len(donor)-1], -1)
		graft = graft[e.rand.IntN(len(graft)):]
		graft = graft[:min(len(graft), 1+e.rand.IntN(4))]
	}
	written := quote + strings.Join(slices.Replace(pieces, from, to, graft...), "") + quote
	if len(lexemes([]byte(written))) > 1 { // a stray quote or backslash
		return ""
	}
	return written
}

// lengthen puts another item after one, with a separator that is beside it already.
func (e editor) lengthen(at slot) string {
	separator := ","
	for _, i := range []int{e.previous(at.from), at.to} {
		if e.is(i, "|", "\n") {
			separator = e.at(i)
		}
	}
	added := e.phrase(pick(e.rand, []place{at.place, {kind: termKind}, {kind: numberKind}}))
	if added == "" {
		return ""
	}
	return e.text(at.span) + separator + " " + added
}

// nest makes a term a part of one of the corpus's, in the place of a part of that.
func (e editor) nest(at slot) string {
	outer := newSource([]byte(e.phrase(pick(e.rand, []place{at.place, {kind: termKind}, {kind: itemKind}}))))
	holes := slices.DeleteFunc(outer.slots(), func(hole slot) bool { return hole.place.kind != termKind || hole.span == outer.whole() })
	if len(holes) == 0 {
		return ""
	}
	return string(outer.replace(pick(e.rand, holes).span, e.text(at.span)))
}
