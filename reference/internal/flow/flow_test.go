package flow

import (
	"maps"
	"math/rand/v2"
	"reflect"
	"testing"

	"lockstep/reference/internal/types"
)

// held is the set of values that variables may hold at a point. It is nil at a
// point that cannot be reached.
type held map[Bind]bool

// follow is the definition that the summaries must match: it carries every
// possible value along path, and repeats a loop until nothing new arrives.
func follow(path Path, in held, conflict func(Read)) held {
	now := maps.Clone(in)
	for _, step := range path {
		if now == nil {
			break
		}
		switch step := step.(type) {
		case Bind:
			maps.DeleteFunc(now, func(b Bind, _ bool) bool { return b.Name == step.Name })
			now[step] = true
		case Read:
			for b := range now {
				if b.Name == step.Name && b.Type != step.Type {
					conflict(step)
				}
			}
		case Either:
			a, b := follow(step.A, now, conflict), follow(step.B, now, conflict)
			if now = b; a != nil {
				now = a
				maps.Copy(now, b)
			}
		case Repeat:
			for before := -1; before != len(now); {
				before = len(now)
				maps.Copy(now, follow(step.Turn, now, conflict))
			}
		case Leave:
			now = nil
		}
	}
	return now
}

func randomPath(r *rand.Rand, depth int) (path Path) {
	for range r.IntN(5) {
		name := []string{"a", "b", "c"}[r.IntN(3)]
		t := []types.Type{types.Int, types.Int, types.Text, types.Bool}[r.IntN(4)]
		switch n := r.IntN(16); {
		case n < 3 && depth > 0:
			path = append(path, Either{randomPath(r, depth-1), randomPath(r, depth-1)})
		case n < 6 && depth > 0:
			path = append(path, Repeat{randomPath(r, depth-1)})
		case n == 6:
			path = append(path, Leave{})
		case n%2 == 0:
			path = append(path, Bind{name, t})
		default:
			path = append(path, Read{name, t, r.IntN(20)})
		}
	}
	return path
}

func TestFirstConflictMatchesItsDefinition(t *testing.T) {
	const paths = 20_000
	r := rand.New(rand.NewPCG(1, 2))
	conflicts := 0
	for range paths {
		path := randomPath(r, 4)
		var want *Read
		follow(path, held{}, func(read Read) {
			if want == nil || read.before(want) {
				want = &read
			}
		})
		if got := FirstConflict(path); !reflect.DeepEqual(got, want) {
			t.Fatalf("FirstConflict(%+v) = %+v, want %+v", path, got, want)
		}
		if want != nil {
			conflicts++
		}
	}
	if conflicts < paths/10 || conflicts > paths*9/10 {
		t.Errorf("%d of %d paths have a conflict, which tests only one side", conflicts, paths)
	}
}
