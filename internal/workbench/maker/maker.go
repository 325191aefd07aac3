// Package maker holds what the makers of a campaign's cases share, whatever the
// kind of pair.
package maker

import (
	"errors"
	"fmt"
)

// ErrSeedLost marks a maker's error that costs one case, and not the campaign.
var ErrSeedLost = errors.New("failed")

// ID returns the id of the case that a campaign with a seed makes at an index.
func ID(seed, index uint64) string { return fmt.Sprintf("fuzz/%d-%d", seed, index) }
