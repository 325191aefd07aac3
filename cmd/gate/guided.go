package main

import (
	"context"

	"lockstep/fuzz"
	"lockstep/gate"
)

func (f *fuzzing) runGuided(ctx context.Context, campaign *fuzz.Campaign, status *status) *gate.Result {
	return nil
}
