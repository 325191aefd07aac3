// Package breed makes new programs from a corpus in any language, and learns from
// how each one fares. It runs nothing itself. Start with [NewQueue].
//
// The first programs are seeds: the corpus's small programs, and statements carved
// from all of them. A seed that the sides run to its end, and agree on, becomes a
// parent. A child is a parent with a few edits, and becomes a parent in turn if it
// also did something new. Programs on which the sides differ are parents only for
// want of others, since their children would mostly show the same difference again.
package breed

import (
	"hash/maphash"
	"math/rand/v2"
	"slices"

	"lockstep/internal/workbench/lexical"
)

// A Program is a text and its input.
type Program struct {
	Text, Input []byte
	// Origin is the index of the corpus's program that it is, or descends from.
	Origin int
}

// A Corpus is what to breed from.
type Corpus struct {
	Programs []Program
	// Habits are those of the programs, with the template for printing if there is one.
	Habits *lexical.Habits
	// KeepInput leaves each program's input as it is.
	KeepInput bool
}

// A breeder gives the same programs for the same calls, in the same order.
type breeder struct {
	Corpus
	rand *rand.Rand
	// texts and inputs are what the corpus has in each place.
	texts, inputs lexical.Phrasebook

	unsown   []int     // the origins of programs that have not been read yet
	seeds    []Program // not yet handed out
	carvings []carving // by origin
	seedTurn bool      // seeds take turns with children, so that a short campaign has both

	parents      [rankCount]pool
	moves, names records
	traits       map[trait]bool  // that some parent has
	recent       map[uint64]bool // hashes of programs
	hash         maphash.Seed
}

func newBreeder(r *rand.Rand, c Corpus) *breeder {
	return &breeder{
		Corpus:   c,
		rand:     r,
		unsown:   r.Perm(len(c.Programs)),
		carvings: make([]carving, len(c.Programs)),
		moves:    records{},
		names:    records{},
		traits:   map[trait]bool{},
		recent:   map[uint64]bool{},
		hash:     maphash.MakeSeed(),
	}
}

// A trial is a program that has been handed out.
type trial struct {
	Program
	parent *parent  // nil for a seed
	moves  []string // that made it from its parent
}

// next returns a program to try. It returns nil if there is neither a seed left
// nor any parent, which may change when it is told of those that it has given.
func (b *breeder) next() *trial {
	b.seedTurn = !b.seedTurn
	if b.seedTurn || b.parents[sound].isEmpty() {
		if seed, ok := b.nextSeed(); ok {
			return &trial{Program: seed}
		}
	}
	if !slices.ContainsFunc(b.parents[:], func(p pool) bool { return !p.isEmpty() }) {
		return nil
	}
	// A tiny corpus has only so many children, and then they are repeated.
	for tries := 8; ; tries-- {
		if t := b.childOf(b.chooseParent()); b.seemsToWork(t.Program) && b.isFresh(t.Program) || tries == 0 {
			return t
		}
	}
}

// tell says how a trial went.
func (b *breeder) tell(t *trial, o Outcome) {
	for _, name := range lexical.Borrowed(t.Text) {
		b.names.of(name).add(o)
	}
	if t.parent == nil {
		b.tellOfSeed(t.Program, o)
		return
	}
	t.parent.add(o)
	for _, move := range t.moves {
		b.moves.of(move).add(o)
	}
	r := o.rank()
	goodEnough := r == sound || r < t.parent.rank
	smallEnough := lexical.IsSmall(t.Text) || len(t.Text) <= len(t.parent.Text)
	if goodEnough && smallEnough && b.noteTraits(t.Program, o) {
		b.parents[r].add(&parent{Program: t.Program, rank: r})
	}
}

// maxRecent is how many programs are remembered, so as not to repeat them.
const maxRecent = 1 << 20

// isFresh reports whether a program has not been made lately, and notes it.
func (b *breeder) isFresh(p Program) bool {
	if len(b.recent) >= maxRecent {
		clear(b.recent)
	}
	key := maphash.Comparable(b.hash, [2]string{string(p.Text), string(p.Input)})
	fresh := !b.recent[key]
	b.recent[key] = true
	return fresh
}
