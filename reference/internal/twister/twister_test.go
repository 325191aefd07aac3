package twister

import (
	"math"
	"math/big"
	"testing"
)

// The numbers are CPython's. A thousand draws go round the state several times,
// and the last seed has more words than the state.
func TestThousandthDraw(t *testing.T) {
	tests := []struct {
		seed *big.Int
		want int64
	}{
		{big.NewInt(0), 8392401781035651277},
		{big.NewInt(-7), 6020515982688885486},
		{new(big.Int).SetBit(big.NewInt(5), 20000, 1), 7130021339845166959},
	}
	for i, test := range tests {
		generator := New(test.seed)
		for range 999 {
			generator.Below(math.MaxInt64)
		}
		if got := generator.Below(math.MaxInt64); got != test.want {
			t.Errorf("seed %d: got %d, want %d", i, got, test.want)
		}
	}
}
