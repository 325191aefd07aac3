// Package budget says which effects a run may have.
package budget

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"lockstep/lang"
)

// effects is every effect, sorted.
var effects = [...]string{"clock", "declassify", "env", "ffi", "fs", "io", "net", "rand", "tool"}

// IsEffect reports whether name is an effect.
func IsEffect(name string) bool { return slices.Contains(effects[:], name) }

// Default is the budget of a request that gives none.
const Default = "io"

// A Budget is a set of granted effects.
type Budget struct {
	granted map[string]bool
}

// Parse returns what allow grants, less what deny takes away. The error words
// the first bad item.
func Parse(allow, deny string) (*Budget, error) {
	if trim(allow) == "all" {
		allow = strings.Join(effects[:], ",")
	}
	b := &Budget{granted: map[string]bool{}}
	for item := range strings.SplitSeq(allow, ",") {
		switch item = trim(item); {
		case item == "" || item == "''" || item == `""`:
		case IsEffect(item):
			b.granted[item] = true
		default:
			return nil, errors.New(lang.UnknownGrant(item))
		}
	}
	for item := range strings.SplitSeq(deny, ",") {
		switch item = trim(item); {
		case item == "":
		case IsEffect(item):
			delete(b.granted, item)
		default:
			return nil, errors.New(lang.UnknownDenial(item))
		}
	}
	return b, nil
}

// trim removes white space, which includes the separators U+001C to U+001F.
func trim(s string) string {
	return strings.TrimFunc(s, func(r rune) bool { return unicode.IsSpace(r) || 0x1C <= r && r <= 0x1F })
}

// Grants reports whether b grants effect.
func (b *Budget) Grants(effect string) bool { return b.granted[effect] }

// String returns the canonical text of b.
func (b *Budget) String() string {
	var items []string
	for _, effect := range effects {
		if b.granted[effect] {
			items = append(items, effect)
		}
	}
	return strings.Join(items, ",")
}
