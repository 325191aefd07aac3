package breed

import (
	"bytes"
	"regexp"
	"slices"

	"lockstep/internal/workbench/lexical"
)

// An Outcome is what the sides made of a program. The zero Outcome is that of one
// that was discarded without being run.
type Outcome struct {
	// Outputs are what each side that answered wrote to standard output.
	Outputs [][]byte
	// Finished says that some side ran it to its end.
	Finished bool
	// Differed says that there was a finding, whether or not it is accepted.
	Differed bool
	// RanAway says that some side had to be stopped.
	RanAway bool
	// Covered names the blocks of their own code that the sides ran, if they say.
	Covered []uint64
}

func (o Outcome) wrote() bool {
	return slices.ContainsFunc(o.Outputs, func(text []byte) bool { return len(text) > 0 })
}

// A rank says how good a parent a program is, the best first.
type rank int

const (
	sound    rank = iota // the sides agree, finish, and write something
	dull                 // they agree, but fail or write nothing
	disputed             // they differ
	unfit                // no side can run it, or one cannot finish it in time

	rankCount = unfit // how many ranks have parents
)

func (o Outcome) rank() rank {
	switch {
	case o.RanAway || !o.Finished && !o.wrote():
		return unfit
	case o.Differed:
		return disputed
	case o.Finished && o.wrote():
		return sound
	}
	return dull
}

// A trait is something that a program can be the first to do: to run a block of a
// side's code, or to use a name and make a side write something of some shape.
type trait struct {
	block       uint64
	side        int
	name, shape string
}

// noteTraits notes those of a new parent, and reports whether any is the first of its kind.
func (b *breeder) noteTraits(p Program, o Outcome) bool {
	known := len(b.traits)
	for _, block := range o.Covered {
		b.traits[trait{block: block}] = true
	}
	if len(b.traits) < maxTraits {
		for _, name := range namesOf(p) {
			for side, output := range o.Outputs {
				b.traits[trait{side: side, name: name, shape: shapeOf(output)}] = true
			}
		}
	}
	return len(b.traits) > known
}

// maxTraits bounds the memory of a long campaign. Past it, only new coverage is kept.
const maxTraits = 1 << 18

// namesOf returns the library's names that a program uses, or else an empty one.
func namesOf(p Program) []string {
	if names := lexical.Borrowed(p.Text); len(names) > 0 {
		return names
	}
	return []string{""}
}

var (
	digits  = regexp.MustCompile(`[1-9]\d*`)
	letters = regexp.MustCompile(`[A-Za-z]+`)
	unusual = regexp.MustCompile(`[^\t -~]+`)
)

// maxShape is how many bytes of a line tell its shape.
const maxShape = 6

// shapeOf returns how the last line of an output begins, with a mark for each number,
// word, and run of bytes that are not printable ASCII.
func shapeOf(output []byte) string {
	output = bytes.TrimSuffix(output, []byte("\n"))
	line := output[bytes.LastIndexByte(output, '\n')+1:]
	line = line[:min(len(line), 256)]
	line = digits.ReplaceAll(line, []byte("9"))
	line = letters.ReplaceAll(line, []byte("a"))
	line = unusual.ReplaceAll(line, []byte("?"))
	return string(line[:min(len(line), maxShape)])
}
