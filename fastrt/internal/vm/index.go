package vm

import (
	"encoding/binary"
	"hash/maphash"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// An index numbers keys in the order in which they came. It only grows, so the
// versions of a map share one, each ignoring the keys past its own length.
//
// Go's own map would do, but a key is never deleted here and a short one is its
// own hash code, so most searches read no key.
type index struct {
	keys   list
	hashed *slots // nil while there are at most shortIndex keys

	neverHashed bool // whether it is searched key by key at any length
}

// prefix returns a new index of the first n keys. It is searched key by key
// until a key is added.
func (x *index) prefix(n int) *index {
	return &index{keys: *x.keys.copyOf(0, n, 1), neverHashed: x.neverHashed}
}

// shortIndex is the most keys that are searched without hashing.
const shortIndex = 8

// slots is a hash table with linear probing, at most half full. Its seeds are
// random, so that no input can be prepared to collide.
type slots struct {
	all      []uint32 // a power of two of them, each a position from 1, or 0
	codes    []code   // by position
	seed     code
	textSeed maphash.Seed
}

// A code is an Int; or a short text's bytes and, in the last byte, its length; or
// a longer text's hash and all ones.
type code struct{ low, high uint64 }

// shortKey is the most bytes that a code holds.
const shortKey = 15

// exact reports whether c stands for one key alone.
func (c code) exact() bool { return c.high != math.MaxUint64 }

func (s *slots) code(key Value) code {
	if key.Kind() == KindInt {
		return code{low: uint64(key.Num)}
	}
	bytes := key.Text().bytes
	n := uint64(len(bytes))
	if n > shortKey {
		return code{maphash.Bytes(s.textSeed, bytes), math.MaxUint64}
	}
	if cap(bytes) <= shortKey {
		bytes = append(make([]byte, 0, shortKey+1), bytes...)
	}
	low, high := binary.LittleEndian.Uint64(bytes[:8]), binary.LittleEndian.Uint64(bytes[8:16])
	return code{low & (1<<(8*n) - 1), high&(1<<(8*(max(n, 8)-8))-1) | n<<56}
}

// home returns where the search for c starts. It mixes as wyhash does.
func (s *slots) home(c code) int {
	high, low := bits.Mul64(c.low^s.seed.low, c.high^s.seed.high)
	high, low = bits.Mul64(high^0xe7037ed1a0b428db, low^0xa0761d6478bd642f)
	return int(high^low) & (len(s.all) - 1)
}

func (s *slots) after(i int) int { return (i + 1) & (len(s.all) - 1) }

func (s *slots) insert(position int) {
	i := s.home(s.codes[position])
	for s.all[i] != 0 {
		i = s.after(i)
	}
	s.all[i] = uint32(position + 1)
}

func (s *slots) add(key Value) {
	s.codes = append(withRoom(s.codes, 1), s.code(key))
	first := len(s.codes) - 1 // of the keys that have no slot
	if 2*len(s.codes) > len(s.all) {
		s.all = make([]uint32, 2*len(s.all))
		first = 0
	}
	for position := first; position < len(s.codes); position++ {
		s.insert(position)
	}
}

// find returns the position of key, or -1.
func (x *index) find(key Value) int {
	s := x.hashed
	if s == nil {
		return x.scan(key)
	}
	code := s.code(key)
	for i := s.home(code); s.all[i] != 0; i = s.after(i) {
		if at := int(s.all[i] - 1); s.codes[at] == code && (code.exact() || sameText(x.keys.refs[at], key.Ref)) {
			return at
		}
	}
	return -1
}

func (x *index) scan(key Value) int {
	if key.Kind() == KindInt {
		return slices.Index(x.keys.nums, key.Num)
	}
	return slices.IndexFunc(x.keys.refs, func(k *Object) bool { return sameText(k, key.Ref) })
}

func sameText(a, b *Object) bool { return a == b || a.text().String() == b.text().String() }

// add appends a key that x lacks.
func (x *index) add(key Value) {
	x.keys.push(key.Share())
	if x.keys.length <= shortIndex || x.neverHashed {
		return
	}
	if x.hashed == nil {
		x.hashed = &slots{all: make([]uint32, 4*shortIndex), seed: code{rand.Uint64(), rand.Uint64()}, textSeed: maphash.MakeSeed()}
	}
	for i := len(x.hashed.codes); i < x.keys.length; i++ {
		x.hashed.add(x.keys.at(i))
	}
}
