package budget

import (
	"cmp"
	"math/big"
	"strconv"
	"strings"

	"lockstep/fastrt/internal/scalar"
)

// A Count is a limit on operations: digits with no leading zero, or "" for none.
type Count string

const maxCountDigits = 4300

func parseCount(digits string) (c Count, ok bool) {
	return Count(cmp.Or(strings.TrimLeft(digits, "0"), "0")), scalar.IsDigits(digits) && len(digits) <= maxCountDigits
}

// exceeds reports whether c allows more than d.
func (c Count) exceeds(d Count) bool {
	return d != "" && (c == "" || cmp.Or(cmp.Compare(len(c), len(d)), cmp.Compare(c, d)) > 0)
}

func (c Count) min(d Count) Count {
	if c.exceeds(d) {
		return d
	}
	return c
}

// Refuses reports whether the nth operation is past c, and if so c as a number.
func (c Count) Refuses(n int64) (limit int64, refuses bool) {
	if c == "" {
		return 0, false
	}
	limit, _ = strconv.ParseInt(string(c), 10, 64) // too large is the largest Int
	return limit, n > limit
}

// suffix returns c as it ends a grant.
func (c Count) suffix() string {
	if c == "" {
		return ""
	}
	return "@" + string(c)
}

// counts is the Counts of a protocol.Grants.
type counts map[string]*big.Int

func (m counts) add(key string, c Count) {
	if c != "" {
		m[key], _ = new(big.Int).SetString(string(c), 10)
	}
}
