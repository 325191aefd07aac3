// Package budget says what a run may do: which effects it may have, on what,
// and how often. Call [Parse].
//
// A budget never changes. [Budget.Excess] compares two, and [Meet] makes the
// widest that is within both.
package budget

import (
	"maps"
	"math/big"
	"slices"
	"strings"

	"lockstep/protocol"
)

// effects is every effect, sorted.
var effects = [...]string{"clock", "declassify", "env", "ffi", "fs", "io", "net", "rand", "tool"}

// IsEffect reports whether name is an effect.
func IsEffect(name string) bool { return slices.Contains(effects[:], name) }

// A Budget is a set of effects, with their scopes and counts. The scope of an
// effect is nil if the effect is unscoped, or is not granted.
type Budget struct {
	granted map[string]bool
	modules []string // sorted
	paths   *pathScope
	hosts   *hostScope
	tools   map[string]Holds
	counts  map[string]*big.Int // by "fs", "net", "tool" or a [ToolGrant]
}

func newBudget() *Budget {
	return &Budget{granted: map[string]bool{}, counts: map[string]*big.Int{}}
}

// removeScope takes the scope off an effect of a budget that is being made.
func (b *Budget) removeScope(effect string) {
	switch effect {
	case "ffi":
		b.modules = nil
	case "fs":
		b.paths = nil
	case "net":
		b.hosts = nil
	case "tool":
		b.tools = nil
	}
}

// drop takes an effect out of a budget that is being made.
func (b *Budget) drop(effect string) {
	delete(b.granted, effect)
	b.removeScope(effect)
	maps.DeleteFunc(b.counts, func(counted string, _ *big.Int) bool { return effectOf(counted) == effect })
}

// limit lowers a count of a budget that is being made to n, unless that is nil.
func (b *Budget) limit(counted string, n *big.Int) {
	if n != nil && exceeds(b.counts[counted], n) {
		b.counts[counted] = n
	}
}

// exceeds reports whether a count is above limit. Nil is no count, which is above any.
func exceeds(count, limit *big.Int) bool {
	return limit != nil && (count == nil || count.Cmp(limit) > 0)
}

func effectOf(grant string) string {
	effect, _, _ := strings.Cut(grant, ":")
	return effect
}

// Grants reports whether b grants effect.
func (b *Budget) Grants(effect string) bool { return b.granted[effect] }

// Exhausted reports whether operation number n is past the count of "fs",
// "net", "tool" or a [ToolGrant], and if so what that count is.
func (b *Budget) Exhausted(counted string, n int64) (limit int64, exhausted bool) {
	if count := b.counts[counted]; exceeds(big.NewInt(n), count) {
		return count.Int64(), true
	}
	return 0, false
}

// Modules returns the modules to which ffi is scoped, sorted.
func (b *Budget) Modules() []string { return b.modules }

// GrantsModule reports whether b grants a top-level module.
func (b *Budget) GrantsModule(module string) bool {
	_, listed := slices.BinarySearch(b.modules, module)
	return listed || b.granted["ffi"] && b.modules == nil
}

// String returns the canonical text of b.
func (b *Budget) String() string {
	var items []string
	for _, effect := range effects {
		switch {
		case !b.granted[effect]:
		case effect == "tool":
			items = append(items, b.toolItems()...)
		default:
			count := b.countSuffix(effect)
			for _, grant := range b.grantsOf(effect) {
				items = append(items, grant+count)
			}
		}
	}
	return strings.Join(items, ",")
}

// countSuffix returns "@N", or "" if there is no such count.
func (b *Budget) countSuffix(counted string) string {
	if n := b.counts[counted]; n != nil {
		return "@" + n.String()
	}
	return ""
}

// grantsOf spells each module, path, host or tool of an effect, in canonical
// order. An effect with no scope stands for itself.
func (b *Budget) grantsOf(effect string) []string {
	switch {
	case effect == "ffi" && b.modules != nil:
		return each(b.modules, ModuleGrant)
	case effect == "fs" && b.paths != nil:
		return each(b.paths.grants, Path.String)
	case effect == "net" && b.hosts != nil:
		return each(b.hosts.grants, Host.String)
	case effect == "tool" && b.tools != nil:
		return each(sortedKeys(b.tools), ToolGrant)
	}
	return []string{effect}
}

// ModuleGrant spells the grant of one module.
func ModuleGrant(module string) string { return "ffi:" + module }

// Parts returns b taken apart.
func (b *Budget) Parts() *protocol.Grants {
	parts := &protocol.Grants{Effects: sortedKeys(b.granted), Counts: b.counts}
	if b.granted["ffi"] {
		parts.FFI = new(protocol.Scope[string](b.modules))
	}
	if b.granted["fs"] {
		parts.FS = new(protocol.Scope[protocol.PathGrant](each(b.Paths(), Path.onWire)))
	}
	if b.granted["net"] {
		parts.Net = new(protocol.Scope[protocol.HostGrant](each(b.hosts.all(), Host.onWire)))
	}
	if b.granted["tool"] {
		parts.Tool = new(protocol.Scope[protocol.ToolGrant](each(sortedKeys(b.tools), b.toolOnWire)))
	}
	return parts
}

func each[T, U any](items []T, convert func(T) U) (converted []U) {
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

func sortedSet(items []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(items)))
}
