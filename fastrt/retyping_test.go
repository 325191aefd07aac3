package fastrt_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"lockstep/internal/testing/testenv"
	"lockstep/protocol"
)

// A typeSet has a bit for each of two types that one variable may hold.
type typeSet uint8

// A step says what some statements do to the variable, and notes in bad the
// lowest line at which they read it as another type than it may hold.
type step func(in typeSet, bad *int) typeSet

// A retyper writes random statements about one variable, a statement a line.
type retyper struct {
	t      *rapid.T
	lines  []string
	latest typeSet
}

func (r *retyper) write(line string) { r.lines = append(r.lines, line) }

func (r *retyper) read(format string) step {
	r.write(format)
	line := len(r.lines)
	as := r.latest
	return func(in typeSet, bad *int) typeSet {
		if in&^as != 0 && (*bad == 0 || line < *bad) {
			*bad = line
		}
		return in
	}
}

func (r *retyper) block(depth int) step {
	steps := make([]step, rapid.IntRange(0, 3).Draw(r.t, "statements"))
	for i := range steps {
		steps[i] = r.statement(depth)
	}
	r.write("}")
	return func(in typeSet, bad *int) typeSet {
		for _, s := range steps {
			in = s(in, bad)
		}
		return in
	}
}

func (r *retyper) statement(depth int) step {
	switch choice := rapid.IntRange(0, 4+min(depth, 1)*5).Draw(r.t, "statement"); choice {
	case 0, 1:
		r.write([]string{"let v = 1", "let v = true"}[choice])
		r.latest = 1 << choice
		return func(in typeSet, _ *int) typeSet { return min(in, 1) << choice }
	case 2, 3:
		return r.read("v")
	case 4:
		r.write("return 0")
		return func(typeSet, *int) typeSet { return 0 }
	case 5, 6:
		test := r.read("while v != v {")
		body := r.block(depth - 1)
		return func(in typeSet, bad *int) typeSet {
			for range 2 { // a second turn brings nothing new to a third
				in |= body(test(in, bad), bad)
			}
			return test(in, bad)
		}
	}
	r.write("if true {")
	then := r.block(depth - 1)
	r.write("else {")
	otherwise := r.block(depth - 1)
	return func(in typeSet, bad *int) typeSet { return then(in, bad) | otherwise(in, bad) }
}

// TestRetypedReads compares the checker's sparse analysis with following every path.
func TestRetypedReads(t *testing.T) {
	refused := 0
	testenv.Property(t, func(rt *rapid.T) {
		for range 30 {
			r := &retyper{rt, []string{"fn main() -> Int { let v = 1"}, 1}
			bad, want := 0, "exit 0"
			r.block(5)(1, &bad)
			if bad > 0 {
				want = fmt.Sprint("E501 line ", bad)
				refused++
			}
			source := strings.Join(r.lines, "\n")
			if got := run(t, source, protocol.Request{}).ending(); got != want {
				rt.Fatalf("%s\ngot %s, want %s", source, got, want)
			}
		}
	})
	if refused < 300 {
		t.Errorf("only %d programs had a bad read", refused)
	}
}
