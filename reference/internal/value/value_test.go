package value

import (
	"math"
	"testing"
)

func list(items ...Value) *List { return &List{items} }

// doubled returns v in 2^levels places, in a value of only that many lists.
func doubled(v Value, levels int) Value {
	for range levels {
		v = list(v, v)
	}
	return v
}

func wrapped(v Value, levels int) Value {
	for range levels {
		v = list(v)
	}
	return v
}

func TestEqualOnSharedParts(t *testing.T) {
	// The same part fits the first time it is met, and is one level too deep the second.
	part := wrapped(Int(1), MaxDepth-1)
	tests := []struct {
		name string
		a, b Value
		want bool
		err  error
	}{
		{"equal", doubled(Int(1), 60), doubled(Int(1), 60), true, nil},
		{"last differs", list(doubled(Int(1), 60), doubled(Int(1), 60)), list(doubled(Int(1), 60), doubled(Int(2), 60)), false, nil},
		{"NaN", doubled(Float(math.NaN()), 60), doubled(Float(math.NaN()), 60), false, nil},
		{"deepest", list(part, part), list(part, part), true, nil},
		{"too deep when met again", list(part, list(part)), list(part, list(part)), false, ErrTooDeep},
	}
	for _, test := range tests {
		if got, err := Equal(test.a, test.b); got != test.want || err != test.err {
			t.Errorf("%s: Equal = %v, %v, want %v, %v", test.name, got, err, test.want, test.err)
		}
	}
}

func TestWriteRepeatsSharedParts(t *testing.T) {
	want := "7"
	for range 12 {
		want = "[" + want + ", " + want + "]"
	}
	if got, err := Write(len(want), nil, doubled(Int(7), 12)); got != want || err != nil {
		t.Errorf("Write gave %d bytes and %v, want the %d bytes of the plain form", len(got), err, len(want))
	}
	if _, err := Write(len(want)-1, nil, doubled(Int(7), 12)); err != ErrTooLong {
		t.Errorf("Write with one byte too few: %v, want %v", err, ErrTooLong)
	}
}

func TestWriteStopsAtTheFirstBoundMet(t *testing.T) {
	part := wrapped(Int(1), MaxDepth-1)
	tests := []struct {
		name  string
		v     Value
		limit int
		want  error
	}{
		{"huge", doubled(Int(1), 60), math.MaxInt32, ErrTooLong},
		{"deep first", wrapped(Int(1), MaxDepth+1), MaxDepth, ErrTooDeep},
		{"long first", wrapped(Int(1), MaxDepth+1), MaxDepth - 1, ErrTooLong},
		{"deepest", list(part, part), math.MaxInt32, nil},
		{"too deep when met again", list(part, list(part)), math.MaxInt32, ErrTooDeep},
	}
	for _, test := range tests {
		if _, err := Write(test.limit, nil, test.v); err != test.want {
			t.Errorf("%s: %v, want %v", test.name, err, test.want)
		}
	}
}

func TestPutLeavesEveryEarlierMapAlone(t *testing.T) {
	base := NewMap(Int(1), Int(1), Int(2), Int(2), Int(3), Int(3))
	left, right := base.Put(Int(4), Int(4)), base.Put(Int(5), Int(5))
	got, err := Write(1000, nil, base, left, right, left.Put(Int(1), Int(0)))
	want := "{1: 1, 2: 2, 3: 3}{1: 1, 2: 2, 3: 3, 4: 4}{1: 1, 2: 2, 3: 3, 5: 5}{1: 0, 2: 2, 3: 3, 4: 4}"
	if got != want || err != nil {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
}
