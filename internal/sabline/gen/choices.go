package gen

import "math/rand/v2"

// Choices is a stream of decisions. The same stream always gives the same
// program, and of any set of options the first is the simplest.
type Choices struct {
	random *rand.Rand // nil if the choices come from data
	data   []byte
}

// FromSeed returns the endless stream that has the given index among those of seed.
func FromSeed(seed, index uint64) *Choices {
	// The multiplier spreads neighbouring indexes over the generator's whole state.
	return &Choices{random: rand.New(rand.NewPCG(seed, index*0x9e3779b97f4a7c15))}
}

// FromBytes returns the stream that a fuzzer's data spells, a byte for a choice.
// Bytes that are close choose alike. After the last, every choice is the simplest.
func FromBytes(data []byte) *Choices { return &Choices{data: data} }

// below returns a number from 0 to n-1.
func (c *Choices) below(n int) int {
	if c.random != nil {
		return c.random.IntN(n)
	}
	// The bytes are the digits of a fraction of n.
	digits, scale := 0, 1
	for ; scale < n; scale <<= 8 {
		digits <<= 8
		if len(c.data) > 0 {
			digits |= int(c.data[0])
			c.data = c.data[1:]
		}
	}
	return digits * n / scale
}

// between returns a number from least to most.
func (c *Choices) between(least, most int) int { return least + c.below(most-least+1) }

// chance returns true that many times in a hundred. False is the simpler choice.
func (c *Choices) chance(percent int) bool { return c.below(100) >= 100-percent }

func pick[T any](c *Choices, options []T) T { return options[c.below(len(options))] }

func oneOf[T any](c *Choices, options ...T) T { return pick(c, options) }

// shuffle reorders list. The simplest choices leave it as it is.
func shuffle[T any](c *Choices, list []T) {
	for i := range list {
		j := c.between(i, len(list)-1)
		list[i], list[j] = list[j], list[i]
	}
}
