// Package budget parses the budgets that runs are held to. Call [Parse].
package budget

import (
	"errors"
	"iter"
	"slices"
	"strings"
	"unicode"

	"lockstep/lang"
)

// effects is every effect, sorted.
var effects = [...]string{"clock", "declassify", "env", "ffi", "fs", "io", "net", "rand", "tool"}

// IsEffect reports whether name is an effect.
func IsEffect(name string) bool { return slices.Contains(effects[:], name) }

// A Budget is what a run may do.
type Budget struct {
	granted [len(effects)]bool
}

// Parse returns the budget that allow grants, less the effects in deny.
func Parse(allow, deny string) (*Budget, error) {
	if Trim(allow) == "all" {
		allow = strings.Join(effects[:], ",")
	}
	b := new(Budget)
	for item := range items(allow) {
		if item != "''" && item != `""` && !b.set(item, true) {
			return nil, errors.New(lang.UnknownGrant(item))
		}
	}
	for item := range items(deny) {
		if !b.set(item, false) {
			return nil, errors.New(lang.UnknownDenial(item))
		}
	}
	return b, nil
}

// set grants or denies an effect, and reports whether there is such an effect.
func (b *Budget) set(effect string, granted bool) bool {
	i := slices.Index(effects[:], effect)
	if i >= 0 {
		b.granted[i] = granted
	}
	return i >= 0
}

// items yields the trimmed items of a list that are not empty.
func items(list string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for item := range strings.SplitSeq(list, ",") {
			if item = Trim(item); item != "" && !yield(item) {
				return
			}
		}
	}
}

// Trim removes what Sabline takes for white space from both ends of s.
func Trim(s string) string {
	return strings.TrimFunc(s, func(r rune) bool { return unicode.IsSpace(r) || 0x1C <= r && r <= 0x1F })
}

// Grants reports whether b grants an effect.
func (b *Budget) Grants(effect string) bool { return b.granted[slices.Index(effects[:], effect)] }

// String returns the canonical text of b.
func (b *Budget) String() string {
	var items []string
	for i, effect := range effects {
		if b.granted[i] {
			items = append(items, effect)
		}
	}
	return strings.Join(items, ",")
}
