// Package seeded makes the random choices of cases, which are the same in every check.
package seeded

import (
	"crypto/sha256"
	"math/rand/v2"
)

// New returns the same random numbers whenever it is given the same name.
func New(name string) *rand.Rand { return rand.New(rand.NewChaCha8(sha256.Sum256([]byte(name)))) }

// Pick returns one of from, which is not empty.
func Pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }
