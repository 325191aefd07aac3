package breed

import (
	"bytes"

	"lockstep/internal/workbench/lexical"
)

// A carving is the state of the seeds of one of the corpus's programs.
type carving struct {
	untold int // how many have yet to be run
	// enough says that there is no call to try the program whole: that is one of the
	// seeds already, or one of them is sound.
	enough bool
}

// maxSown is about how many bytes of the corpus are read at a time, so that a large
// one does not hold up the first case.
const maxSown = 1 << 20

// nextSeed returns a seed that is worth trying, if any is left.
func (b *breeder) nextSeed() (Program, bool) {
	for len(b.seeds)+len(b.unsown) > 0 {
		if len(b.seeds) == 0 {
			b.sowSome()
			continue
		}
		seed := b.seeds[len(b.seeds)-1]
		b.seeds = b.seeds[:len(b.seeds)-1]
		if b.parents[sound].isEmpty() || b.seemsToWork(seed) {
			return seed, true
		}
		b.tellOfSeed(seed, Outcome{})
	}
	return Program{}, false
}

func (b *breeder) sowSome() {
	for size := 0; size < maxSown && len(b.unsown) > 0; b.unsown = b.unsown[1:] {
		p := b.Programs[b.unsown[0]]
		size += len(p.Text) + len(p.Input)
		b.sow(p)
	}
	b.rand.Shuffle(len(b.seeds), func(i, j int) { b.seeds[i], b.seeds[j] = b.seeds[j], b.seeds[i] })
}

// sow learns the phrases of one of the corpus's programs, and adds its seeds.
func (b *breeder) sow(p Program) {
	revealed := b.Habits.Reveal(p.Text)
	b.texts.Learn(revealed)
	b.inputs.Learn(p.Input)

	c := &b.carvings[p.Origin]
	var texts [][]byte
	for _, text := range b.Habits.Carve(revealed) {
		if !bytes.Equal(bytes.TrimSpace(text), bytes.TrimSpace(p.Text)) {
			texts = append(texts, text)
		}
	}
	if len(texts) == 0 || lexical.IsSmall(p.Text) {
		whole := p.Text
		if b.Habits.Print != "" { // or else each fault would be found again, as a failed assertion
			whole = revealed
		}
		texts = append(texts, whole)
		c.enough = true
	}
	for _, text := range texts {
		if seed := (Program{text, p.Input, p.Origin}); b.isFresh(seed) {
			b.seeds = append(b.seeds, seed)
			c.untold++
		}
	}
}

func (b *breeder) tellOfSeed(seed Program, o Outcome) {
	r := o.rank()
	if r != unfit {
		b.noteTraits(seed, o)
		b.parents[r].add(&parent{Program: seed, rank: r})
	}
	c := &b.carvings[seed.Origin]
	c.untold--
	c.enough = c.enough || r == sound
	if c.untold == 0 && !c.enough { // its statements do not work apart
		c.enough = true
		b.seeds = append(b.seeds, b.Programs[seed.Origin])
	}
}
