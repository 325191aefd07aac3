package flow

import "iter"

// shared yields the keys that a and b both have, in time for the smaller. The
// caller may delete each from either.
func shared[K comparable, A, B any](a map[K]A, b map[K]B) iter.Seq[K] {
	return func(yield func(K) bool) {
		if len(a) <= len(b) {
			alsoIn(a, b, yield)
		} else {
			alsoIn(b, a, yield)
		}
	}
}

func alsoIn[K comparable, A, B any](a map[K]A, b map[K]B, yield func(K) bool) {
	for key := range a {
		if _, ok := b[key]; ok && !yield(key) {
			return
		}
	}
}

// union adds the smaller map to the larger, which it returns. A key of both
// gets both(x, y), which must not depend on the order of x and y.
func union[M ~map[K]V, K comparable, V any](a, b M, both func(x, y V) V) M {
	if len(a) < len(b) {
		a, b = b, a
	}
	for key, y := range b {
		if x, ok := a[key]; ok {
			y = both(x, y)
		}
		a[key] = y
	}
	return a
}

// present is the both of a [union] of sets.
func present(_, _ bool) bool { return true }
