// Package twister is the Mersenne Twister MT19937, seeded and drawn from as
// CPython does, so that a seed gives the numbers that it gives there.
package twister

import (
	"encoding/binary"
	"math/big"
	"math/bits"
	"slices"
)

// The degree of the recurrence, and its middle word.
const n, m = 624, 397

// A Twister is a generator.
type Twister struct {
	state [n]uint32
	next  int
}

// New returns the generator for a seed, whose sign does not count.
func New(seed *big.Int) *Twister {
	t := new(Twister)
	s := &t.state
	s[0] = 19650218
	for i := 1; i < n; i++ {
		s[i] = 1812433253*(s[i-1]^s[i-1]>>30) + uint32(i)
	}

	i := 1
	mix := func(multiplier, addend uint32) {
		s[i] = (s[i] ^ (s[i-1]^s[i-1]>>30)*multiplier) + addend
		i++
		if i == n {
			s[0] = s[n-1]
			i = 1
		}
	}
	key := words(seed)
	for turn := range max(n, len(key)) {
		j := turn % len(key)
		mix(1664525, key[j]+uint32(j))
	}
	for range n - 1 {
		mix(1566083941, -uint32(i))
	}
	s[0] = 1 << 31
	return t
}

// words returns the magnitude of x in at least one word, least significant first.
func words(x *big.Int) (key []uint32) {
	count := max(1, (x.BitLen()+31)/32)
	for word := range slices.Chunk(x.FillBytes(make([]byte, 4*count)), 4) {
		key = append(key, binary.BigEndian.Uint32(word))
	}
	slices.Reverse(key)
	return key
}

// Below returns a number from 0 to bound-1. bound is at least 1.
func (t *Twister) Below(bound int64) int64 {
	for {
		if draw := t.draw(bits.Len64(uint64(bound))); draw < bound {
			return draw
		}
	}
}

// draw returns k bits, from 1 to 63.
func (t *Twister) draw(k int) int64 {
	if k <= 32 {
		return int64(t.output() >> (32 - k))
	}
	low := t.draw(32)
	return t.draw(k-32)<<32 | low
}

// output twists the next word of the state, and returns it tempered.
func (t *Twister) output() uint32 {
	s, i := &t.state, t.next
	t.next = (i + 1) % n
	y := s[i]&0x80000000 | s[t.next]&0x7FFFFFFF
	s[i] = s[(i+m)%n] ^ y>>1 ^ (y&1)*0x9908B0DF

	y = s[i]
	y ^= y >> 11
	y ^= y << 7 & 0x9D2C5680
	y ^= y << 15 & 0xEFC60000
	return y ^ y>>18
}
