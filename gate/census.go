package gate

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"math/bits"
	"slices"
)

// A programKey tells one program from another.
type programKey uint64

func keyOf[R any](c *Case[R]) programKey {
	h := sha256.New()
	for _, f := range append([]File{{Data: c.Program}}, c.Files...) {
		if !f.Support && (f.Name == "" || !slices.Equal(f.Data, c.Program)) {
			fmt.Fprintf(h, "%q %d %s", f.Name, len(f.Data), f.Data)
		}
	}
	return programKey(binary.BigEndian.Uint64(h.Sum(nil)))
}

// maxCensus is how many programs a census remembers.
const maxCensus = 1 << 16

// A census counts distinct programs in bounded memory. It is exact until it is
// full. Each time that it is, it forgets half of all possible keys, and counts
// each of the rest double.
type census struct {
	halvings int
	programs map[programKey]program
}

type program struct {
	ending    Ending // of the first case that ran it
	ownBudget bool   // in any case
}

func (c *census) keeps(key programKey) bool { return bits.TrailingZeros64(uint64(key)) >= c.halvings }

func (c *census) add(key programKey, ending Ending, ownBudget bool) {
	if !c.keeps(key) {
		return
	}
	if first, seen := c.programs[key]; seen {
		ending = first.ending
		ownBudget = ownBudget || first.ownBudget
	}
	c.programs[key] = program{ending, ownBudget}
	if len(c.programs) > maxCensus {
		c.halvings++
		maps.DeleteFunc(c.programs, func(key programKey, _ program) bool { return !c.keeps(key) })
	}
}

func (c *census) count() Programs {
	var ended [Refused + 1]int
	p := Programs{Estimated: c.halvings > 0}
	weight := 1 << c.halvings
	for _, program := range c.programs {
		ended[program.ending] += weight
		p.Distinct += weight
		if program.ownBudget {
			p.OwnBudget += weight
		}
	}
	p.OK = ended[Finished]
	p.Stopped = ended[Failed] + ended[Limited]
	p.AtLimit = ended[Limited]
	p.Refused = ended[Refused]
	p.Unsettled = ended[Unsettled]
	return p
}

func (p *Programs) merge(other Programs) {
	p.Distinct += other.Distinct
	p.OK += other.OK
	p.Stopped += other.Stopped
	p.AtLimit += other.AtLimit
	p.Refused += other.Refused
	p.Unsettled += other.Unsettled
	p.OwnBudget += other.OwnBudget
	p.Estimated = p.Estimated || other.Estimated
}
