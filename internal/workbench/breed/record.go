package breed

import (
	"slices"

	"lockstep/internal/workbench/lexical"
)

// A record is how some programs have fared: those with one parent, move or name.
type record struct{ sound, wasted int }

// runawayCost is how many wasted programs one that had to be stopped counts for.
const runawayCost = 50

func (r *record) add(o Outcome) {
	switch {
	case o.RanAway:
		r.wasted += runawayCost
	case o.rank() == sound:
		r.sound++
	default:
		r.wasted++
	}
}

// promise estimates the share of the next that will be sound. It begins at 1.
func (r *record) promise() float64 { return float64(r.sound+1) / float64(r.sound+r.wasted+1) }

type records map[string]*record

func (all records) of(key string) *record {
	if all[key] == nil {
		all[key] = new(record)
	}
	return all[key]
}

// seemsToWork mostly turns down a program that borrows a name with which hardly any
// has been sound: one that a harness defines, say, or that a side lacks.
func (b *breeder) seemsToWork(p Program) bool {
	chance := b.rand.Float64()
	return !slices.ContainsFunc(lexical.Borrowed(p.Text), func(name string) bool {
		return b.names[name] != nil && 3*b.names[name].promise() < chance
	})
}
