package check

import (
	"slices"

	"lockstep/lang"
	"lockstep/reference/internal/syntax"
	"lockstep/reference/internal/types"
)

// carriesSecret reports whether t is a Secret, or has one among its items, map
// values or fields, at any depth.
func (c *checker) carriesSecret(t types.Type) bool {
	r := c.records[t.Core().Name()]
	return t.Plain() != t || r != nil && r.secret
}

// markSecretRecords finds the records that carry a secret: those with one in a
// field's type, and then those that hold such a record.
func (c *checker) markSecretRecords() {
	var found []string
	holders := map[string][]string{}
	for name, r := range c.records {
		for _, t := range r.fields {
			if t.Plain() != t {
				found = append(found, name)
			}
			holders[t.Core().Name()] = append(holders[t.Core().Name()], name)
		}
	}
	for ; len(found) > 0; found = found[1:] {
		if r := c.records[found[0]]; !r.secret {
			r.secret = true
			found = append(found, holders[found[0]]...)
		}
	}
}

// derived returns the type of a result that is worked out from sources: a
// Secret, if any of them carries one.
func (c *checker) derived(result types.Type, sources ...types.Type) types.Type {
	if slices.ContainsFunc(sources, c.carriesSecret) {
		return types.Secret(result)
	}
	return result
}

// noSecret demands, for the construct at, that t carries no secret.
func (f *function) noSecret(at syntax.Node, place lang.Place, t types.Type) {
	if f.carriesSecret(t) {
		panic(f.problem(at, lang.SecretEscapes(place, t.String())))
	}
}

func isSecret(t types.Type) bool { return t.Kind() == types.SecretKind }
