// Package budget is the budgets that runs are held to: their grammar, what they
// permit, and how two of them compare. Call [Parse].
package budget

import (
	"errors"
	"slices"
	"strings"

	"lockstep/fastrt/internal/scalar"
	"lockstep/lang"
	"lockstep/protocol"
)

// effects is every effect, sorted.
var effects = [...]string{"clock", "declassify", "env", "ffi", "fs", "io", "net", "rand", "tool"}

// IsEffect reports whether name is an effect.
func IsEffect(name string) bool { return slices.Contains(effects[:], name) }

// A Budget is what a run may do. The scope and the count of an effect mean
// something only if it is granted. A nil scope is no limit.
type Budget struct {
	granted [len(effects)]bool

	modules           []string // sorted
	paths             *pathScope
	hosts             *hostScope
	fsCount, netCount Count
	tools             toolScope
}

// Grants reports whether b grants an effect.
func (b *Budget) Grants(effect string) bool { return b.granted[slices.Index(effects[:], effect)] }

// set grants or denies an effect, and reports whether there is such an effect.
func (b *Budget) set(effect string, granted bool) bool {
	i := slices.Index(effects[:], effect)
	if i >= 0 {
		b.granted[i] = granted
	}
	return i >= 0
}

// Deny takes a list of effects away from b.
func (b *Budget) Deny(list string) error {
	for item := range strings.SplitSeq(list, ",") {
		if item = scalar.Trim(item); item != "" && !b.set(item, false) {
			return errors.New(lang.UnknownDenial(item))
		}
	}
	return nil
}

// Modules returns the granted modules, sorted, or nil if all are.
func (b *Budget) Modules() []string { return b.modules }

// Count returns the limit on operations of "fs", "net" or "tool".
func (b *Budget) Count(effect string) Count {
	switch effect {
	case "fs":
		return b.fsCount
	case "net":
		return b.netCount
	case "tool":
		return b.tools.total
	}
	return ""
}

// String returns the canonical text of b.
func (b *Budget) String() string {
	var items []string
	for i, effect := range effects {
		switch {
		case !b.granted[i]:
		case effect == "tool":
			items = append(items, b.tools.items()...)
		default:
			for _, grant := range b.scope(effect) {
				items = append(items, grant+b.Count(effect).suffix())
			}
		}
	}
	return strings.Join(items, ",")
}

// scope spells the grants of an effect, without counts or patterns.
func (b *Budget) scope(effect string) []string {
	switch {
	case effect == "ffi" && b.modules != nil:
		return convert(b.modules, func(module string) string { return "ffi:" + module })
	case effect == "fs" && b.paths != nil:
		return convert(b.paths.grants, Path.String)
	case effect == "net" && b.hosts != nil:
		return convert(b.hosts.grants, Host.String)
	case effect == "tool" && !b.tools.all:
		return convert(b.tools.names(), func(name string) string { return "tool:" + name })
	}
	return []string{effect}
}

func convert[From, To any](items []From, f func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = f(item)
	}
	return converted
}

// Describe takes b apart as the protocol shows it.
func (b *Budget) Describe() *protocol.Grants {
	g := &protocol.Grants{Counts: counts{}}
	for i, effect := range effects {
		if b.granted[i] {
			g.Effects = append(g.Effects, effect)
			counts(g.Counts).add(effect, b.Count(effect))
		}
	}
	if b.Grants("ffi") {
		g.FFI = new(protocol.Scope[string](b.modules))
	}
	if b.Grants("fs") {
		g.FS = new(b.paths.describe())
	}
	if b.Grants("net") {
		g.Net = new(b.hosts.describe())
	}
	if b.Grants("tool") {
		g.Tool = new(b.tools.describe(g.Counts))
	}
	return g
}
