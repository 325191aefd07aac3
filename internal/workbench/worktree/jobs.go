package worktree

import (
	"cmp"
	"context"
	"maps"
	"slices"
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

// Gather is [Each] for work that gives a value. It returns, in order, the values
// of all the work that was finished. report, if set, is told of each as it comes,
// from one goroutine at a time.
func Gather[T any](ctx context.Context, jobs, n int, report func(value T, done, total int), work func(ctx context.Context, job, i int) (T, error)) (values []T, err error) {
	var mu sync.Mutex
	finished := map[int]T{}
	err = Each(ctx, jobs, n, func(ctx context.Context, job, i int) error {
		value, err := work(ctx, job, i)
		if err = cmp.Or(context.Cause(ctx), err); err != nil {
			return err
		}
		mu.Lock()
		defer mu.Unlock()
		if finished[i] = value; report != nil {
			report(value, len(finished), n)
		}
		return nil
	})
	for _, i := range slices.Sorted(maps.Keys(finished)) {
		values = append(values, finished[i])
	}
	return values, err
}

// Share deals items out in turn, and returns those of one shard.
func Share[T any](items []T, shard gate.Shard) (share []T) {
	shard = shard.OrWhole()
	for i := shard.Index - 1; i < len(items); i += shard.Count {
		share = append(share, items[i])
	}
	return share
}
