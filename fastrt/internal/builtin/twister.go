package builtin

import "math/bits"

// A twister is the generator MT19937, seeded and drawn from as CPython does.
type twister struct {
	state [twisterWords]uint32
	at    int
}

const (
	twisterWords  = 624
	twisterMiddle = 397
)

// newTwister is init_by_array, for a seed given as big-endian bytes.
func newTwister(seed []byte) *twister {
	key := make([]uint32, max((len(seed)+3)/4, 1))
	for i := range seed {
		key[i/4] |= uint32(seed[len(seed)-1-i]) << (i % 4 * 8)
	}
	t := new(twister)
	s := &t.state
	spread := func(i int) uint32 { return s[i-1] ^ s[i-1]>>30 }
	s[0] = 19650218
	for i := 1; i < twisterWords; i++ {
		s[i] = 1812433253*spread(i) + uint32(i)
	}
	i := 1
	stir := func(factor, addend uint32) {
		s[i] = (s[i] ^ spread(i)*factor) + addend
		i++
		if i == twisterWords {
			s[0] = s[i-1]
			i = 1
		}
	}
	for k := range max(twisterWords, len(key)) {
		j := k % len(key)
		stir(1664525, key[j]+uint32(j))
	}
	for range twisterWords - 1 {
		stir(1566083941, -uint32(i))
	}
	s[0] = 1 << 31
	return t
}

// next renews one word of the state, and returns it tempered.
func (t *twister) next() uint64 {
	s, i := &t.state, t.at
	t.at = (i + 1) % twisterWords
	y := s[i]&(1<<31) | s[t.at]&(1<<31-1)
	y = s[(i+twisterMiddle)%twisterWords] ^ y>>1 ^ y&1*0x9908b0df
	s[i] = y
	y ^= y >> 11
	y ^= y << 7 & 0x9d2c5680
	y ^= y << 15 & 0xefc60000
	return uint64(y ^ y>>18)
}

// below returns a number less than n, which is not 0.
func (t *twister) below(n uint64) uint64 {
	k := bits.Len64(n)
	for {
		draw := t.next() >> max(32-k, 0)
		if k > 32 {
			draw |= t.next() >> (64 - k) << 32
		}
		if draw < n {
			return draw
		}
	}
}
