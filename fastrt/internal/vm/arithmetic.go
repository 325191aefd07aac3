package vm

import (
	"math"
	"math/bits"
)

// Add returns x + y, and whether that fits in an Int.
func Add(x, y int64) (int64, bool) {
	sum := x + y
	return sum, (x^sum)&(y^sum) >= 0
}

// Sub returns x - y, and whether that fits in an Int.
func Sub(x, y int64) (int64, bool) {
	difference := x - y
	return difference, (x^y)&(x^difference) >= 0
}

// Mul returns x * y, and whether that fits in an Int.
func Mul(x, y int64) (int64, bool) {
	high, low := bits.Mul64(uint64(x), uint64(y))
	return int64(low), int64(high)-x>>63&y-y>>63&x == int64(low)>>63
}

// Div returns x / y rounded toward minus infinity, and whether that fits in an
// Int. y is not 0.
func Div(x, y int64) (int64, bool) {
	quotient := x / y
	if x%y != 0 && x^y < 0 {
		quotient--
	}
	return quotient, x != math.MinInt64 || y != -1
}

// Mod returns the remainder of [Div], which has the sign of y and always fits.
func Mod(x, y int64) (int64, bool) {
	remainder := x % y
	if remainder != 0 && remainder^y < 0 {
		remainder += y
	}
	return remainder, true
}
