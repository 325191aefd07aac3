package reduce

import (
	"context"
	"crypto/sha256"
	"time"
)

// What one reduction may spend. They are counts and not times, so that it is
// repeatable.
const (
	// MaxTries is how many candidates a reduction may put to the sides.
	MaxTries = 30_000
	// MaxHangs is how many of them may time out. Each hang uses up its share of
	// the tries.
	MaxHangs = 50
)

// TryTimeout is how long a side has for a try. A longer wait confirms the end result.
const TryTimeout = time.Second

// A Key tells one candidate from another.
type Key = [sha256.Size]byte

// A Budget counts the tries of one reduction, and remembers what has been tried.
type Budget struct {
	ctx      context.Context
	tried    map[Key]bool
	spent    int
	spending func() // is called for each try
}

// NewBudget returns a full Budget, which also runs out when ctx ends.
func NewBudget(ctx context.Context) *Budget {
	return &Budget{ctx: ctx, tried: map[Key]bool{}, spending: func() {}}
}

// Exhausted reports whether the reduction should stop.
func (b *Budget) Exhausted() bool { return b.spent >= MaxTries || b.ctx.Err() != nil }

// Spend pays for a try. It reports false, and the try is not to be made, if the
// budget is exhausted or the candidate has been tried before.
func (b *Budget) Spend(candidate Key) bool {
	if b.tried[candidate] {
		return false
	}
	b.tried[candidate] = true
	return b.SpendAgain()
}

// SpendAgain pays for another try of the same candidate, if the budget allows.
func (b *Budget) SpendAgain() bool {
	if b.Exhausted() {
		return false
	}
	b.spent++
	b.spending()
	return true
}

// Exclude marks a candidate as tried, at no cost.
func (b *Budget) Exclude(candidate Key) { b.tried[candidate] = true }

// ChargeHang pays for a try in which a side timed out.
func (b *Budget) ChargeHang() { b.spent += MaxTries / MaxHangs }
