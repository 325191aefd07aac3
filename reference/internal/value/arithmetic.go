package value

import (
	"errors"
	"math/big"
)

// Why an operation on Ints has no result.
var (
	ErrOverflow    = errors.New("the result is outside 64 bits")
	ErrZeroDivisor = errors.New("the divisor is zero")
)

// Arithmetic returns a op b, where op is one of + - * / %. The result is exact
// or it is an error. Division rounds toward minus infinity, so a remainder has
// the sign of the divisor.
func Arithmetic(a Int, op string, b Int) (Int, error) {
	x, y := a.big(), b.big()
	switch op {
	case "+":
		x.Add(x, y)
	case "-":
		x.Sub(x, y)
	case "*":
		x.Mul(x, y)
	default:
		if b == 0 {
			return 0, ErrZeroDivisor
		}
		var remainder big.Int
		x.QuoRem(x, y, &remainder)
		if remainder.Sign() == -y.Sign() {
			x.Sub(x, big.NewInt(1))
			remainder.Add(&remainder, y)
		}
		if op == "%" {
			x.Set(&remainder)
		}
	}
	return narrow(x)
}

func (i Int) big() *big.Int { return big.NewInt(int64(i)) }

func narrow(x *big.Int) (Int, error) {
	if !x.IsInt64() {
		return 0, ErrOverflow
	}
	return Int(x.Int64()), nil
}
