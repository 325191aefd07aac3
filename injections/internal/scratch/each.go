package scratch

import (
	"context"
	"sync"
	"sync/atomic"

	"lockstep/gate"
)

// Each calls work for every index below n, on as many goroutines as there are
// jobs, and tells it which job it is. The first error ends the rest.
func Each(ctx context.Context, jobs, n int, work func(ctx context.Context, job, i int) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var taken atomic.Int64
	var wg sync.WaitGroup
	for job := range jobs {
		wg.Go(func() {
			for i := int(taken.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(taken.Add(1)) - 1 {
				if err := work(ctx, job, i); err != nil {
					stop(err)
				}
			}
		})
	}
	wg.Wait()
	return context.Cause(ctx)
}

// Share deals items out in turn, and returns those of one shard.
func Share[T any](items []T, shard gate.Shard) (share []T) {
	shard = shard.OrWhole()
	for i := shard.Index - 1; i < len(items); i += shard.Count {
		share = append(share, items[i])
	}
	return share
}
