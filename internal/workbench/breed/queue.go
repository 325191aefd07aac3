package breed

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
)

// A Queue hands out programs by number, to any number of goroutines, and is told
// how each went in the order of their numbers.
//
// Programs are made only as outcomes are told, and well ahead of their turn. So what
// is learnt reaches the same programs however many are run at once.
type Queue struct {
	mu      sync.Mutex
	breeder *breeder
	told    int           // how many outcomes there have been
	waiting []*trial      // the programs after those
	changed chan struct{} // closed and replaced after each outcome
}

// maxAhead is how many programs may be made before the first of them is told of. It
// bounds how many run at once, and how far the others go on while one is slow.
const maxAhead = 256

// ErrBarren means that no program of the corpus, whole or in part, is fit to be a parent.
var ErrBarren = errors.New("no case is fit to mutate")

// NewQueue returns the programs that a corpus and a source of chance give.
func NewQueue(r *rand.Rand, c Corpus) *Queue {
	q := &Queue{breeder: newBreeder(r, c), changed: make(chan struct{})}
	q.refill()
	return q
}

// refill makes two programs for each that is told of, until it is maxAhead. Making
// them all at once would give them all to the first parent.
func (q *Queue) refill() {
	for range min(2, maxAhead-len(q.waiting)) {
		if t := q.breeder.next(); t != nil {
			q.waiting = append(q.waiting, t)
		}
	}
}

// Program returns the nth, counting from 0, which must not have been told of. It may
// wait for the outcomes of earlier ones. Its error is [ErrBarren], or that of ctx.
func (q *Queue) Program(ctx context.Context, n int) (Program, error) {
	for {
		q.mu.Lock()
		waiting := q.waiting
		at := n - q.told
		changed := q.changed
		q.mu.Unlock()
		switch {
		case at < len(waiting):
			return waiting[at].Program, nil
		case len(waiting) == 0:
			return Program{}, ErrBarren
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return Program{}, context.Cause(ctx)
		}
	}
}

// Tell gives the outcome of the earliest program that has had none.
func (q *Queue) Tell(o Outcome) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) == 0 {
		return
	}
	q.breeder.tell(q.waiting[0], o)
	q.waiting = q.waiting[1:]
	q.told++
	q.refill()
	close(q.changed)
	q.changed = make(chan struct{})
}
