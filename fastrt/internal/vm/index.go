package vm

import (
	"encoding/binary"
	"hash/maphash"
	"math"
	"math/bits"
	"math/rand/v2"
)

// An index numbers keys in the order in which they came. It only grows, so the
// versions of a map share one, each ignoring the keys past its own length.
//
// Go's own map would do, but a key is never deleted here and a short one is its
// own hash code, so most searches read no key and make no call.
type index struct {
	codes []code // by position
	// slots is a hash table with linear probing, at most half full. It has a power of
	// two of them, each a position from 1, or 0. It is nil while there are few keys.
	slots []uint32
	// latest is what the latest search gave. An update tends to follow a search for
	// its key, so this position is tried first.
	latest uint
	keys   list

	neverHashed bool // whether it is searched key by key at any length
}

// absent is the position of a key that an index lacks.
const absent = math.MaxUint

// shortIndex is the most keys that are searched without hashing.
const shortIndex = 8

// The seeds are random, so that no input can be prepared to collide.
var (
	codeSeed = code{rand.Uint64(), rand.Uint64()}
	textSeed = maphash.MakeSeed()
)

// A code is an Int; or a short text's bytes and, in the last byte, its length; or
// a longer text's hash and all ones.
type code struct{ low, high uint64 }

// code returns the code of a short text.
func (t *Text) code() code {
	b := t.buffer()
	return code{binary.LittleEndian.Uint64(b[:8]), binary.LittleEndian.Uint64(b[8:]) | uint64(len(t.bytes))<<56}
}

func codeOf(key Value) code {
	switch {
	case key.Kind() == KindInt:
		return code{low: uint64(key.Num)}
	case key.Text().isShort():
		return key.Text().code()
	}
	return code{maphash.Bytes(textSeed, key.Text().bytes), math.MaxUint64}
}

// exact reports whether c stands for one key alone.
func (c code) exact() bool { return c.high != math.MaxUint64 }

// prefix returns a new index of the first n keys. It is searched key by key
// until a key is added.
func (x *index) prefix(n int) *index {
	return &index{codes: x.codes[:n:n], keys: *x.keys.copyOf(0, n, 1), neverHashed: x.neverHashed}
}

// foundLast reports whether c is the code at the latest position.
func (x *index) foundLast(c code) bool {
	return x.latest < uint(len(x.codes)) && x.codes[x.latest] == c
}

// scan returns the first position that has the code c.
func (x *index) scan(c code) uint {
	for i, other := range x.codes {
		if other == c {
			return uint(i)
		}
	}
	return absent
}

// home returns where the search for c starts. It mixes as wyhash does.
func (x *index) home(c code) uint {
	high, low := bits.Mul64(c.low^codeSeed.low, c.high^codeSeed.high)
	high, low = bits.Mul64(high^0xe7037ed1a0b428db, low^0xa0761d6478bd642f)
	return uint(high ^ low)
}

// probe sets latest to the first position that has the code c, given its home.
// Keeping that in memory leaves dispatch enough machine registers.
func (x *index) probe(c code, slot uint) {
	for ; ; slot++ {
		x.latest = uint(x.slots[slot&uint(len(x.slots)-1)]) - 1
		if x.latest == absent || x.codes[x.latest] == c {
			return
		}
	}
}

// find returns the position of key, whose code is c.
func (x *index) find(key Value, c code) uint {
	switch {
	case x.neverHashed:
		return x.compareEach(key)
	case x.foundLast(c):
	case x.slots == nil:
		x.latest = x.scan(c)
	default:
		x.probe(c, x.home(c))
	}
	if x.latest != absent && !c.exact() && !x.holds(x.latest, key) {
		return x.compareEach(key) // two long texts have one hash, which nobody can bring about
	}
	return x.latest
}

// compareEach returns the position of key, without the use of codes.
func (x *index) compareEach(key Value) uint {
	for i := range uint(x.keys.length) {
		if x.holds(i, key) {
			return i
		}
	}
	return absent
}

func (x *index) holds(i uint, key Value) bool {
	if key.Kind() == KindInt {
		return x.keys.nums[i] == key.Num
	}
	return x.keys.refs[i].text().String() == key.Text().String()
}

// add appends a key that x lacks, and whose code is c.
func (x *index) add(key Value, c code) {
	x.keys.push(key.Share())
	x.codes = append(withRoom(x.codes, 1), c)
	if len(x.codes) <= shortIndex || x.neverHashed {
		return
	}
	first := len(x.codes) - 1 // of the keys that have no slot
	if 2*len(x.codes) > len(x.slots) {
		x.slots = make([]uint32, 1<<bits.Len(uint(2*len(x.codes))))
		first = 0
	}
	mask := uint(len(x.slots) - 1)
	for i := first; i < len(x.codes); i++ {
		slot := x.home(x.codes[i])
		for x.slots[slot&mask] != 0 {
			slot++
		}
		x.slots[slot&mask] = uint32(i + 1)
	}
}
