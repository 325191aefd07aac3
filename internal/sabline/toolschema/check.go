package toolschema

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"
)

// Check returns the first way in which the JSON text arguments does not fit s.
func (s *Schema) Check(arguments string) error {
	v, err := parse(arguments)
	if err != nil {
		return err
	}
	if m := s.check(v); m != nil {
		slices.Reverse(m.path)
		return fmt.Errorf("arguments%s %s", strings.Join(m.path, ""), m.why)
	}
	return nil
}

// A mismatch is a part of a value that does not fit. Its path is built on the way
// out, innermost step first, so that a value which fits costs none.
type mismatch struct {
	path []string
	why  string
}

func mismatchf(format string, values ...any) *mismatch {
	return &mismatch{why: fmt.Sprintf(format, values...)}
}

func (m *mismatch) under(step string) *mismatch {
	m.path = append(m.path, step)
	return m
}

func (s *Schema) check(v value) *mismatch {
	switch {
	case s.types != nil && !slices.Contains(s.types, v.kind) && !(v.kind == integer && slices.Contains(s.types, number)):
		names := make([]string, len(s.types))
		for i, k := range s.types {
			names[i] = string(k)
		}
		return mismatchf("must be of type %s, not %s", strings.Join(names, " or "), v.kind)
	case s.constant != nil && !v.equal(*s.constant):
		return mismatchf("must be the schema's const")
	case s.enum != nil && !slices.ContainsFunc(s.enum, v.equal):
		return mismatchf("must be one of the schema's enum")
	}
	switch v.kind {
	case text:
		return s.length.check(big.NewRat(int64(utf8.RuneCountInString(v.text)), 1), "have a length of")
	case integer, number:
		return s.number.check(v.number, "be")
	case array:
		return s.checkItems(v.items)
	case object:
		return s.checkFields(v.fields)
	}
	return nil
}

func (b bounds) check(n *big.Rat, verb string) *mismatch {
	switch {
	case b.min != nil && n.Cmp(b.min.number) < 0:
		return mismatchf("must %s at least %s", verb, b.min.text)
	case b.max != nil && n.Cmp(b.max.number) > 0:
		return mismatchf("must %s at most %s", verb, b.max.text)
	}
	return nil
}

func (s *Schema) checkItems(items []value) *mismatch {
	if m := s.size.check(big.NewRat(int64(len(items)), 1), "have a length of"); m != nil || s.items == nil {
		return m
	}
	for i, item := range items {
		if m := s.items.check(item); m != nil {
			return m.under(fmt.Sprintf("[%d]", i))
		}
	}
	return nil
}

func (s *Schema) checkFields(fields map[string]value) *mismatch {
	for _, name := range s.required {
		if _, ok := fields[name]; !ok {
			return mismatchf("is required").under("." + name)
		}
	}
	var declared, additional []string
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if s.properties[name] != nil {
			declared = append(declared, name)
		} else {
			additional = append(additional, name)
		}
	}
	for _, name := range declared {
		if m := s.properties[name].check(fields[name]); m != nil {
			return m.under("." + name)
		}
	}
	for _, name := range additional {
		if s.additional == nil {
			return mismatchf("is not in the schema").under("." + name)
		}
		if m := s.additional.check(fields[name]); m != nil {
			return m.under("." + name)
		}
	}
	return nil
}
