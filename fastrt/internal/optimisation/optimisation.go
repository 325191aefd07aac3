// Package optimisation names what the runtime does only for speed. Each can be
// turned off, and a run then goes the same way, more slowly.
package optimisation

import (
	"maps"
	"slices"

	"lockstep/protocol"
)

// A Set is any number of optimisations.
type Set uint16

// The optimisations. docs/sabline/fastrt.md describes each.
const (
	Batches Set = 1 << iota
	Caches
	CompactFrames
	Hashing
	Inlining
	InPlace
	Memos
	NestedUpdates
	SpareCapacity
	Superinstructions
	Takeovers
	TextOffsets
	Unpacking

	All = ^Set(0)
)

var byName = map[string]Set{
	"batches":           Batches,
	"caches":            Caches,
	"compact-frames":    CompactFrames,
	"hashing":           Hashing,
	"in-place":          InPlace,
	"inlining":          Inlining,
	"memos":             Memos,
	"nested-updates":    NestedUpdates,
	"spare-capacity":    SpareCapacity,
	"superinstructions": Superinstructions,
	"takeovers":         Takeovers,
	"text-offsets":      TextOffsets,
	"unpacking":         Unpacking,
}

// Names returns the names of the optimisations, sorted.
func Names() []string { return slices.Sorted(maps.Keys(byName)) }

// Named returns the set that a request's "without" names.
func Named(names []string) (set Set) {
	if slices.Contains(names, protocol.AllOptimisations) {
		return All
	}
	for _, name := range names {
		set |= byName[name]
	}
	return set
}

// Has reports whether s includes o.
func (s Set) Has(o Set) bool { return s&o != 0 }
