package gate

import (
	"context"
	"errors"
	"time"
)

// Terms are what one case is judged by. Each field takes the place of the
// [Config]'s field of the same name, except that a Timeout of 0 leaves it be.
type Terms struct {
	Policies  map[Stage]Policy
	Tolerance float64
	Filters   map[Stage]Filter
	Timeout   time.Duration
}

// A Filter rewrites what a side wrote in one stage, after the masks and before
// the policy. It must not write in text. Any error but [ErrUnfiltered] means that
// the gate cannot judge.
type Filter func(ctx context.Context, text []byte) ([]byte, error)

// ErrUnfiltered is what a [Filter] returns for a text that it can make nothing of.
// The text is then compared as it is, and the result says so.
var ErrUnfiltered = errors.New("the filter refused the text")
