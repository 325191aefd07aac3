package lexical

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
)

// A Mutator makes small changes to programs. Most keep the syntax: a lexeme is
// replaced by another of its class, and a statement or a pair of brackets by another.
type Mutator struct {
	Rand *rand.Rand
	// Donor is a program of the same language, to take pieces from.
	Donor []byte
}

// Values near the limits of common representations.
var (
	edgeNumbers = strings.Fields(`0 1 2 3 10 0.0 0.1 0.5 1.5 255 256 65536 2147483647 2147483648 4294967296
		9007199254740993 9223372036854775807 9223372036854775808 1e6 1e15 1e100 1e308 1e-7 010 (-1) (-0.5) (-2147483649)`)
	edgeTexts = []string{"", " ", "a", "A", "0", "-0", "010", "0x1A", "1e3", " 1 ", ".5", "+1", "inf", "nan", "é", "ß", "😀", `\n`, `\t`, `\\`, "%", "%d", "%5s", ".", "a,b"}
	// An operator is replaced by another of its family.
	families = [][]string{{"+", "-", "*", "/", "%"}, {"<", "<=", "==", ">=", ">"}, {"+=", "-=", "*=", "/="}, {"&&", "||"}}
)

// Mutate returns program with from one to three changes.
func (m Mutator) Mutate(program []byte) []byte {
	edits := []func([]byte) []byte{m.changeLexeme, m.changeLexeme, m.changeLexeme, m.changeLexeme, m.graftBrackets, m.changeLine}
	if len(m.Donor) > maxDetailed {
		m.Donor = nil
	}
	if len(program) > maxDetailed {
		return m.MutateInput(program)
	}
	changes := 1 + m.Rand.IntN(2)*m.Rand.IntN(3)
	// An edit may find nothing to change, so more are tried than are needed.
	for tries := 20; changes > 0 && tries > 0; tries-- {
		if next := pick(m.Rand, edits)(program); !bytes.Equal(next, program) {
			program = next
			changes--
		}
	}
	return program
}

// MutateInput returns text that has no syntax with one line dropped, doubled, or
// changed in one token.
func (m Mutator) MutateInput(text []byte) []byte {
	all := lines(text)
	if len(all) == 0 {
		return []byte(pick(m.Rand, edgeTexts) + "\n")
	}
	i := m.Rand.IntN(len(all))
	switch m.Rand.IntN(6) {
	case 0:
		all[i] = nil
	case 1:
		all[i] = bytes.Repeat(all[i], 2)
	default:
		pieces := tokens(all[i])
		pieces[m.Rand.IntN(len(pieces))] = []byte(strings.Trim(pick(m.Rand, slices.Concat(edgeNumbers, edgeTexts)), "()"))
		all[i] = join(pieces)
	}
	return join(all)
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

// changeLexeme changes a number, a quoted text, an operator or a word.
func (m Mutator) changeLexeme(program []byte) []byte {
	all := lexemes(program)
	wanted := pick(m.Rand, []class{number, number, number, quoted, quoted, operator, operator, word})
	places := indexes(all, wanted)
	if len(places) == 0 {
		return program
	}
	i := pick(m.Rand, places)
	old := trimmed(all[i])
	family := slices.IndexFunc(families, func(family []string) bool { return slices.Contains(family, old) })
	borrow := m.Rand.IntN(4) == 0
	switch {
	case wanted == number && !borrow:
		all[i] = respell(all[i], pick(m.Rand, edgeNumbers))
	case wanted == quoted && !borrow:
		all[i] = respell(all[i], old[:1]+pick(m.Rand, edgeTexts)+old[:1])
	case family >= 0 && !borrow:
		all[i] = respell(all[i], pick(m.Rand, families[family]))
	default:
		pool := slices.Concat(all, lexemes(m.Donor))
		all[i] = respell(all[i], trimmed(pool[pick(m.Rand, indexes(pool, wanted))]))
	}
	return join(all)
}

func indexes(lexemes [][]byte, wanted class) (found []int) {
	for i, l := range lexemes {
		if classOf(l) == wanted {
			found = append(found, i)
		}
	}
	return found
}

// graftBrackets replaces the contents of a pair of brackets with those of one of
// the donor's pairs of the same kind.
func (m Mutator) graftBrackets(program []byte) []byte {
	root := byBrackets(program)
	pairs := root.collect(func(p *part) bool { return p.head != nil && p.tail != nil })
	if len(pairs) == 0 {
		return program
	}
	at := pick(m.Rand, pairs)
	if grafts := byBrackets(m.Donor).collect(func(p *part) bool { return p.head != nil && p.head[0] == at.head[0] }); len(grafts) > 0 {
		at.inside = pick(m.Rand, grafts).inside
	}
	return root.appendTo(nil)
}

// changeLine drops, doubles or moves a line with its block, or adds one of the donor's.
func (m Mutator) changeLine(program []byte) []byte {
	root := byIndentation(program)
	blocks := root.collect(func(p *part) bool { return len(p.inside) > 0 })
	if len(blocks) == 0 {
		return program
	}
	block := pick(m.Rand, blocks)
	all := block.inside
	i, j := m.Rand.IntN(len(all)), m.Rand.IntN(len(all))
	switch m.Rand.IntN(4) {
	case 0:
		block.inside = slices.Delete(all, i, i+1)
	case 1:
		block.inside = slices.Insert(all, j, all[i])
	case 2:
		all[i], all[j] = all[j], all[i]
	default:
		alike := func(p *part) bool { return p.head != nil && indent(p.head) == indent(all[i].head) }
		if grafts := byIndentation(m.Donor).collect(alike); len(grafts) > 0 {
			block.inside = slices.Insert(all, i, pick(m.Rand, grafts))
		}
	}
	return root.appendTo(nil)
}

// collect returns the parts, among p and all inside it, that are wanted.
func (p *part) collect(wanted func(*part) bool) (found []*part) {
	if wanted(p) {
		found = append(found, p)
	}
	for _, inner := range p.inside {
		found = append(found, inner.collect(wanted)...)
	}
	return found
}
