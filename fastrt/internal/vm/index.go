package vm

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// An index numbers keys in the order in which they came. It only grows, so the
// versions of a map share one, each ignoring the keys past its own length.
//
// Go's own map would do, but a key is never deleted here and a short one is its
// own hash code, so most searches read one slot and no key.
type index struct {
	keys   list
	hashed *slots // nil while there are at most shortIndex keys
}

// shortIndex is the most keys that are searched without hashing.
const shortIndex = 8

// slots is a hash table with linear probing, at most two thirds full. Its
// seeds are random so that no input can be made to collide.
type slots struct {
	all      []slot // a power of two of them
	seed     uint64
	textSeed maphash.Seed
}

type slot struct {
	code     uint64
	position int // from 1; 0 if the slot is free
}

// code returns a number for key. It is exact, and so stands for that key alone,
// if key is an Int or a text of up to seven bytes.
func (s *slots) code(key Value) (code uint64, exact bool) {
	if key.Kind() == KindInt {
		return uint64(key.Num), true
	}
	bytes := key.Text().bytes
	if len(bytes) > 7 {
		return maphash.Bytes(s.textSeed, bytes) | 1<<63, false // no exact code has that bit
	}
	if cap(bytes) < 8 {
		bytes = append(make([]byte, 0, 8), bytes...)
	}
	end := uint64(1) << (8 * len(bytes)) // a bit that marks the length
	return binary.LittleEndian.Uint64(bytes[:8])&(end-1) | end, true
}

// home returns where the search for a code starts. The mixing is wyhash's.
func (s *slots) home(code uint64) int {
	high, low := bits.Mul64(code^s.seed, 0xe7037ed1a0b428db)
	high, low = bits.Mul64(high^s.seed, low^0xa0761d6478bd642f)
	return int(high^low) & (len(s.all) - 1)
}

func (s *slots) after(i int) int { return (i + 1) & (len(s.all) - 1) }

func (s *slots) insert(entry slot) {
	i := s.home(entry.code)
	for s.all[i].position != 0 {
		i = s.after(i)
	}
	s.all[i] = entry
}

// find returns the position of key, or -1.
func (x *index) find(key Value) int {
	s := x.hashed
	if s == nil {
		return x.scan(key)
	}
	code, exact := s.code(key)
	for i := s.home(code); s.all[i].position != 0; i = s.after(i) {
		if at := s.all[i].position - 1; s.all[i].code == code && (exact || sameText(x.keys.refs[at], key.Ref)) {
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
	x.keys.push(key)
	n := x.keys.length
	if n <= shortIndex {
		return
	}
	first := n - 1 // of the keys that have no slot yet
	switch s := x.hashed; {
	case s == nil:
		x.hashed, first = &slots{make([]slot, 2<<bits.Len(uint(n))), rand.Uint64(), maphash.MakeSeed()}, 0
	case 3*n > 2*len(s.all):
		s.double()
	}
	for i := first; i < n; i++ {
		code, _ := x.hashed.code(x.keys.at(i))
		x.hashed.insert(slot{code, i + 1})
	}
}

func (s *slots) double() {
	old := s.all
	s.all = make([]slot, 2*len(old))
	for _, entry := range old {
		if entry.position != 0 {
			s.insert(entry)
		}
	}
}
