package breed

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"

	"lockstep/internal/workbench/lexical"
)

// A parent is a program to make children of, with the record of those so far.
type parent struct {
	Program
	record
	rank rank
}

// A pool holds the parents of one rank, under each name that they use.
type pool struct {
	names  []string
	byName map[string][]*parent
}

func (p *pool) isEmpty() bool { return len(p.names) == 0 }

func (p *pool) add(added *parent) {
	if p.byName == nil {
		p.byName = map[string][]*parent{}
	}
	for _, name := range namesOf(added.Program) {
		if p.byName[name] == nil {
			p.names = append(p.names, name)
		}
		p.byName[name] = append(p.byName[name], added)
	}
}

// choose draws a name and then a parent, so that what the corpus tests once gets
// as many children as what it tests a hundred times.
func (p *pool) choose(r *rand.Rand) *parent {
	return pick(r, p.byName[pick(r, p.names)])
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

// chooseParent draws from the best rank that has any, and now and then from the
// dull. It favours the short, and those whose children have been sound.
func (b *breeder) chooseParent() *parent {
	from := sound
	if b.rand.IntN(32) == 0 && !b.parents[dull].isEmpty() {
		from = dull
	}
	for b.parents[from].isEmpty() {
		from++
	}
	worth := func(p *parent) float64 { return p.promise() / float64(100+len(p.Text)) }
	best := b.parents[from].choose(b.rand)
	for range 2 {
		if rival := b.parents[from].choose(b.rand); worth(rival) > worth(best) {
			best = rival
		}
	}
	return best
}

// childOf returns a parent with one edit, or sometimes two. Of those with three, half fail.
func (b *breeder) childOf(p *parent) *trial {
	t := &trial{Program: p.Program, parent: p}
	edits := 1
	if b.rand.IntN(5) == 0 {
		edits = 2
	}
	// An edit may find nothing to change, or be turned down, so more are tried.
	for tries := 24; len(t.moves) < edits && tries > 0; tries-- {
		text := &t.Text
		edit := b.editText
		if len(t.Input) > 0 && !b.KeepInput && b.rand.IntN(3) == 0 {
			text = &t.Input
			edit = b.editInput
		}
		e, ok := edit(*text)
		if !ok || bytes.Equal(e.Text, *text) {
			continue
		}
		// Where every move has fared badly, one must do all the same.
		lastChance := tries < 10 && len(t.moves) == 0
		if promise := b.moves.of(e.Move).promise(); b.rand.Float64() < promise*promise || lastChance {
			*text = e.Text
			t.moves = append(t.moves, e.Move)
		}
	}
	return t
}

func (b *breeder) editText(text []byte) (lexical.Edit, bool) {
	if b.rand.IntN(10) > 0 {
		return b.texts.Edit(b.rand, text)
	}
	m := lexical.Mutator{Rand: b.rand, Donor: b.chooseParent().Text}
	return lexical.Edit{Text: m.Mutate(text), Move: "blind"}, true
}

// editInput keeps JSON well formed, since two parsers seldom refuse the rest alike.
func (b *breeder) editInput(input []byte) (e lexical.Edit, ok bool) {
	switch {
	case b.rand.IntN(5) == 0:
		e, ok = lexical.Edit{Text: pick(b.rand, b.Programs).Input, Move: "another"}, true
	case bytes.ContainsAny(input, `[{"`) || json.Valid(input):
		e, ok = b.inputs.Edit(b.rand, input)
	default:
		e, ok = lexical.Edit{Text: lexical.Mutator{Rand: b.rand}.MutateInput(input), Move: "blind"}, true
	}
	e.Move = "input: " + e.Move
	return e, ok && (json.Valid(e.Text) || !json.Valid(input))
}
