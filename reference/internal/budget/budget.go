// Package budget says what a run may do: which effects it may have, on what,
// and how often. Call [Parse].
//
// A budget is a list of grants and a list of counts, and every question about
// it is a loop over one of them. Nothing is indexed, so that each rule of the
// specification can be read here as it is worded. The price is that to compare
// two budgets, or to meet them, takes the product of their lengths.
package budget

import (
	"cmp"
	"errors"
	"math/big"
	"slices"
	"strings"

	"lockstep/lang"
	"lockstep/reference/internal/lexical"
	"lockstep/reference/internal/realpath"
)

// effects holds every effect, sorted.
var effects = []string{"clock", "declassify", "env", "ffi", "fs", "io", "net", "rand", "tool"}

// IsEffect reports whether name is an effect.
func IsEffect(name string) bool { return slices.Contains(effects, name) }

// A Budget is what a run may do. It never changes.
type Budget struct {
	grants []Grant // in the order of the canonical text
	counts []count // as written, so there may be several of one thing
}

// A count limits the operations of fs, net or tool, or the calls of one tool.
type count struct {
	of    Grant // a [Plain] or a [Tool] grant
	limit *big.Int
}

// newBudget returns the budget that some grants and counts add up to.
func newBudget(grants []Grant, counts []count) *Budget {
	given := &Budget{grants: grants}
	b := new(Budget)
	for _, effect := range effects {
		b.grants = append(b.grants, given.addUp(effect)...)
	}
	for _, c := range counts {
		granted := b.Grants(c.of.Effect) && (c.of.isPlain() || b.GrantsTool(c.of.Tool))
		if granted {
			b.counts = append(b.counts, c)
		}
	}
	return b
}

// addUp returns the grants of an effect that no wider one absorbs, in canonical order.
func (b *Budget) addUp(effect string) []Grant {
	if b.has(Plain(effect)) {
		return []Grant{Plain(effect)}
	}
	grants := b.grantsOf(effect)
	if effect == "fs" || effect == "net" {
		return grants // which keep their order and their repeats
	}
	grants = slices.DeleteFunc(grants, func(g Grant) bool { return g.Argument != "" && b.has(Tool(g.Tool)) })
	slices.SortFunc(grants, func(g, h Grant) int {
		return cmp.Or(
			cmp.Compare(g.Module, h.Module),
			cmp.Compare(g.Tool, h.Tool),
			cmp.Compare(g.Argument, h.Argument),
			cmp.Compare(g.Pattern, h.Pattern),
		)
	})
	return slices.Compact(grants)
}

// has reports whether exactly g is one of the grants of b.
func (b *Budget) has(g Grant) bool { return slices.Contains(b.grants, g) }

// grantsOf returns the grants of one effect, in order.
func (b *Budget) grantsOf(effect string) (grants []Grant) {
	for _, g := range b.grants {
		if g.Effect == effect {
			grants = append(grants, g)
		}
	}
	return grants
}

// Grants reports whether b grants effect, with a scope or without.
func (b *Budget) Grants(effect string) bool {
	return slices.ContainsFunc(b.grants, func(g Grant) bool { return g.Effect == effect })
}

// scope returns the grants of an effect, or nil if it has no scope.
func (b *Budget) scope(effect string) []Grant {
	if b.has(Plain(effect)) {
		return nil
	}
	return b.grantsOf(effect)
}

// Paths returns the grants to which fs is scoped, in order.
func (b *Budget) Paths() []Grant { return b.scope("fs") }

// Modules returns the modules to which ffi is scoped, sorted.
func (b *Budget) Modules() (modules []string) {
	for _, g := range b.scope("ffi") {
		modules = append(modules, g.Module)
	}
	return modules
}

// Permit returns the first grant of b that covers one of the modules, paths or
// hosts that are wanted, if any does.
func (b *Budget) Permit(wanted ...Grant) (grant Grant, ok bool) {
	for _, g := range b.grants {
		if slices.ContainsFunc(wanted, g.covers) {
			return g, true
		}
	}
	return Grant{}, false
}

// Names reports whether one of the wanted paths is covered by a grant whose own
// path is at or under root.
func (b *Budget) Names(root string, wanted ...Grant) bool {
	for _, g := range b.grants {
		if slices.ContainsFunc(wanted, g.covers) && g.Path != "" && realpath.Under(g.Path, root) {
			return true
		}
	}
	return false
}

// limit returns the smallest count of a [Plain] or a [Tool] grant, or nil if it has none.
func (b *Budget) limit(of Grant) (smallest *big.Int) {
	for _, c := range b.counts {
		if c.of == of && (smallest == nil || c.limit.Cmp(smallest) < 0) {
			smallest = c.limit
		}
	}
	return smallest
}

// Exhausted reports whether operation number n is past the count of a [Plain]
// or a [Tool] grant, and if so what that count is.
func (b *Budget) Exhausted(of Grant, n int64) (limit int64, exhausted bool) {
	smallest := b.limit(of)
	if smallest == nil || big.NewInt(n).Cmp(smallest) <= 0 {
		return 0, false
	}
	return smallest.Int64(), true
}

// Deny returns b without the effects that text lists. The error words the
// first item that is no effect.
func (b *Budget) Deny(text string) (*Budget, error) {
	left := &Budget{slices.Clone(b.grants), slices.Clone(b.counts)}
	for item := range strings.SplitSeq(text, ",") {
		effect := lexical.Trim(item)
		if effect != "" && !IsEffect(effect) {
			return nil, errors.New(lang.UnknownDenial(effect))
		}
		left.grants = slices.DeleteFunc(left.grants, func(g Grant) bool { return g.Effect == effect })
		left.counts = slices.DeleteFunc(left.counts, func(c count) bool { return c.of.Effect == effect })
	}
	return left, nil
}
